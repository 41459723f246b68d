from job import paths, running

from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.extraction import extract_to_folder
from pokerbeliefs.probes.probe_set import read_probe_set

with running(snakemake) as (inputs, output, params):
    models = [load_model(folder, params.device) for folder in (inputs.trained, inputs.untrained)]
    for file, folder in zip(paths(inputs.sets), paths(output), strict=True):
        extract_to_folder(read_probe_set(file), *models, folder)
