"""`connote serve`."""

import gc
import os
import signal
import sys
from argparse import Namespace
from dataclasses import replace
from importlib.util import find_spec

from connote.cli.terminal import notice
from connote.errors import ConnoteError
from connote.server.settings import Access, Models
from connote.text.words import inflections, lemmas


def serve(options: Namespace) -> None:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise ConnoteError("serving needs an extra: pip install 'connote[serve]'")
    from connote.server.app import create_app
    from connote.server.listening import listen, server_for, url_of

    token = os.environ.get("CONNOTE_TOKEN") or None
    access = Access(token, options.allow_host, options.queue, options.max_megabytes)
    with listen(options.host, options.port, access) as listener:
        access = replace(access, host_names=[*access.host_names, options.host])
        server = server_for(create_app(_models(options), access))
        _keep_pauses_short()
        # Once the server has stopped, Ctrl-C must not wait for a worker's download.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        notice(f"Connote is at {url_of(listener)} (Ctrl-C stops it)")
        server.run([listener])


def _keep_pauses_short() -> None:
    # The event loop waits this long for each busy worker, every time that it touches a socket.
    sys.setswitchinterval(0.0005)
    # A full collection would stop every thread for 80 ms, to walk the modules and dictionaries.
    lemmas("be")
    inflections("be")
    gc.freeze()


def _models(options: Namespace) -> Models:
    return Models(
        summary=options.model,
        commonsense=not options.no_commonsense,
        knowledge_model=options.knowledge_model,
        filter=options.filter,
        history=not options.no_history,
        length=options.length,
        infer=options.infer_model,
        explain=options.explain_model,
        retriever=options.retriever,
        corpora=options.corpus,
    )
