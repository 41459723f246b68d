# Names and paths that the stages share.

import os
import re

import pokerbeliefs
from pokerbeliefs.core.fingerprint import code_digests, digest
from pokerbeliefs.model.record import read_record
from pokerbeliefs.poker.settings import recorded_agents, recorded_game
from pokerbeliefs.probes.settings import SPLITS, split_target
from pokerbeliefs.core.contents import content_digest

OUT = f"results/{settings.name}"
os.environ.update(POKERBELIEFS_SOURCE=str(Path(pokerbeliefs.__file__).parents[1]))  # For envs/.

DATASETS = [SIMULATED, *settings.real_hands]

# A run is one trained model. A subject is a run's best model, or one of its checkpoints.
RUNS = {f"{name}-seed{seed}": (name, recipe) for (name, seed), recipe in settings.recipes().items()}
SUBJECTS = {run: (run, None) for run in RUNS} | {
    f"{run}-step{step}": (run, step) for run in RUNS for step in settings.probed_steps
}
LEAD = next(iter(RUNS))  # The run that figures of a single model show.
# All models are scored on the hands that fit the shortest context.
CONTEXT = min(recipe.model.context for _, recipe in RUNS.values())

ADOPTED = settings.adopted_record()
# The observer and the edits ask the simulator's policy, which a model of real hands never learned.
LEARNED_THE_POLICY = settings.train_on == SIMULATED and (
    ADOPTED is None or ADOPTED.game is not None
)
# The folders whose training hands this experiment's models have seen as well.
SOURCE_MODELS = sorted(
    {
        Path(source)
        for _, recipe in RUNS.values()
        for source in (settings.trained_model, recipe.model.pretrained)
        if source and Path(source).is_dir()
    }
)


def refuse(reason):
    sys.exit(f"The config is not valid:\n  {reason}")


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=one_of(DATASETS),
    real=one_of(settings.real_hands),
    run=one_of(RUNS),
    subject=one_of(SUBJECTS),
    purpose="model|fit|validation|test|maps",
    site="paper|decision",
    target=r"\w+",
    shard=r"\d+",


def shard_names(count, shard_size):
    return [f"{shard:03d}" for shard in range(-(-count // shard_size))]


def shard_span(shard, count, shard_size):
    """Only a shard's own span is among its settings, so that more hands leave it fresh."""
    first = int(shard) * shard_size
    return {"first": first, "count": min(shard_size, count - first)}


def simulated_files(purpose, count=None):
    """The shards of a series of hands: all of them, or those that hold its first `count`."""
    total = getattr(settings.hands, purpose)
    shards = shard_names(min(count or total, total), settings.hands.shard_size)
    return [f"{OUT}/hands/{SIMULATED}/{purpose}-{shard}.parquet" for shard in shards]


def test_files(dataset, count=None):
    if dataset == SIMULATED:
        return simulated_files("test", count)
    return [f"{OUT}/hands/{dataset}/test.parquet"]


def split_files(sizes):
    """Inputs for `load_rows`: the first so many hands of each split."""
    return {split: simulated_files(split, count) for split, count in sizes}


def baseline_file(dataset, baseline="public_history"):
    return f"{OUT}/baselines/{dataset}/{baseline}.parquet"


def subject_key(subject):
    """The columns of metrics.csv that say which model was scored, and by default on what."""
    run, step = SUBJECTS[subject]
    name, recipe = RUNS[run]
    model = name if step is None else f"{name}@{step}"
    return {"dataset": SIMULATED, "model": model, "seed": recipe.seed, "step": step}


def subject_model(wildcards):
    step = SUBJECTS[wildcards.subject][1]
    folder = "trained" if step is None else f"step-{step}"
    return f"{OUT}/models/{SUBJECTS[wildcards.subject][0]}/{folder}"


def untrained_model(wildcards):
    return f"{OUT}/models/{SUBJECTS[wildcards.subject][0]}/untrained"


def user_code(entry):
    """Hashes of the code behind a target, if it is the user's own."""
    file, name = split_target(entry)
    try:
        return code_digests(file, name) if file else {}
    except SyntaxError as error:
        refuse(f"{entry}: {error}")


def manifest(files):
    """Stands for outside files as one setting, since thousands of inputs would slow every run."""
    stats = ((file, file.stat()) for file in files)
    return digest("".join(f"{file!r} {stat.st_size} {stat.st_mtime_ns}\n" for file, stat in stats))


def folder_digest(folder):
    """None unless `folder` is one on disk, and not, say, a name on the Hub."""
    return content_digest(Path(folder)) if folder and Path(folder).is_dir() else None


def simulated_and_seen(_wildcards):
    """Each series of simulated hands that this experiment's models have trained on."""
    records = filter(None, map(read_record, SOURCE_MODELS))
    series = [OWN_SERIES, *(each for record in records for each in record.simulated)]
    return [(recorded_game(s.game, settings.game.agents), s.count, s.seed) for s in series if s]


def baseline_hands(wildcards):
    """On real hands a model of real hands faces trees that were fitted on the same ones."""
    if settings.train_on != SIMULATED and wildcards.dataset != SIMULATED:
        return {"trained_on": rules.split_hands.output.model}
    counts = {"fit": settings.evaluation.baseline_hands, "validation": BASELINE_VALIDATION_HANDS}
    return split_files(counts.items())
