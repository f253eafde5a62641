"""The `connote` command. It imports nothing heavy until a command runs."""

import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from connote.cli.parser import build_parser
from connote.cli.terminal import Notices, notice
from connote.errors import ConnoteError

BAD_INPUT = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logger = logging.getLogger("connote")
    logger.setLevel(logging.INFO)
    logger.handlers, logger.propagate = [Notices()], False
    # The hub's retries would bury the one line that says the network is down.
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    try:
        options = build_parser().parse_args(arguments)
        module, function = options.run.split(".")
        getattr(import_module(f"connote.cli.{module}"), function)(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (ConnoteError, OSError) as error:
        notice(f"connote: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
