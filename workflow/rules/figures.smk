# Each figure is a rule of its own, given the tables that its function in `report` takes.

from pokerbeliefs.report.assets_folder import read_asset


def probe_tables(sites, targets):
    """The lead run's metrics and predictions, for those of these experiments that are run."""
    chosen = [(site, target) for site, target in EXPERIMENTS if site in sites and target in targets]
    return {
        "metrics": probe_metrics([LEAD], chosen),
        "details": [probe_file(LEAD, *key, "predictions.parquet") for key in chosen],
    }


def site_metrics(site):
    return {"metrics": probe_metrics([LEAD], [key for key in EXPERIMENTS if key[0] == site])}


def decoding_tables(target):
    wanted = [target] if target in settings.beliefs.targets else []
    return {
        "metrics": [belief_file(LEAD, f"decoding/{name}") for name in wanted],
        "details": [belief_file(LEAD, f"decoding/{name}-details") for name in wanted],
    }


def study_metrics(subjects):
    decision = [key for key in EXPERIMENTS if key[0] == "decision"]
    return {"metrics": evaluations(subjects) + probe_metrics(subjects, decision)}


CAPTIONS = {
    name: (heading, caption)
    for heading, captions in read_asset("captions.yaml").items()
    for name, caption in captions.items()
}
BOTH_SITES = ("paper", "decision")
FIGURES = {}
if settings.studies.poker:
    FIGURES |= {
        "hand_rank_confusion": probe_tables(["paper"], ["hand_rank_4"]),
        "hand_rank_by_layer": probe_tables(["paper"], ["hand_rank_4"]),
        "hand_rank_by_layer_decision": probe_tables(["decision"], ["hand_rank_4"]),
        "hand_rank_9_confusion": probe_tables(BOTH_SITES, ["hand_rank_9"]),
        "action_confusion": probe_tables(BOTH_SITES, ["action"]),
        "equity_scatter": probe_tables(BOTH_SITES, ["equity", "equity_preflop", "equity_postflop"]),
        "score_by_layer": site_metrics("decision"),
        "score_by_layer_paper": site_metrics("paper"),
    }
    for method in settings.maps.methods:
        FIGURES[f"map_{method}"] = {"details": [f"{OUT}/maps/{method}.parquet"]}
    if "tsne" in settings.maps.methods:
        FIGURES["hand_rank_tsne"] = FIGURES["map_tsne"]
    if settings.trained_model is None:
        FIGURES["training_curves"] = {
            "details": [f"{OUT}/models/{r}/history.parquet" for r in RUNS]
        }
    if len(RUNS) > 1:
        FIGURES["score_across_runs"] = study_metrics(RUNS)
    if settings.probed_steps:
        FIGURES["score_over_training"] = study_metrics(SUBJECTS)
if WITH_BELIEFS:
    FIGURES |= {
        "belief_behaviour": {"metrics": [belief_file(LEAD, "behaviour")]},
        "belief_decoding": {"metrics": decodings(LEAD)},
        "belief_additivity": {
            "metrics": [belief_file(LEAD, "additivity")],
            "details": [belief_file(LEAD, "additivity-details")],
        },
        "belief_geometry": decoding_tables("range_classes"),
        "belief_hand": {"details": decoding_tables("range_169")["details"]},
    }
for study in INTERPRETED:
    FIGURES[study] = {"metrics": [interpret_file(LEAD, study)]}
if "steering" in INTERPRETED:
    FIGURES["steering_by_price"] = {"details": [interpret_file(LEAD, "steering-details")]}
if settings.studies.toy:
    toy_details = [f"{OUT}/toy/{process}-details.parquet" for process in TOY_PROCESSES]
    FIGURES["toy_beliefs"] = {"metrics": TOY_METRICS, "details": toy_details}

FIGURES = {name: tables for name, tables in FIGURES.items() if all(tables.values())}
FIGURE_FILES = expand(f"{OUT}/figures/{{name}}.{{ending}}", name=FIGURES, ending=["png", "pdf"])

for figure, tables in FIGURES.items():

    rule:
        name:
            f"figure_{figure}"
        input:
            **tables,
        output:
            report(
                f"{OUT}/figures/{figure}.png",
                caption="../report/caption.rst",
                category=CAPTIONS[figure][0],
                labels={"figure": figure},
            ),
            f"{OUT}/figures/{figure}.pdf",
        log:
            f"{OUT}/logs/figures/{figure}.log",
        localrule: True
        conda:
            ENV
        params:
            figure=figure,
            caption=CAPTIONS[figure][1],
            style=settings.figures,
        script:
            "../scripts/figure.py"
