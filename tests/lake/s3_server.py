"""A throwaway S3 server (SeaweedFS) on loopback, and a relay before it that counts bytes and can break."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

LOOPBACK = "127.0.0.1"
REGION = "us-east-1"
_LISTENERS = ("master", "volume", "filer", "s3")


def weed():
    """The server's program, or None."""
    folders = [os.environ["PATH"], str(Path(sys.prefix, "tools", "bin"))]
    return shutil.which("weed", path=os.pathsep.join(folders))


def free_ports(count):
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


@dataclass
class Server:
    port: int
    key: str
    secret: str
    pid: int = 0

    def environment(self, port=None):
        """With these set, the AWS libraries ask nothing of a metadata address or of Amazon."""
        endpoint = f"http://{LOOPBACK}:{port or self.port}"
        return {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ENDPOINT_URL_S3": endpoint,
            "AWS_REGION": REGION,
            "AWS_DEFAULT_REGION": REGION,
            "AWS_ACCESS_KEY_ID": self.key,
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_PROXY": LOOPBACK,
            "no_proxy": LOOPBACK,
        }

    def file_system(self):
        from pyarrow.fs import S3FileSystem

        assert os.environ["AWS_EC2_METADATA_DISABLED"] == "true"
        return S3FileSystem(
            access_key=self.key,
            secret_key=self.secret,
            region=REGION,
            endpoint_override=f"http://{LOOPBACK}:{self.port}",
            allow_bucket_creation=True,
        )


@contextmanager
def start_s3():
    """The server has one bucket, `lake`. The block runs with `Server.environment` set."""
    ports = free_ports(2 * len(_LISTENERS))
    server = Server(ports[len(_LISTENERS) - 1], "analyst" + secrets.token_hex(6), secrets.token_hex(16))
    identity = {
        "name": "analyst",
        "credentials": [{"accessKey": server.key, "secretKey": server.secret}],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="sqlfce-s3-") as folder, Path(folder, "log").open("w") as log:
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = [f"-dir={folder}", f"-ip={LOOPBACK}", f"-ip.bind={LOOPBACK}", f"-s3.ip.bind={LOOPBACK}"]
        options += ["-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=1024"]
        options += ["-volume.max=64", "-volume.minFreeSpace=0", "-volume.preStopSeconds=0"]
        options += ["-s3", f"-s3.config={folder}/s3.json", "-s3.port.iceberg=0"]
        options += [f"-filer.localSocket={folder}/filer.sock", f"-s3.localSocket={folder}/s3.sock"]
        for name, port, grpc in zip(_LISTENERS, ports, ports[len(_LISTENERS) :], strict=False):
            options += [f"-{name}.port={port}", f"-{name}.port.grpc={grpc}"]
        command = [weed(), f"-logdir={folder}", "server", *options]
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        server.pid = process.pid
        try:
            os.environ.update(server.environment())
            _wait_for(server, process, Path(log.name))
            yield server
        finally:
            process.kill()
            process.wait()
            for name in server.environment():
                os.environ.pop(name) if name not in before else os.environ.update({name: before[name]})


def _wait_for(server, process, log):
    deadline = time.monotonic() + 120
    while True:
        try:
            socket.create_connection((LOOPBACK, server.port)).close()
            store = server.file_system()
            store.create_dir("lake")
            # The second write waits some seconds for the server's volumes, which no benchmark should time.
            for _ in range(2):
                with store.open_output_stream("lake/ready") as stream:
                    stream.write(b"ready")
            return
        except OSError:
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()[-3000:]
            time.sleep(0.2)


class Relay:
    """Passes connections on to the server, and drops them while `breaks(relay, request)` holds."""

    def __init__(self, server):
        self._listener = socket.create_server((LOOPBACK, 0))
        self._server, self.port = server, self._listener.getsockname()[1]
        self.sent = self.fetched = 0
        self.requests = []
        self.breaks = lambda relay, request: False
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                store = socket.create_connection((LOOPBACK, self._server.port))
                request = [""]
                for ends in (client, store, request, True), (store, client, request, False):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target, request, upward):
        with suppress(OSError), source:
            while data := source.recv(1 << 16):
                if upward and data.startswith((b"GET /", b"PUT /", b"POST /", b"HEAD /", b"DELETE /")):
                    request[0] = data.partition(b" HTTP/")[0].decode()
                    self.requests.append(request[0])
                self.sent += len(data) * upward
                self.fetched += len(data) * (not upward)
                if self.breaks(self, request[0]):
                    break
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
