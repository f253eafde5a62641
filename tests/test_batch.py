import gzip
import json

import pytest


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def echo(script):
    script("knowledge", lambda asked: [asked.split(".")[0]])


def test_rows_keep_their_order_and_id_through_gzip(cli, echo, tmp_path):
    heads = [f"it is {number}" + " so" * (number % 7) for number in range(150)]
    rows = [{"id": index, "head": head, "relation": "xWant"} for index, head in enumerate(heads)]
    (tmp_path / "in.jsonl.gz").write_bytes(
        gzip.compress("\r\n\r\n".join(map(json.dumps, rows)).encode("utf-8-sig"))
    )
    assert (
        cli("batch", "infer", tmp_path / "in.jsonl.gz", "-o", tmp_path / "out.jsonl.gz").code == 0
    )
    output = rows_of(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()))
    assert [(row["id"], row["inferences"][0]["text"]) for row in output] == [*enumerate(heads)]
    assert {row["format"] for row in output} == {1}


def test_bad_rows_get_an_error_in_their_place(cli, echo, tmp_path):
    lines = ['{"id": "a"}', '{"head": "it rains"}', "{oops", '{"head": "x", "relation": "smell"}']
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    outcome = cli("batch", "infer", tmp_path / "in.jsonl", "-o", "-", "--relation", "need")
    missing, good, broken, unknown = rows_of(outcome.out)
    assert missing == {"id": "a", "error": '"head" is missing', "line": 1, "format": 1}
    assert [found["relation"] for found in good["inferences"]] == ["xNeed"]
    assert "not valid JSON" in broken["error"] and "unknown relation" in unknown["error"]
    assert outcome.code == 2 and 'line 1: "head" is missing (3 of 4 rows' in outcome.err


def test_a_batch_row_equals_the_single_result(cli, script, jsonl, tmp_path):
    script("summary", lambda _: ["Ana lost her keys."])
    dialogue = "Ana: I lost my keys at the station.\nBen: I will bring the spare ones."
    (tmp_path / "chat.txt").write_text(dialogue)
    single = cli("summarize", tmp_path / "chat.txt", "--no-commonsense", "--json").json
    source = jsonl("in.jsonl", [{"id": "x", "dialogue": dialogue}])
    batch = cli("batch", "summarize", source, "-o", "-", "--no-commonsense").json
    assert batch == {"id": "x", **single, "format": 1}


def test_no_file_is_lost(cli, echo, jsonl, tmp_path):
    source, output = jsonl("in.jsonl", [{"head": "it rains"}]), jsonl("out.jsonl", [{"old": 1}])
    (tmp_path / "empty.jsonl").touch()
    assert "--overwrite" in cli("batch", "infer", source, "-o", output).refusal
    assert "is the input" in cli("batch", "infer", source, "-o", source, "--overwrite").refusal
    assert (
        "is empty"
        in cli("batch", "infer", tmp_path / "empty.jsonl", "-o", output, "--overwrite").refusal
    )
    assert rows_of(output.read_text()) == [{"old": 1}]
    assert cli("batch", "infer", source, "-o", output, "--overwrite").code == 0
    assert rows_of(output.read_text())[0]["head"] == "it rains"
