import sys
from pathlib import Path

from snakemake.utils import min_version

from pokerbeliefs.config import SIMULATED, read_settings
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.overlays import read_assignment
from pokerbeliefs.core.project import DEFAULTS

min_version("9.27")


configfile: DEFAULTS


report: "workflow/report/workflow.rst"


# Read afresh, since Snakemake's own `config` has turned 1.10 into 1.1, and null into a word.
try:
    settings = read_settings(
        [Path(file) for file in workflow.overwrite_configfiles or []],
        map(read_assignment, workflow.config_settings.config_args),
    )
except InputError as error:
    sys.exit(f"The config is not valid:\n  {error}")


include: "workflow/rules/common.smk"
include: "workflow/rules/hooks.smk"
include: "workflow/rules/freshness.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/warm_start.smk"
include: "workflow/rules/hands.smk"
include: "workflow/rules/baselines.smk"
include: "workflow/rules/model.smk"
include: "workflow/rules/keeping.smk"
include: "workflow/rules/paths.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/observer.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/disk.smk"
include: "workflow/rules/defaults.smk"


rule all:
    default_target: True
    input:
        [f"{OUT}/headline.txt"] if EARLY_TABLES else [],
        f"{OUT}/metrics.csv",
        f"{OUT}/summary.txt",
        FIGURE_FILES,
        f"{OUT}/report.html",
