import shutil

from job import running

from pokerbeliefs.probes.one_pass import Schooling, fit_rival
from pokerbeliefs.studies.answers.network import answer_task
from pokerbeliefs.studies.beliefs.history_network import history_task

with running(snakemake) as (_, output, params):
    if (name := snakemake.wildcards.rival) == "history_network":
        task = history_task()
    else:
        task = answer_task(params.network, is_asked=name.endswith("-asked"))
    schooling = Schooling(params.seen, params.game, params.hands, params.seed)
    fitted = fit_rival(task, schooling, params.network, params.device, snakemake.threads)
    shutil.copyfile(fitted, output[0])
