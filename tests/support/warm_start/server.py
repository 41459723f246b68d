"""Runs the workflow's scripts in forks of one process that has imported the slow libraries.

Importing torch and transformers takes longer than most test jobs do. Nothing of the project is
imported here, so a job still runs whichever copy of it the test chose. `sitecustomize.py` is the
other end.
"""

import gc
import importlib
import json
import os
import runpy
import signal
import socket
import sys
import threading
import traceback
from pathlib import Path

LIBRARIES = (
    "matplotlib.figure numba.core.registry pandas pyarrow.parquet pydantic sklearn.ensemble"
    " snakemake.script snakemake.iocontainers transformers.models.gpt2.modeling_gpt2"
)


def serve(address):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        print("listening", flush=True)
        gc.disable()
        for library in LIBRARIES.split():
            importlib.import_module(library)
        gc.freeze()
        gc.enable()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            with listener.accept()[0] as connection:
                if os.fork() == 0:
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    connection.sendall(bytes([run_job(connection)]))
                    os._exit(0)


def run_job(connection):
    """Become the client: take its streams, folder and variables, and die if it does."""
    import threadpoolctl
    import torch

    for number, stream in enumerate(socket.recv_fds(connection, 1, 3)[1]):
        os.dup2(stream, number)
    script, folder, variables, search_path = json.loads(connection.makefile().readline())
    threading.Thread(target=die_with_client, args=[connection], daemon=True).start()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv, sys.path[:] = [script], [str(Path(script).parent), *search_path]
    torch.set_num_threads(threads := int(variables["OMP_NUM_THREADS"]))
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
    serve(sys.argv[1])
