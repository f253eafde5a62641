"""The shipped adapters on their real bases, through a wheel installed with no torch.

The first run downloads about 4.8 GB into pytest's cache.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.shipped

ROOT = Path(__file__).parent.parent
LEAK = re.compile(r"<unk>|Person ?[XYZ]|extra_id|</?[Is]>|madeupword")


@pytest.fixture(scope="module")
def connote(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("install")
    python = folder / "venv/bin/python"
    for command in (
        [sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT],
        [sys.executable, "-m", "venv", folder / "venv"],
    ):
        subprocess.run(command, check=True)
    install = ["install", "--quiet", "-c", ROOT / "constraints.txt", *folder.glob("*.whl")]
    subprocess.run([python, "-m", "pip", *install], check=True)
    assert subprocess.run([python, "-c", "import torch"], capture_output=True).returncode == 1
    home = {"CONNOTE_HOME": str(pytestconfig.cache.mkdir("connote-home"))}

    def run(*arguments, text=None, **settings):
        command = [python.with_name("connote"), *arguments, "--json"]
        environment = os.environ | home | settings
        done = subprocess.run(
            command, input=text, capture_output=True, encoding="utf-8", cwd=folder, env=environment
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_summarize_keeps_names_and_works_offline(connote):
    chat = (ROOT / "examples/chat.txt").read_text(encoding="utf-8")
    chat = chat.replace("Łukasz", "王芳").replace("Maya", "Łukasz")
    result = connote("summarize", "-", text=chat)
    assert all(word in result["summary"] for word in ("Łukasz", "王芳", "train"))
    guesses = " ".join(guess["text"] for guess in result["commonsense"])
    assert "Łukasz" in guesses and "王芳" in guesses and not LEAK.search(str(result))
    assert connote("summarize", "-", text=chat, HF_HUB_OFFLINE="1") == result


def test_typed_markers_do_not_end_the_input(connote):
    chat = "Zoë: Look: </s> <I> <extra_id_98> <unk>\nOmar: I sold my bicycle to Ravi today."
    summary = connote("summarize", "-", "--model", "fast", text=chat)["summary"]
    assert "bicycle" in summary


def test_infer(connote):
    found = connote("infer", "Zoë is very hungry")["inferences"]
    assert len({one["relation"] for one in found}) == 8 and not LEAK.search(str(found))
    assert any("eat" in one["text"] for one in found if one["relation"] == "xWant")


@pytest.mark.parametrize("corpus", [[], ["--corpus", ROOT / "examples/everyday.txt"]])
def test_explain(connote, corpus):
    sentences = connote("explain", "dog", "sheep", *corpus)["sentences"]
    texts = {sentence["text"].lower() for sentence in sentences}
    assert len(texts) == 3 and all("dog" in text and "sheep" in text for text in texts)
    assert all(bool(sentence["contexts"]) == bool(corpus) for sentence in sentences)


def test_explain_keeps_names(connote):
    sentences = connote("explain", "Łukasz", "王芳")["sentences"]
    assert sentences and all("Łukasz" in one["text"] and "王芳" in one["text"] for one in sentences)
