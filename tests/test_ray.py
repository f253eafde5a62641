import json
import socket
import subprocess
import sys
import time
from argparse import Namespace
from itertools import count
from pathlib import Path

import psutil
import pytest
from test_resuming import Job

from connote.batch import ray_job, ray_session
from connote.batch.answers import Verb
from connote.cli import batch
from connote.errors import ConnoteError
from connote.runtime import engine

# Only so that a hang ends.
PATIENCE = 600


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture(scope="module")
def killed_run(tmp_path_factory):
    """The folder of a run that stopped after 64 rows without Ray, and then went on with it."""
    folder = tmp_path_factory.mktemp("ray")
    source, output = folder / "in.jsonl", folder / "out.jsonl"
    source.write_text("".join(json.dumps({"id": n, "n": n}) + "\n" for n in range(600)))
    Job(source, output).interrupted()
    ended = python(Path(__file__).with_name("ray_driver.py"), source, output)
    assert (ended.returncode, ended.stdout) == (0, ""), ended.stderr
    return folder


def test_a_killed_actor_leaves_every_row_once_and_in_order(killed_run):
    rows = Job(None, killed_run / "out.jsonl").rows
    assert [row["id"] for row in rows] == [*range(600)]
    assert [row["double"] for row in rows[:64]] == [*range(0, 128, 2)]
    assert [row["square"] for row in rows[64:]] == [n**2 for n in range(64, 600)]
    assert rows[200]["pid"] != int((killed_run / "killed").read_text())


def test_each_actor_loads_once_and_takes_one_core(killed_run):
    rows = Job(None, killed_run / "out.jsonl").rows[64:]
    loads = (killed_run / "loads").read_text().split()
    # Two actors, the killed one's heir, and the second round's one.
    assert len(loads) == len(set(loads)) == 4
    assert {row["cores"] for row in rows} == {1}


def test_a_local_cluster_stays_on_loopback_and_ends_with_the_run(killed_run):
    addresses = set((killed_run / "addresses").read_text().split())
    assert addresses and addresses <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    processes = (killed_run / "processes").read_text()
    assert "gcs_server" in processes and "dashboard/dashboard.py" not in processes
    # Ray's agents end by themselves, once they see that their node has.
    pids, deadline = {int(line.split()[0]) for line in processes.splitlines()}, time.time() + 60
    while running := [*filter(is_running, pids)]:
        assert time.time() < deadline, running
        time.sleep(0.1)


def test_the_command_gives_the_same_output_on_ray(cli, tiny, jsonl, tmp_path, monkeypatch):
    source = jsonl("in.jsonl", [{"id": "Zoë \ud83d", "head": "Ana sings"}, {"id": 2}])
    (tmp_path / "model").symlink_to(tiny("bart"))
    monkeypatch.chdir(tmp_path)
    command = ["batch", "infer", source, "-o", "-", "--model", "./model", "--relation", "want"]
    here, there = cli(*command), python("-m", "connote", *command, "--ray")
    assert '"xWant"' in here.out and here.code == there.returncode == 2
    assert there.stdout == here.out
    assert there.stderr.splitlines()[-1] == here.err.splitlines()[-1]


@pytest.mark.parametrize("change", ["model", "folder"])
def test_a_node_that_differs_stops_the_run(tmp_path, monkeypatch, change):
    monkeypatch.setattr(engine, "most_cores", None)
    (chats := tmp_path / "chats").mkdir()
    (weights := tmp_path / "weights").write_text("old")
    options = Namespace(input=chats, model=weights, ray="auto", actors=None)
    job = batch.on_ray(lambda _: Verb(dict, list), options)

    def answered():
        chunk = json.dumps([{"place": {"file": "a.txt"}}])
        (reply,) = ray_job._Actor(job)({"chunk": [chunk]})["reply"]
        return ray_job._opened(reply)

    assert answered().rows == 1
    weights.write_text("new") if change == "model" else chats.rmdir()
    with pytest.raises(ConnoteError, match=f"on a Ray node: it has (other|no) {change}"):
        answered()


def test_a_round_reads_only_its_share_of_the_input(monkeypatch):
    texts = (f"{number:10}" for number in count())
    assert len([*ray_job._one_round(texts, actors=3)]) == 192 == int(next(texts))
    monkeypatch.setattr(ray_job, "_ROUND_BYTES", 40)
    assert len([*ray_job._one_round(texts, actors=3)]) == 6


def test_mistakes_get_one_line(cli, tiny_models, jsonl, tmp_path, monkeypatch):
    command = ["batch", "infer", jsonl("in.jsonl", [{"head": "a"}]), "-o", tmp_path / "out.jsonl"]
    assert "needs --ray" in cli(*command, "--actors", 2).refusal
    assert "1 or more" in cli(*command, "--ray", "--actors", 0).refusal
    for address in ("", "ray://127.0.0.1:1", "127.0.0.1:65536"):
        assert "HOST:PORT" in cli(*command, "--ray", address).refusal
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert "no Ray cluster answers" in cli(*command, "--ray", address).refusal
    monkeypatch.setattr(ray_session, "find_spec", lambda name: name != "ray")
    assert "pip install 'connote[ray]'" in cli(*command, "--ray").refusal
