# What the studies share, and how each says what it makes. Every file in studies/ is included.

from pokerbeliefs.core.project import PROJECT
from pokerbeliefs.model.folders import read_shape, reads_text
from pokerbeliefs.probes.settings import TARGETS_OF_CARDS, TARGETS_OF_POSTERIOR

TABLES, EARLY_TABLES, FIGURES, RAN, LEFT_OUT = [], [], {}, [], []


def study(name, tables=(), figures={}, targets=(), early=()):
    """Declare a study that is on.

    `tables` go into metrics.csv. `figures` gives each figure its `metrics` and `details` files,
    and one that lacks any is not drawn. A claim `needs` the study's name, or that and a target.
    Those of the tables that are `early` are made before the others, for headline.txt.
    """
    TABLES.extend(tables)
    EARLY_TABLES.extend(early)
    FIGURES.update({figure: files for figure, files in figures.items() if all(files.values())})
    RAN.extend([name, *(f"{name} {target}" for target in targets)])


def study_of_each_run(name, **more):
    """Declare a study with one table for each run, and a figure of the same name."""
    figures = {name: {"metrics": [interpret_file(LEAD, name)]}} | more.pop("figures", {})
    study(name, [interpret_file(run, name) for run in RUNS], figures, **more)


def is_on(name):
    return settings.studies.poker and getattr(settings.studies, name) and name not in CANNOT_APPLY


# Studies that this kind of model rules out, and why.
READS_TEXT = settings.trained_model is not None and reads_text(settings.trained_model)
if settings.trained_model is None:
    ARCHITECTURES = {recipe.model.architecture for _, recipe in RUNS.values()}
else:
    ARCHITECTURES = {read_shape(settings.trained_model)["architecture"]}
CANNOT_APPLY = {}
if READS_TEXT:
    CANNOT_APPLY |= dict.fromkeys(
        ["answers", "next_move", "real_play"],
        "a language model is scored only on actions, and not on sizes or cards",
    ) | dict.fromkeys(
        ["authors", "patching", "circuits"],
        "it works on the game's own tokens, and a language model cuts the text otherwise",
    )
if ARCHITECTURES != {"gpt2"}:
    CANNOT_APPLY.setdefault("circuits", "it knows where only GPT-2 keeps its attention heads")
LEFT_OUT += [
    f"The study {name}: {reason}."
    for name, reason in CANNOT_APPLY.items()
    if settings.studies.poker and getattr(settings.studies, name)
]

# The files of a user's own methods.
OWN_METHODS_CHECKED = f"{OUT}/interpret/own_methods_checked"
DIRECTION_FILES = [file for own in settings.steering.directions.values() for file in own.values()]
DICTIONARY_FILES = [
    file
    for path in settings.autoencoder.dictionaries.values()
    for file in ([path / "cfg.json", path / "sae.safetensors"] if path.is_dir() else [path])
]


# The inputs and params of any rule that scores a model.
BOTH_MODELS = {"trained": subject_model, "untrained": untrained_model}
SCORING = {"key": lambda w: subject_key(w.subject), "context": CONTEXT, "device": settings.device}

# The hands that the observer watched, for `load_observed_rows`.
WITH_BELIEFS = is_on("beliefs") and LEARNED_THE_POLICY
OBSERVED = {split: min(n, getattr(settings.hands, split)) for split, n in settings.beliefs.hands}
OBSERVED_ROWS = 25 * sum(OBSERVED.values())
OBSERVED_PARAMS = {"observed": OBSERVED, "context": CONTEXT, "agents": settings.game.agents}
SUMMARY_FILES = {
    f"{split}_summaries": [
        f"{OUT}/beliefs/observer/{split}-{shard}.parquet"
        for shard in shard_names(count, settings.beliefs.shard_size)
    ]
    for split, count in OBSERVED.items()
}
OBSERVED_FILES = split_files(OBSERVED.items()) | SUMMARY_FILES
MATCHED_PARAMS = {"game": settings.game, "matched": settings.beliefs.matched_histories}
MATCHED_MB = MB_A_HAND * settings.beliefs.matched_histories.hands


def observed_span(wildcards):
    return shard_span(wildcards.shard, OBSERVED[wildcards.purpose], settings.beliefs.shard_size)


# The cases of steering, interchange and erasure, for `load_cases`.
EDITED = [
    entry
    for entry in settings.edits.targets
    if LEARNED_THE_POLICY and (WITH_BELIEFS or entry not in TARGETS_OF_POSTERIOR)
]
EDIT_TARGETS = [split_target(entry)[1] for entry in EDITED]
CASES_ARE_OBSERVED = WITH_BELIEFS and not set(EDITED) <= set(TARGETS_OF_CARDS)
CASE_FILES = {"public_history": baseline_file(SIMULATED)} | split_files(
    (split, max(rows, CASES_ARE_OBSERVED * OBSERVED[split])) for split, rows in settings.edits.rows
)
CASE_FILES |= SUMMARY_FILES if CASES_ARE_OBSERVED else {}
CASE_PARAMS = SCORING | {
    "cases": settings.edits.model_copy(update={"targets": EDITED}),
    "user_code": [user_code(entry) for entry in EDITED],
    "observed": OBSERVED if CASES_ARE_OBSERVED else {},
    "agents": settings.game.agents,
    "fitting": settings.probes.fitting,
}
CASE_ROWS = sum(rows for _, rows in settings.edits.rows)
CASE_MB = model_mb() + 2 * stream_mb(CASE_ROWS) + MB_A_HAND * CASE_ROWS + OBSERVED_ROWS / 400
CASE_MINUTES = reading_minutes(CASE_ROWS * len(EDITED) * LARGEST.layers)
if any(map(is_on, ["steering", "interchange", "erasure"])) and not LEARNED_THE_POLICY:
    LEFT_OUT.append(
        "Steering, interchange and erasure: they are scored against the agents' policy."
    )

for study_rules in sorted((PROJECT / "workflow" / "rules" / "studies").glob("*.smk")):

    include: study_rules
