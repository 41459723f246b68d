from job import paths, running

from pokerbeliefs.core.metrics import keyed, write_metrics
from pokerbeliefs.hands.baselines import read_baseline
from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.model.text_model import TextModel
from pokerbeliefs.probes.rows import betting_rows
from pokerbeliefs.studies.evaluation.run import (
    evaluate,
    hands_too_long,
    sampled_hand_shares,
    token_losses,
)

with running(snakemake) as (inputs, output, params):
    model, sizes, metrics = load_model(inputs.trained, params.device), params.evaluation, []
    simulated = read_hands(*paths(inputs.test), most=sizes.hands), params.agents
    real = zip(params.real_names, paths(inputs.real), strict=True)
    datasets = {"simulated": simulated} | {name: (read_hands(file), None) for name, file in real}
    for (name, (hands, agents)), trees in zip(datasets.items(), inputs.public_history, strict=True):
        rows = betting_rows({"test": hands}, params.context, agents)
        baselines = {"public_history": read_baseline(trees)}
        if agents and inputs.history_network:
            baselines["history_network"] = read_baseline(inputs.history_network)
        scores = [
            hands_too_long(rows, params.context),
            *evaluate(model, rows, baselines, sizes.sampled_moves),
            *token_losses(model, hands[: sizes.token_loss_hands], params.examples, params.context),
        ]
        deals = params.examples.loss_weights.dealt_card and params.examples.infill_share < 1
        if agents and deals and not isinstance(model, TextModel):
            scores += sampled_hand_shares(model, hands, sizes.sampled_hands)
        metrics += keyed(scores, dataset=name)
    write_metrics(metrics, output[0], analysis="evaluation", **params.key)
