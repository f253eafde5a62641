"""The socket, and the server on it."""

import socket
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from connote.errors import InputError
from connote.server.settings import Access

_LAST_PORT = 65535


def listen(host: str, port: int, access: Access) -> socket.socket:
    if not 0 <= port <= _LAST_PORT:
        raise InputError(f"--port is from 0 to {_LAST_PORT}, not {port}")
    if not access.token and (access.host_names or not is_loopback(host)):
        raise InputError(
            "other machines could reach this server, so it needs a token: "
            "set CONNOTE_TOKEN to a secret, such as the output of `openssl rand -hex 16`"
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    address = "127.0.0.1" if host == "localhost" else host
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from error
    # Otherwise each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    name = "localhost" if ip_address(host).is_unspecified else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        # A query can name a chat, so there is no access log.
        access_log=False,
        log_config=None,
        lifespan="on",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
