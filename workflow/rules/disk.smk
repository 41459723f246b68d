# A dry run says how much disk the results will take.

from snakemake.logging import logger

BYTES_A_HAND, BYTES_A_HANDS_TOKENS = 76, 47  # In Parquet, at six players.
DECISIONS_A_HAND, VOCABULARY = 12, 80


def stream_bytes(rows, model):
    return 4 * rows * (2 * (model.layers + 1) * model.width + 2 * VOCABULARY)


def model_bytes(recipe):
    """The two models, each checkpoint, and the state to resume from."""
    examples, copies = recipe.examples, 2
    if settings.trained_model is None:
        steps = settings.hands.model * examples.epochs / examples.batch_size / examples.accumulation
        copies += 6 + steps // recipe.training.checkpoint_every + len(settings.probed_steps)
    return 4 * weights_of(recipe.model) * copies


def disk_bytes():
    """By part. Row limits and the last epoch are taken to be reached. Real hands are not counted."""
    trained_on = settings.hands.model * (settings.trained_model is None)
    others = sum(getattr(settings.hands, purpose) for purpose in (*SPLITS, "maps"))
    observed_share = 1 if READS_TEXT else 0.5  # These are stored in half precision.
    # A probe's activations are deleted after it, but on a cluster all may be made first.
    rows = PROBE_ROWS * len(EXPERIMENTS) + observed_share * WITH_BELIEFS * DECISIONS_A_HAND * sum(
        OBSERVED.values()
    )
    activations = sum(stream_bytes(rows, RUNS[run][1].model) for run, _ in SUBJECTS.values())
    wide = 4 * 768 * (settings.authors.wide_layers + 1)
    activations += wide * (
        is_on("authors") * AUTHORS_ROWS / 2 + bool(settings.maps.methods) * MAP_ROWS
    )
    return {
        "hands": BYTES_A_HAND * (trained_on + others) + BYTES_A_HANDS_TOKENS * trained_on,
        "models": sum(model_bytes(recipe) for _, recipe in RUNS.values()),
        "activations": activations + bool(settings.maps.methods) * stream_bytes(MAP_ROWS, LARGEST),
    }


if workflow.output_settings.dryrun and settings.studies.poker:
    PARTS = disk_bytes()
    logger.info(
        f"Disk: {OUT} will take up to about {sum(PARTS.values())/1e9:.1f} GB"
        f" ({', '.join(f'{name} {size/1e9:.1f}' for name, size in PARTS.items())})."
    )
