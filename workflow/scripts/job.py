"""What every script does around its work: keep a log, take its device, and note what it used."""

import json
import logging
import platform
import resource
import sys
from contextlib import ExitStack, contextmanager
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.garbage_collection import collect_rarely
from pokerbeliefs.core.gpus import claim_gpus, visible_gpus

collect_rarely()

_RSS_BYTES = 1 if sys.platform == "darwin" else 1024
_GPU_LOCKS = Path(".snakemake", "gpus", platform.node())
_PACKAGES = (
    "pokerbeliefs concept-erasure numba numpy openTSNE pandas pyarrow scikit-learn snakemake "
    "tokenizers torch transformers umap-learn matplotlib"
)


@contextmanager
def running(snakemake):
    """Yield the job's inputs, outputs and params, in which `device` is now a torch device."""
    handlers = [logging.StreamHandler(), logging.FileHandler(snakemake.log[0], "w")]
    logging.basicConfig(format=f"[{snakemake.rule}] %(message)s", handlers=handlers)
    logging.captureWarnings(True)
    logger = logging.getLogger("pokerbeliefs")
    logger.setLevel(logging.INFO)

    params = SimpleNamespace(**dict(snakemake.params.items()))
    try:
        with ExitStack() as held:
            if hasattr(params, "device"):
                params.devices = _devices(params, snakemake.resources.get("gpu", 0), held)
                params.device = params.devices[0]
            yield snakemake.input, snakemake.output, params
        # freshness.smk adds this to the job's receipts.
        Path(f"{snakemake.log[0]}.usage").write_text(json.dumps(_usage(params)))
    except Exception as error:
        foreseen = isinstance(error, InputError | OSError)
        logger.error("Error: %s", error, exc_info=not foreseen)
        sys.exit(1)


def paths(files):
    """A named input or output as a list, whether it holds one file or many."""
    return [Path(file) for file in ([files] if isinstance(files, str) else files)]


def _devices(params, wanted, held):
    from pokerbeliefs.core.devices import choose_devices  # Only these jobs need torch.

    gpus = claim_gpus(wanted, visible_gpus(), _GPU_LOCKS, held) if wanted else []
    return choose_devices(params.device, gpus, getattr(params, "processes", 1))


def _usage(params):
    device = f"cpu ({platform.machine()})"
    if hasattr(params, "device") and params.device.type == "cuda":
        device = sys.modules["torch"].cuda.get_device_name(params.device)
    return {
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_BYTES // 10**6,
        "device": device,
        "packages": {"python": platform.python_version()}
        | {name: metadata.version(name) for name in _PACKAGES.split()},
    }
