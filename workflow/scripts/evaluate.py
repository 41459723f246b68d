from pathlib import Path

from job import paths, running

from pokerbeliefs.core.metrics import METRICS, join_metrics, metrics_table
from pokerbeliefs.hands.action_trees import read_baseline
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.model.evaluation import evaluate, token_losses
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.poker.agents import draw_styles

with running(snakemake) as (inputs, output, params):
    sizes = params.evaluation
    model = load_model(Path(inputs.model), params.device)
    simulated = read_hands(*paths(inputs.test), most=sizes.hands), draw_styles(params.agents)
    real = zip(params.real_names, paths(inputs.real), strict=True)
    datasets = {"simulated": simulated} | {name: (read_hands(file), None) for name, file in real}
    tables = []
    for (name, (hands, population)), blind in zip(datasets.items(), inputs.blind, strict=True):
        rows = [
            *evaluate(
                model, hands, read_baseline(blind), population, sizes.sampled_moves, params.context
            ),
            *token_losses(model, hands[: sizes.token_loss_hands], params.examples, params.context),
        ]
        tables.append(metrics_table(rows, analysis="evaluation", dataset=name, **params.labels))
    METRICS.write(join_metrics(tables), Path(output[0]))
