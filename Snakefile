import sys
from pathlib import Path

from snakemake.utils import min_version

from pokerbeliefs.config import SIMULATED, check_config
from pokerbeliefs.core.errors import InputError

min_version("9.27")


configfile: Path(workflow.basedir) / "config" / "config.yaml"


report: "workflow/report/workflow.rst"


try:
    settings = check_config(config, [Path(file) for file in workflow.overwrite_configfiles or []])
except InputError as error:
    sys.exit(f"The config is not valid:\n  {error}")


include: "workflow/rules/common.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/hands.smk"
include: "workflow/rules/baselines.smk"
include: "workflow/rules/model.smk"
include: "workflow/rules/probes.smk"
include: "workflow/rules/maps.smk"
include: "workflow/rules/beliefs.smk"
include: "workflow/rules/interpret.smk"
include: "workflow/rules/metrics.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/disk.smk"


rule all:
    default_target: True
    input:
        f"{OUT}/metrics.csv",
        f"{OUT}/summary.txt",
        FIGURE_FILES,
        f"{OUT}/report.html",


# Last, because it watches every rule above.
include: "workflow/rules/freshness.smk"
