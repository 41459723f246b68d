from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.poker.policies.fitted import write_policy
from pokerbeliefs.studies.real_play.fitting import fit_policy

with running(snakemake) as (inputs, output, params):
    hands, name = [read_hands(Path(file)) for file in inputs], snakemake.wildcards.real
    policy, metrics = fit_policy(*hands, params.fitting, name)
    write_policy(policy, Path(output.policy))
    write_metrics(metrics, output.metrics, analysis="policy", dataset=name)
