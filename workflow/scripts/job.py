"""What every script does around its work: keep a log, and leave a receipt if it succeeds."""

import json
import logging
import platform
import resource
import sys
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.garbage import collect_rarely

collect_rarely()

_RSS_BYTES = 1 if sys.platform == "darwin" else 1024
_PACKAGES = (
    "pokerbeliefs concept-erasure numba numpy openTSNE pandas pyarrow scikit-learn snakemake "
    "tokenizers torch transformers umap-learn matplotlib"
)


@contextmanager
def running(snakemake):
    """Yield the job's inputs, outputs and params. See `freshness.smk` for the receipt."""
    handlers = [logging.StreamHandler(), logging.FileHandler(snakemake.log[0], "w")]
    logging.basicConfig(format=f"[{snakemake.rule}] %(message)s", handlers=handlers)
    logging.captureWarnings(True)
    logger = logging.getLogger("pokerbeliefs")
    logger.setLevel(logging.INFO)

    receipt = dict(snakemake.params.receipt)
    receipt_file = Path(receipt.pop("file"))
    receipt_file.unlink(missing_ok=True)
    start = time.monotonic()
    try:
        yield snakemake.input, snakemake.output, snakemake.params
        receipt |= {
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - start, 1),
            "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_BYTES // 10**6,
            "device": _device(snakemake.params.get("device", "cpu")),
            "threads": snakemake.threads,
            "python": platform.python_version(),
            "packages": {name: metadata.version(name) for name in _PACKAGES.split()},
        }
        with replacing(receipt_file) as draft:
            draft.write_text(json.dumps(receipt, indent=2))
    except Exception as error:
        foreseen = isinstance(error, InputError | OSError)
        logger.error("Error: %s", error, exc_info=not foreseen)
        sys.exit(1)


def paths(files):
    """A named input or output as a list, whether it holds one file or many."""
    return [Path(file) for file in ([files] if isinstance(files, str) else files)]


def _device(asked):
    cuda = sys.modules["torch"].cuda if asked != "cpu" else None
    return cuda.get_device_name() if cuda and cuda.is_available() else f"cpu ({platform.machine()})"
