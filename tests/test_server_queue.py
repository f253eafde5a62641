"""Sharing, refusing and freeing work. A gate in the model sets the order, so nothing is timed."""

import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest
from serving import CHAT, LONG, eventually, jobs, refused

from connote.runtime.engine import Encoder, Seq2Seq, before_batch

pytest_plugins = ["serving"]


@pytest.fixture
def later(gate):
    with ThreadPoolExecutor(16) as pool:
        yield pool.submit
        gate.opened.set()


def summarize(client, name="Ana", dialogue=CHAT, **more):
    return client.post("/api/summarize", json={"dialogue": dialogue.replace("Ana", name), **more})


def hold(client, gate, later):
    gate.word = "Slow"
    held = later(summarize, client, "Slow")
    assert gate.reached.wait(60)
    return held


def test_waiting_requests_share_a_batch_and_get_their_own_answers(client, gate, later, monkeypatch):
    batches, generate = [], Seq2Seq.generate

    def counting(model, inputs, *more):
        batches.extend([len(inputs)] * (model.source.name == "best"))
        return generate(model, inputs, *more)

    monkeypatch.setattr(Seq2Seq, "generate", counting)
    hold(client, gate, later)
    answers = {name: later(summarize, client, name, id=name) for name in ("Di", "Ed", "Flo")}
    titled = "Secret plans\n\n" + "".join(
        f"[14/03/2025, 09:30:00] {line}\n" for line in CHAT.splitlines()
    )
    noted, bad = later(summarize, client, "Gus", titled), later(summarize, client, dialogue="?")
    other = later(summarize, client, commonsense=False)
    eventually(lambda: jobs(client) == 7)
    gate.opened.set()
    for name, answer in answers.items():
        result = answer.result().json()
        assert (result["id"], result["summary"].split()[0]) == (name, name)
        assert result["commonsense"] and "notices" not in result
    assert "Secret plans" in noted.result().json()["notices"][0]
    assert refused(bad.result(), 422) and not other.result().json()["commonsense"]
    assert sorted(batches) == [1, 1, 4]


def test_a_fault_spares_the_rest_of_its_batch(client, gate, later, script):
    hold(client, gate, later)
    script("student", lambda text: ["none"][: "boom" not in text])
    good, bad = later(summarize, client), later(summarize, client, dialogue=f"{CHAT} boom")
    eventually(lambda: jobs(client) == 3)
    gate.opened.set()
    assert (good.result().status_code, bad.result().status_code) == (200, 500)


def test_a_full_queue_refuses_until_there_is_room(serve, gate, later):
    client = serve(queue=2)
    held = [hold(client, gate, later), later(summarize, client)]
    eventually(lambda: jobs(client) == 2)
    response = summarize(client)
    assert "busy" in refused(response, 503) and response.headers["Retry-After"]
    gate.opened.set()
    assert all(one.result().is_success for one in held) and summarize(client).is_success


def test_long_jobs_neither_block_nor_crowd_out_short_ones(serve, gate, later):
    client, gate.word = serve(queue=4), "Cy"
    long = later(summarize, client, dialogue=LONG)
    assert gate.reached.wait(60)
    assert "long jobs" in refused(summarize(client, dialogue=LONG), 503)
    assert summarize(client).is_success and not long.done()
    gate.opened.set()
    assert long.result().is_success


def ask_and_stay(client, dialogue, accept):
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port)
    headers = {"Content-Type": "application/json", "Accept": accept}
    connection.request("POST", "/api/summarize", json.dumps({"dialogue": dialogue}), headers)
    return connection


@pytest.mark.parametrize("accept", ["application/json", "application/x-ndjson"])
def test_a_client_that_leaves_frees_its_work(serve, gate, later, accept, monkeypatch):
    monkeypatch.setattr("connote.summary.summarizer.cores", lambda: 1)
    client, gate.word = serve(queue=1), "Cy"
    running = ask_and_stay(client, LONG, accept)
    assert gate.reached.wait(60)
    running.close()
    # Its place comes free once the server has seen it go.
    eventually(lambda: client.post("/api/read", json={"dialogue": CHAT}).is_success)
    gate.opened.set()
    eventually(lambda: not jobs(client))
    assert "number 199" not in " ".join(gate.seen)
    assert summarize(client, dialogue=LONG).is_success and "number 199" in " ".join(gate.seen)


def test_a_waiting_job_that_is_left_never_runs(client, gate, later):
    held = hold(client, gate, later)
    waiting = ask_and_stay(client, CHAT.replace("Ana", "Gone"), "application/json")
    eventually(lambda: jobs(client) == 2)
    waiting.close()
    eventually(lambda: jobs(client) == 1)
    gate.opened.set()
    assert held.result().is_success and summarize(client).is_success
    assert "Gone" not in " ".join(gate.seen)


def test_the_engine_can_be_stopped_between_batches(scripted):
    def embed():
        before_batch.set(lambda: 1 / 0)
        Encoder.shared("similarity", "embedding").embed(["a dog"])

    with pytest.raises(ZeroDivisionError):
        copy_context().run(embed)
