"""Runs the other scripts in forks of one process that has imported the slow libraries.

`python warm_start.py SOCKET [MODULE ...]` serves until its input closes. The other end is
`rules/warm_start.smk`.
"""

import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import sys
import threading
import traceback
import warnings
from pathlib import Path

LIBRARIES = (
    "matplotlib.figure numba.core.registry pandas pyarrow.parquet pydantic sklearn.ensemble"
    " snakemake.script snakemake.iocontainers transformers.models.gpt2.modeling_gpt2"
)


def serve(address, *modules):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        print("listening", flush=True)
        os.dup2(2, 1)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        gc.disable()
        for module in [*LIBRARIES.split(), *modules]:
            importlib.import_module(module)
        gc.freeze()
        gc.enable()
        # The only other threads are OpenBLAS's and jemalloc's, which both provide for a fork.
        warnings.filterwarnings("ignore", ".* is multi-threaded", DeprecationWarning)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while listener in select.select([listener, sys.stdin], [], [])[0]:
            with listener.accept()[0] as connection:
                if os.fork() == 0:
                    listener.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    connection.sendall(bytes([run_job(connection)]))
                    os._exit(0)


def run_job(connection):
    """Take the client's streams, folder and variables, and die if it does. Gives an exit code."""
    import threadpoolctl
    import torch

    for number, stream in enumerate(socket.recv_fds(connection, 1, 3)[1]):
        os.dup2(stream, number)
    script, folder, threads, variables, search_path = json.loads(connection.makefile().readline())
    threading.Thread(target=die_with_client, args=[connection], daemon=True).start()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables, OMP_NUM_THREADS=str(threads))
    sys.argv, sys.path[:] = [script], [str(Path(script).parent), *search_path]
    torch.set_num_threads(threads)
    threadpoolctl.threadpool_limits(threads)
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        return int(bool(stop.code))
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


def die_with_client(connection):
    connection.recv(1)
    os._exit(1)


if __name__ == "__main__":
    serve(*sys.argv[1:])
