from job import running

from pokerbeliefs.core.metrics import keyed, write_metrics
from pokerbeliefs.model.storage import load_model
from pokerbeliefs.probes.loading import load_observed_rows, load_rows
from pokerbeliefs.probes.matched_histories import match_histories
from pokerbeliefs.studies.next_move.carrying import trace_routes
from pokerbeliefs.studies.next_move.run import conditional_probes, matched_futures

with running(snakemake) as (inputs, output, params):
    models = {name: load_model(inputs[name], params.device) for name in ("trained", "untrained")}
    game, sizes = (params.context, params.agents), params.next_move
    watched = load_observed_rows(inputs, params.observed, *game)
    first, second, shared_from = match_histories(
        params.game, params.matched, params.context, turn=2
    )
    routes = trace_routes(
        models["trained"], first.inputs(), second.inputs(), shared_from, first.bootstrap()
    )
    metrics = []
    if sizes.own_cards:
        own = load_rows({s: inputs[f"own_{s}"] for s in params.hands}, params.hands.items(), *game)
        metrics += conditional_probes(models, "equity_postflop", own, sizes)
        metrics += matched_futures(models, own, sizes) if params.with_futures else ()
    metrics += conditional_probes(models, "range_strength", watched, sizes)
    metrics += keyed(routes, analysis="evidence_routes")
    write_metrics(metrics, output[0], site="decision", **params.key)
