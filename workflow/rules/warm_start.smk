# Importing torch and transformers takes longer than many jobs do, so a long local run does it
# once, and forks its jobs from there. See scripts/warm_start.py.

import atexit
import socket
import subprocess
import tempfile

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger
from snakemake.script import PythonScript

from pokerbeliefs.core.project import PROJECT

SCRIPTS = (PROJECT / "workflow" / "scripts").resolve()
WARM_SOCKET = "POKERBELIEFS_WARM_START"  # If it is set but empty, every job starts afresh.
WARM_MODULES = ["pokerbeliefs.model.storage", "pokerbeliefs.probes.experiment"]
LEAST_JOBS_TO_WARM = 8
LONGEST_SOCKET_FOLDER = 80  # A socket's whole address has at most 107 bytes.


@after_planning
def start_warm_process(jobs):
    """Neither CUDA nor macOS's libraries survive a fork."""
    can_fork = sys.platform == "linux" and not visible_gpus()
    can_fork &= len(os.fsencode(tempfile.gettempdir())) <= LONGEST_SOCKET_FOLDER
    is_here = jobs_will_run() and workflow.local_exec and not deployment_methods()
    if can_fork and is_here and len(jobs) >= LEAST_JOBS_TO_WARM and WARM_SOCKET not in os.environ:
        folder = tempfile.TemporaryDirectory()
        command = [sys.executable, SCRIPTS / "warm_start.py", f"{folder.name}/socket"]
        server = subprocess.Popen(
            command + WARM_MODULES, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        server.stdout.readline()
        os.environ[WARM_SOCKET] = command[-1]
        logger.info("Jobs start from one warm process.")
        atexit.register(lambda: (server.kill(), folder.cleanup()))


def deployment_methods():
    return workflow.deployment_settings.deployment_method


def execute_warm(script, file, edit=False, execute_cold=PythonScript.execute_script):
    is_ours = Path(script.path.get_path_or_uri(secret_free=True)).resolve().parent == SCRIPTS
    is_plain = not (deployment_methods() or script.bench_record)
    if not (is_ours and is_plain and os.environ.get(WARM_SOCKET)):
        return execute_cold(script, file, edit)
    order = str(file), os.getcwd(), script.threads, dict(os.environ), sys.path
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(os.environ[WARM_SOCKET])
        socket.send_fds(server, [b"."], [0, 1, 2])
        server.sendall(json.dumps(order).encode() + b"\n")
        if (exit_code := server.recv(1)) != b"\0":
            cause = "failed" if exit_code else "was killed, perhaps for want of memory"
            raise WorkflowError(f"The job {cause}.")


PythonScript.execute_script = execute_warm
