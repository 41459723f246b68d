# What jobs ask of a cluster. The constants are generous bounds, not measurements.

BASE_MB = 2500  # Python, torch, and the first build of the equity table.
BASE_MINUTES = 20
GPUS = 0 if settings.device == "cpu" else 1

MB_A_HAND = 0.004  # With its decisions and tokens.
TOKENS_A_HAND = 70
FLOPS = 2e12 if GPUS else 2e10


def request(mb=0, minutes=0, gpus=0):
    """A rule's resources. `mb` and `minutes` may be functions of the wildcards.

    Each retry doubles both.
    """

    def growing(base, need):
        def amount(wildcards, attempt):
            return int(base + (need(wildcards) if callable(need) else need)) << (attempt - 1)

        return amount

    site = settings.slurm
    wanted = {
        "mem_mb": growing(BASE_MB, mb),
        "runtime": growing(BASE_MINUTES, minutes),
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
    return 3 * reading_minutes(settings.hands.model * recipe.examples.epochs, recipe.model)
