"""PgBouncer in transaction mode, on loopback, in front of the tests' PostgreSQL."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path


def program():
    return shutil.which("pgbouncer", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))


@contextmanager
def start_pooler(server, backends):
    """Yields the server as seen through the pooler. Each transaction gets the next backend in turn."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="sqlfce-pooler-") as folder:
        Path(folder).chmod(0o755)
        Path(folder, "users").write_text(f'"analyst" "{server.password}"\n')
        Path(folder, "pooler.ini").write_text(
            f"[databases]\nwork = host=127.0.0.1 port={server.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = md5\nauth_file = users\npool_mode = transaction\ndefault_pool_size = {backends}\n"
            "server_round_robin = 1\nlog_connections = 0\nlog_disconnections = 0\n"
        )
        # It refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        command = [program(), "pooler.ini"]
        with subprocess.Popen(command, cwd=folder, user=user, stderr=subprocess.PIPE, text=True) as process:
            try:
                assert any("process up" in line for line in process.stderr)
                yield replace(server, port=port)
            finally:
                process.terminate()
