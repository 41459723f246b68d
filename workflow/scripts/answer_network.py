from pathlib import Path

from job import running

from pokerbeliefs.core.tensor_files import write_tensors
from pokerbeliefs.studies.answers.network import fit_answer_network

with running(snakemake) as (_, output, params):
    series = params.game, params.hands, params.seed
    network = fit_answer_network(*series, params.network, params.is_asked)
    write_tensors(network.state_dict(), Path(output[0]))
