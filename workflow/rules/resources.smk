# What jobs ask of a cluster. The constants are generous bounds, not measurements.

from types import SimpleNamespace

from pokerbeliefs.core.gpus import visible_gpus

BASE_MB = 2500  # Python, torch, and the first build of the equity table.
BASE_MINUTES = 20
GPUS = 0 if settings.device == "cpu" else 1

MB_A_HAND = 0.004  # With its decisions and tokens.
TOKENS_A_HAND = 70
FLOPS = 5e13 if GPUS else 2e10  # A sixth of an A100's peak in bfloat16; or two cores.
SECONDS_A_STEP = 0.03  # A small model waits on Python, however fast the GPU.


def request(mb=0, minutes=0, gpus=0):
    """A rule's resources. `mb` and `minutes` may be functions of the wildcards.

    Each of the first two retries doubles both, but time stays within `slurm.max_minutes`.
    """

    def growing(base, need, most=float("inf")):
        def amount(wildcards, attempt):
            first = int(base + (need(wildcards) if callable(need) else need))
            return min(first << min(attempt - 1, 2), most)

        return amount

    site = settings.slurm
    wanted = {
        "mem_mb": growing(BASE_MB, mb),
        "runtime": growing(BASE_MINUTES, minutes, site.max_minutes),
        "gpu": gpus,
        "nodes": gpus > 1 and 1,  # torchrun starts all the processes on one node.
        "slurm_account": site.account,
        "slurm_partition": site.gpu_partition if gpus else site.cpu_partition,
    }
    return {name: value for name, value in wanted.items() if value}


def megabytes(files):
    return sum(file.stat().st_size for file in files) / 1e6


def weights_of(model):
    return model.layers * model.width * (4 * model.width + 2 * model.mlp_width)


LARGEST = max((recipe.model for _, recipe in RUNS.values()), key=weights_of)


def model_mb(model=LARGEST):
    """Weights, gradients, optimizer states, and the copies made while saving."""
    return 40 * weights_of(model) / 1e6


def reading_minutes(hands, model=LARGEST):
    return 2 * weights_of(model) * TOKENS_A_HAND * hands / FLOPS / 60 + hands / 1e5


def stream_mb(rows):
    """Every layer of the trained and the untrained model."""
    return 8 * rows * (LARGEST.layers + 1) * LARGEST.width / 1e6


def training_threads(wildcards):
    """A small model's batches run side by side, one to a thread. Only a large one can use more."""
    recipe = RUNS[wildcards.run][1]
    weights = weights_of(recipe.model)
    return 2 if weights < 5e4 else max(recipe.examples.accumulation, 2 if weights < 1e6 else 8)


def training_mb(wildcards):
    recipe = RUNS[wildcards.run][1]
    model, examples = recipe.model, recipe.examples
    tokens = 2 * TOKENS_A_HAND * examples.batch_size * examples.accumulation
    activations = 0 if GPUS else 100 * tokens * model.layers * model.width / 1e6
    held = min(settings.hands.model, examples.shuffle_hands)
    each = model_mb(model) + activations + 4 * TOKENS_A_HAND * held / 1e6
    return (each + BASE_MB) * settings.training_processes - BASE_MB


def training_minutes(wildcards):
    recipe = RUNS[wildcards.run][1]
    hands = settings.hands.model * recipe.examples.epochs
    steps = hands / recipe.examples.batch_size / recipe.examples.accumulation
    arithmetic = 6 * weights_of(recipe.model) * TOKENS_A_HAND * hands / FLOPS
    return (arithmetic / settings.training_processes + SECONDS_A_STEP * steps) / 60


@before_planning
def one_job_for_each_local_gpu():
    if workflow.local_exec and "gpu" not in workflow.global_resources and visible_gpus():
        workflow.register_resource("gpu", visible_gpus())


@before_planning
def enough_jobs_to_finish_training():
    """Training that meets the time limit fails, and the next attempt resumes it."""
    if workflow.non_local_exec and settings.trained_model is None:
        longest = max(training_minutes(SimpleNamespace(run=run)) for run in RUNS)
        workflow.get_rule("train").restart_times += int(2 * longest // settings.slurm.max_minutes)
