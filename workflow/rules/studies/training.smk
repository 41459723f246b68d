def main_scores(subjects):
    return {"metrics": evaluations(subjects) + probe_files("metrics", subjects, ["decision"])}


if settings.studies.poker:
    HISTORIES = [f"{OUT}/models/{run}/history.parquet" for run in RUNS]
    study(
        "training",
        figures={
            "training_curves": {"details": [] if settings.trained_model else HISTORIES},
            "score_across_runs": main_scores(RUNS if len(RUNS) > 1 else []),
            "score_over_training": main_scores(SUBJECTS if settings.probed_steps else []),
        },
    )
