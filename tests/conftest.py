import json
import logging
import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pytest
from training_rows import ROWS

from connote.cli.main import main
from connote.runtime.catalogue import SHIPPED
from connote.runtime.manifest import Base


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CONNOTE_HOME", str(tmp_path / "home"))
    yield tmp_path / "home"
    logger = logging.getLogger("connote")
    logger.handlers, logger.propagate = [], True


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    from tiny import save_tiny

    return cache(lambda kind: save_tiny(kind, tmp_path_factory.mktemp(kind)))


@pytest.fixture
def tiny_models(tiny, monkeypatch):
    """Puts tiny random models behind the shipped names, so that nothing is downloaded."""
    kinds = {"summary": "flan-t5", "embedding": "bert", "knowledge": "bart", "generator": "bart"}
    kinds |= {"student": "flan-t5", "entailment": "nli"}
    for name, shipped in SHIPPED.items():
        if kind := kinds.get(shipped.task):
            stock = Base(name=str(tiny(kind)))
            monkeypatch.setitem(SHIPPED, name, replace(shipped, stock=stock, layers=None))
    monkeypatch.setattr("connote.knowledge.judge.Judge.tasks", scripted_tasks)
    monkeypatch.setattr("connote.knowledge.judge.Judge.guesses", lambda _, some: [1] * len(some))


def scripted_tasks(_, sentences):
    cues = {1: r"\bI(?: will|'ll)\b", 2: r"(?i)\b(?:can|could) you\b|\bplease\b"}
    return [
        np.eye(4)[next((verdict for verdict in cues if re.search(cues[verdict], text)), 0)]
        for _, text in sentences
    ]


@pytest.fixture
def script(tiny_models, monkeypatch):
    """`script(task, reply)` makes that task's model answer an input with `reply(input)`."""
    from connote.runtime.engine import Hypothesis, Seq2Seq

    replies = {}

    def generate(model, inputs, decoding, prefix=()):
        reply = replies[model.source.manifest.task]
        return [
            [
                Hypothesis(text, -0.3 - rank / 10)
                for rank, text in enumerate(reply(model.vocabulary.decode(ids)))
            ]
            for ids in inputs
        ]

    monkeypatch.setattr(Seq2Seq, "generate", generate)
    return replies.__setitem__


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        assert (self.code, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        capsys.readouterr()
        return Outcome(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run


@pytest.fixture
def jsonl(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


@pytest.fixture
def recipe(tmp_path, tiny, jsonl):
    def write(task, kind, run="steps = 60\ndropout = false", lora=True, method=""):
        jsonl(f"{task}.jsonl", ROWS[task])
        (tmp_path / "corpus.txt").write_text("\n".join(f"dog {n} sheep" for n in range(9)))
        path = tmp_path / f"{task}.toml"
        path.write_text(
            f'base = "{tiny(kind)}"\nseed = 1\nterms = "Model-written data."\n'
            f'[method]\ntask = "{task}"\n{method}\n'
            f'[data]\ntrain = ["{task}.jsonl"]\nvalidation = ["{task}.jsonl"]\n'
            'corpus = ["corpus.txt"]\n'
            + "[lora]\nrank = 8\n" * lora
            + f"[run]\nbatch_size = 2\nlearning_rate = 1e-2\nsave_every = 2\n{run}\n"
        )
        return path

    return write
