"""Fixtures for the server and the page: a real server on loopback, with scripted models.

Tests import this before pytest loads it as a plugin, hence PYTEST_DONT_REWRITE.
"""

import re
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import httpx2
import numpy as np
import pytest

from connote.concepts.retriever import Retriever, draft
from connote.server.app import create_app
from connote.server.listening import listen, server_for, url_of
from connote.server.settings import Access, Models

TOKEN = "a-token-for-the-tests"
CHAT = "Ana: I lost my keys at the station.\nBen: I will bring the spare ones tonight!"
LONG = "\n".join(f"Cy: the dog has keys number {number}" for number in range(200))
SENTENCES = ["The dog herds the sheep.", "Sheep run from dogs.", "A dog sleeps near a lost sheep."]


def eventually(is_true):
    deadline = time.monotonic() + 30
    while not is_true():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@dataclass
class Gate:
    """The summariser stops at an input that holds `word`, until the gate opens."""

    word: str | None = None
    reached: threading.Event = field(default_factory=threading.Event)
    opened: threading.Event = field(default_factory=threading.Event)
    seen: list[str] = field(default_factory=list)

    def passing(self, text):
        self.seen.append(text)
        if self.word and self.word in text:
            self.reached.set()
            assert self.opened.wait(60)


@pytest.fixture
def gate():
    gate = Gate()
    yield gate
    gate.opened.set()


@pytest.fixture
def scripted(script, gate, monkeypatch, tmp_path_factory):
    def summary(text):
        gate.passing(text)
        # Its first turn, so that each answer shows whose it is.
        name, said = re.search(r"(\w+): ([^:.!?]*)(?:[.!?]| \w+:)", text).groups()
        return [f"{name} says {said}."]

    def retrieve(retriever, pairs, pools, sets):
        return [draft(pool, np.zeros((len(pool), 1)), sets) for pool in pools]

    # One home for all, so that the tiny models are converted once.
    monkeypatch.setenv("CONNOTE_HOME", str(tmp_path_factory.getbasetemp() / "served"))
    monkeypatch.setattr(Retriever, "retrieve", retrieve)
    script("summary", summary)
    script("student", lambda text: ["may feel worried" if "spare" not in text else "none"])
    script("knowledge", lambda text: ["to rest", "to look again"])
    script("generator", lambda text: SENTENCES)


@contextmanager
def _running(models, access):
    with listen("127.0.0.1", 0, access) as listener:
        server = server_for(create_app(models, access))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx2.Client(base_url=url_of(listener), timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve(scripted, gate):
    """`serve(**access)` starts a server, and gives a client of it."""
    with ExitStack() as stack:
        yield lambda **access: stack.enter_context(_running(Models(), Access(**access)))
        gate.opened.set()


@pytest.fixture
def client(serve):
    return serve()


def jobs(client):
    return client.get("/api/health").json()["jobs"]


def refused(response, status):
    assert response.status_code == status, response.text
    return response.json()["error"]
