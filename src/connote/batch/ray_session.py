"""Starting or joining a Ray cluster, with all that would reach outside it turned off."""

import logging
import os
import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

from connote.errors import ConnoteError, InputError
from connote.runtime.engine import cores

LOCAL = "local"

# Ray reads these as it is imported, and the processes that it starts inherit them.
_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, on any system this makes a new cluster listen on loopback only. It also
    # stops Ray from finding its own address by a socket aimed at a public one.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Under `uv run`, Ray would upload the working folder.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
_QUIET: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.CRITICAL}
_SECONDS_TO_CONNECT = 10


def require_ray() -> None:
    if not all(map(find_spec, ("ray", "pandas", "pyarrow"))):
        raise ConnoteError("--ray needs an extra: pip install 'connote[ray]'")


@contextmanager
def ray_session(address: str, local_cores: int | None) -> Iterator[None]:
    if address not in (LOCAL, "auto"):
        _knock(address)
    # At its usual level, Ray's core prints a false alarm about every pool of actors.
    environment = {"RAY_BACKEND_LOG_LEVEL": "fatal", **os.environ, **_ENVIRONMENT}
    # Ray reports a worker's death on stdout, which may hold the rows.
    with patch.dict(os.environ, environment), redirect_stdout(sys.stderr):
        import ray

        try:
            if address == LOCAL:
                _start(local_cores or cores())
            else:
                _join(address)
            yield
        finally:
            ray.shutdown(wait_for_processes=True)


def _start(cpus: int) -> None:
    import ray
    from ray._private.node import Node

    # A token for this run alone keeps the machine's other users out, and is stored nowhere.
    os.environ |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    # Even with the dashboard and statistics off, Ray starts an API server, which asks the clouds'
    # metadata addresses where it is. No option prevents that. If Ray renames the method, `patch`
    # fails before anything has started.
    with patch.object(Node, "start_api_server"), patch.object(Node, "start_monitor"):
        # Ray would ask a metadata address about a TPU too.
        ray.init(LOCAL, num_cpus=cpus, resources={"TPU": 0}, include_dashboard=False, **_QUIET)


def _join(address: str) -> None:
    import ray

    try:
        ray.init(address, **_QUIET)
    except (OSError, RuntimeError, ray.exceptions.RayError) as error:
        raise ConnoteError(f"cannot join the Ray cluster at {address}: {error}") from error


def _knock(address: str) -> None:
    """Ray itself would keep trying a wrong address for minutes."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise InputError(f"--ray takes HOST:PORT, auto or nothing, not {address!r}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_CONNECT).close()
    except (OSError, UnicodeError) as error:
        raise InputError(f"no Ray cluster answers at {address}: {error}") from error
