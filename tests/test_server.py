"""The routes give what the library gives."""

import json
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks
from serving import CHAT, LONG, SENTENCES, refused

import connote
from connote.concepts.pair import Pair
from connote.errors import ModelError
from connote.runtime import cache, hub
from connote.server.links import find_link
from connote.text.json_text import to_json

pytest_plugins = ["serving"]

FORMATS = Path(__file__).parent / "formats"
STREAM = {"Accept": "application/x-ndjson"}


def as_json(result):
    return json.loads(to_json(result)) | {"format": 1}


def test_each_verb_gives_the_librarys_result(client):
    summary = client.post("/api/summarize", json={"id": 7, "dialogue": CHAT}).json()
    assert summary == as_json(connote.summarize(CHAT)) | {"id": 7}
    assert summary["summary"] == "Ana says I lost my keys at the station."
    row = {"head": "Ana lost her keys", "relation": "want"}
    inferences = client.post("/api/infer", json=row | {"n": 1}).json()
    assert inferences == as_json(connote.infer(*row.values(), n=1)) | row | {"relation": ["want"]}
    row = {"concepts": ["dog", "sheep"]}
    explanation = client.post("/api/explain", json=row).json()
    assert explanation == as_json(connote.explain("dog", "sheep")) | row
    assert {one["text"] for one in explanation["sentences"]} == set(SENTENCES)


def test_options_last_for_one_request(client):
    body = {"dialogue": CHAT, "commonsense": False, "markdown": True}
    plain = client.post("/api/summarize", json=body).json()
    assert not plain["commonsense"] and plain["markdown"].startswith("## Summary\n\nAna says")
    usual = client.post("/api/summarize", json={"dialogue": CHAT}).json()
    assert usual["commonsense"] and "markdown" not in usual

    def contexts(**more):
        result = client.post("/api/explain", json={"concepts": ["dog", "sheep"], **more}).json()
        return {context for one in result["sentences"] for context in one["contexts"]}

    assert contexts(passages=["Hello. My dog bit a sheep!"]) == {"My dog bit a sheep!"}
    assert contexts() == set()


@pytest.mark.parametrize(
    "name", ["whatsapp_ios_with_media.zip", "teams_transcript.docx", "srt_utf16.srt"]
)
def test_an_upload_is_read_as_its_file_is_and_can_be_sent_back(client, name):
    turns = client.post("/api/upload", content=(FORMATS / name).read_bytes()).json()["turns"]
    assert turns == as_json(connote.read(FORMATS / name))["turns"]
    again = client.post("/api/read", json={"dialogue": json.dumps({"turns": turns})})
    assert again.json()["turns"] == turns


def test_several_chats_are_offered(client):
    table = "conversation_id,speaker,text\nwork,Ana,Hello\nhome,Ben,Hi\n"
    response = client.post("/api/upload", content=table)
    assert 'with "chat"' in refused(response, 422)
    assert response.json()["chats"] == ["work", "home"]
    (turn,) = client.post("/api/upload?chat=home", content=table).json()["turns"]
    assert turn["speaker"] == "Ben"


def test_a_long_job_streams_its_chapters(client):
    lines = client.post("/api/summarize", json={"dialogue": LONG}, headers=STREAM).iter_lines()
    waiting, started, *chapters, last = map(json.loads, lines)
    assert (waiting, started) == ({"event": "waiting"}, {"event": "started"})
    assert [one["chapter"] for one in chapters] == last["result"]["chapters"]
    assert [one["number"] for one in chapters] == [*range(1, chapters[0]["total"] + 1)] != [1]


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("summarize", "{", 400, "not valid JSON"),
        ("summarize", "[]", 422, "must be a JSON object"),
        ("summarize", "{}", 422, '"dialogue" is missing'),
        ("summarize", '{"dialogue": " "}', 422, "is empty"),
        ("summarize", '{"dialogue": "A: hi", "length": "epic"}', 422, "unknown length"),
        ("infer", '{"head": "Ana sings", "relation": "why"}', 422, "unknown relation"),
        ("infer", '{"head": "Ana sings", "n": 0}', 422, '"n"'),
        ("explain", r'{"concepts": ["a", "b"], "passages": ["\ud83d"]}', 422, '"passages.0"'),
        ("read", '{"dialogue": "A: hi", "since": "2025-01-01"}', 422, 'no times for "since"'),
    ],
)
def test_bad_input_gets_one_sentence(client, route, body, status, cause):
    headers = {"Content-Type": "application/json"}
    assert cause in refused(client.post(f"/api/{route}", content=body, headers=headers), status)


def test_a_form_is_not_read_as_a_chat(client):
    assert "not in a form" in refused(client.post("/api/upload", files={"file": CHAT}), 422)


def test_health_shows_a_download_and_a_failed_one_can_be_retried(
    client, monkeypatch, tmp_path, tiny
):
    seen = []

    def fetch(base, on_bytes):
        bar = hub._reporting_bar(on_bytes)(total=900, initial=100, disable=True)
        bar.update(200)
        seen.extend(client.get("/api/health").json()["preparing"])
        raise ModelError("cannot download it")

    monkeypatch.setenv("CONNOTE_HOME", str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr(cache, "fetch", fetch)
        assert refused(client.post("/api/infer", json={"head": "a b"}), 503) == "cannot download it"
    assert seen == [
        {"model": "knowledge", "step": "downloading", "bytes_done": 300, "bytes_total": 900}
    ]
    assert client.get("/api/health").json()["preparing"] == []
    assert client.post("/api/infer", json={"head": "a b"}).json()["inferences"]


def test_a_link_joins_the_nearest_uses_in_any_form():
    link = find_link(Pair.of("ice cream", "child"), "A child left, so Children ate ice-creams.")
    assert link.parts == ("A child left, so ", "Children", " ate ", "ice-creams", ".")
    assert link.is_reversed
    assert find_link(Pair.of("ice", "ice cream"), "I like ice cream.") is None


def test_schemathesis_finds_no_server_error(client):
    schema = schemathesis.openapi.from_dict(client.get("/openapi.json").json())
    modes = schemathesis.GenerationMode
    wanted = [
        not_a_server_error,
        checks.status_code_conformance,
        checks.response_schema_conformance,
    ]
    answered = set()
    for operation in (found.ok() for found in schema.get_all_operations()):

        @seed(0)
        @settings(
            max_examples=30,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=[*HealthCheck],
        )
        @given(operation.as_strategy(modes.POSITIVE) | operation.as_strategy(modes.NEGATIVE))
        def check(case):
            response = case.call_and_validate(base_url=str(client.base_url), checks=wanted)
            answered.add((case.path, response.status_code))

        check()
    assert {("/api/infer", 200), ("/api/explain", 200), ("/api/summarize", 422)} <= answered
