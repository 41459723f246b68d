import shutil
from pathlib import Path

from job import running

from pokerbeliefs.model.network import untrained_twin
from pokerbeliefs.model.storage import copy_model, load_model, save_model
from pokerbeliefs.studies.hand_pages.cache import PAGE_PROBES_FILE

with running(snakemake) as (_, output, params):
    copy_model(params.folder, Path(output.trained))
    if (page_probes := Path(params.folder, PAGE_PROBES_FILE)).exists():
        shutil.copy(page_probes, output.trained)
    save_model(untrained_twin(load_model(output.trained)), Path(output.untrained))
