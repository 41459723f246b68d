"""Python imports this as it starts. A rule's script is handed to `server.py` to run."""

import json
import os
import socket
import sys

if "/.snakemake/scripts/" in sys.argv[0] and (address := os.environ.get("WARM_START_SOCKET")):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"."], [0, 1, 2])
        job = sys.argv[0], os.getcwd(), dict(os.environ), sys.path  # noqa: PTH109
        server.sendall(json.dumps(job).encode() + b"\n")
        os._exit(server.recv(1) != b"\0")
