"""`connote data`, against a stand-in hub on loopback. Every row here is model-written."""

import csv
import gzip
import hashlib
import io
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from connote.datasets.public import PUBLIC_SETS
from connote.datasets.rows import ConceptSetRow, SummariesRow, TailsRow, read_rows

COMMIT = "c0ffee" + "0" * 34
SPLITS = ("train", "validation", "test")


def as_csv(header, *rows):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(), *rows])
    return text.getvalue().encode()


def as_parquet(**row):
    data = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([row]), data)
    return data.getvalue()


def converted(splits=SPLITS, **row):
    return {f"default/{split}/0000.parquet": as_parquet(**row) for split in splits}


CHATS, TALKS = "id dialogue summary", "id dialogue summary topic"
REPOS = {
    ("knkarthick/samsum", "main"): {
        "samsum.py": b"raise SystemExit",
        "train.csv": as_csv(
            CHATS,
            ("1", "Ana: Soup?\r\nBen: Yes 🙂", "Ben wants soup."),
            ("2", "", "No one speaks."),
            ("3", "Eva:  the BUS is late", "The bus is late."),
            ("4", "Ida: I won.", "Ida won."),
        ),
        "validation.csv": as_csv(CHATS, ("5", "Eva: The bus is late!", "Eva waits.")),
        "test.csv": as_csv(CHATS, ("6", "Ida: I won.", "Ida is glad.")),
    },
    ("knkarthick/dialogsum", "main"): {
        "train.csv": as_csv(TALKS, ("train_0", "#Person1#: A map, please.", "A request.", "map")),
        "validation.csv": as_csv(TALKS, ("dev_0", "#Person1#: It snows.", "Snow.", "weather")),
        "test.csv": as_csv(
            TALKS, *((f"test_0_{n}", "#Person1#: Sit.", f"Take {n}.", "seat") for n in (1, 2, 3))
        ),
    },
    ("Andyrasika/TweetSumm-tuned", "refs/convert/parquet"): {
        **converted(conversation="user: No signal\nagent: Restart it\n", summary="No signal."),
        **converted(["train"], conversation="user: Where is my parcel?", summary="It is late."),
    },
    ("Estwld/atomic2020-origin", PUBLIC_SETS["atomic"].revision): {
        f"data/{split}-0000{shard}-of-00002-ab.parquet": as_parquet(
            event=event, relation="xNeed", tail=["to wake up", None]
        )
        for split in SPLITS
        for shard, event in enumerate(["PersonX rows", "PersonX knits"])
    },
    ("allenai/social_i_qa", "refs/convert/parquet"): {
        f"default/{split}/0000.parquet": as_parquet(
            context="Kai mended Lee's kite.",
            question=f"How would {who} feel afterwards?",
            answerA="cross",
            answerB="glad",
            answerC="cold",
            label="2\n",
        )
        for split, who in [("train", "Kai"), ("validation", "Lee")]
    },
    ("declare-lab/cicero", "refs/convert/parquet"): converted(
        ID="invented-1",
        Dialogue=["A: You are wet .", "B: I lost my umbrella .", "A: Oh dear ."],
        Target="I lost my umbrella.",
        Question="What is or could be the cause of target?",
        Choices=["It is sunny.", "The speaker left it on a bus."],
        **{"Human Written Answer": [1]},
    ),
    ("allenai/common_gen", "refs/convert/parquet"): {
        f"default/{split}/000{shard}.parquet": as_parquet(
            concept_set_idx=0, concepts=["dog", "tail", "wag"], target=target
        )
        for split in SPLITS
        for shard, target in enumerate(["A dog wags its tail.", "Dogs wag tails."])
    },
    ("stanfordnlp/snli", "main"): {
        f"plain_text/train-0000{shard}-of-00002.parquet": as_parquet(
            premise="A dog herds sheep.", hypothesis=hypothesis, label=0
        )
        for shard, hypothesis in enumerate(["A dog works.", None])
    },
    ("nyu-mll/multi_nli", PUBLIC_SETS["mnli"].revision): {
        "data/train-00000-of-00001.parquet": as_parquet(
            promptID=1, premise="Taxes rose.", hypothesis="A dog works.", genre="slate", label=2
        )
    },
}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        path = unquote(urlsplit(self.path).path)
        self.server.asked.append(path)
        pages = {}
        for (repo, revision), files in self.server.repos.items():
            info = {"id": repo, "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
            pages[f"/api/datasets/{repo}/revision/{revision}"] = json.dumps(info).encode()
            pages |= {f"/datasets/{repo}/resolve/{COMMIT}/{name}": files[name] for name in files}
        body = pages.get(path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.repos, server.asked = {key: dict(files) for key, files in REPOS.items()}, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def download(hub, tmp_path):
    """Runs in a new process, because the hub's client reads its address on import."""
    kept = {
        k: v for k, v in os.environ.items() if not k.startswith("HF_") and "PROXY" not in k.upper()
    }
    ours = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "hf")}

    def run(*names, verb=("data", "download")):
        command = [sys.executable, "-m", "connote", *verb, *names]
        return subprocess.run(
            command, env=kept | ours, cwd=tmp_path, capture_output=True, text=True
        )

    return run


def test_every_set_is_written_in_connotes_shapes(download, hub, tmp_path):
    def rows(name):
        data = gzip.decompress((tmp_path / f"sets/{name}.jsonl.gz").read_bytes())
        return [json.loads(line) for line in data.splitlines()]

    done = download(*PUBLIC_SETS, "-o", "sets")
    assert done.returncode == 0, done.stderr
    assert rows("samsum/train") == [
        {"id": "1", "dialogue": "Ana: Soup?\nBen: Yes 🙂", "summaries": ["Ben wants soup."]}
    ]
    assert "removed: 1 empty, 2 repeated in validation or test" in done.stderr
    (talk,) = rows("dialogsum/test")
    assert (talk["id"], talk["summaries"]) == ("test_0", ["Take 1.", "Take 2.", "Take 3."])
    assert rows("tweetsumm/test")[0]["dialogue"] == "Customer: No signal\nAgent: Restart it"
    assert rows("atomic/test") == [
        {"head": head, "relation": "xNeed", "tails": ["to wake up"]}
        for head in ("PersonX rows", "PersonX knits")
    ]
    social = rows("social_iqa/train") + rows("social_iqa/validation")
    assert [(row["relation"], *row["tails"]) for row in social] == [
        ("xReact", "glad"),
        ("oReact", "glad"),
    ]
    (turn,) = rows("cicero/train")
    assert (turn["context"], turn["head"]) == (["A: You are wet ."], "B: I lost my umbrella .")
    assert (turn["relation"], turn["tails"]) == ("cause", ["The speaker left it on a bus."])
    assert rows("commongen/train") == [
        {
            "concepts": ["dog", "tail", "wag"],
            "references": ["A dog wags its tail.", "Dogs wag tails."],
        }
    ]
    assert rows("snli/train") == [{"text": "A dog herds sheep."}, {"text": "A dog works."}]
    for name, public in PUBLIC_SETS.items():
        folder = tmp_path / "sets" / name
        kinds = {"summaries": SummariesRow, "inferences": TailsRow, "concept": ConceptSetRow}
        for kind in (kind for word, kind in kinds.items() if word in public.holds):
            assert read_rows(folder / "train.jsonl.gz", kind)
        assert public.licence in done.stderr
        assert json.loads((folder / "source.json").read_text())["commit"] == COMMIT
    assert {path.name for path in (tmp_path / "sets").iterdir()} == set(PUBLIC_SETS)
    assert not any(path.endswith(".py") for path in hub.asked)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"test.csv": None}, "has no file test.csv"),
        ({"test.csv": b""}, "cannot download knkarthick/samsum"),
        ({"test.csv": as_csv("id text summary", "abc")}, 'no column "dialogue"'),
        ({"test.csv": as_csv(CHATS, ("", "Ana: Hi", "Hi"))}, "a row of an unknown shape"),
    ],
)
def test_a_copy_that_has_changed_is_refused_and_leaves_nothing(
    download, hub, tmp_path, files, cause
):
    changed = hub.repos["knkarthick/samsum", "main"] | files
    hub.repos["knkarthick/samsum", "main"] = {k: v for k, v in changed.items() if v is not None}
    done = download("samsum")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr
    assert not list((tmp_path / "data").iterdir())


def test_public_sets_become_a_corpus(download, hub, cli):
    done = download("snli", "mnli", verb=("corpus", "add"))
    assert done.returncode == 0 and "CC BY-SA 4.0" in done.stderr and "1 repeated" in done.stderr
    del hub.repos["stanfordnlp/snli", "main"]
    assert "cannot download" in download("snli", "--replace", verb=("corpus", "add")).stderr
    assert cli("corpus", "list").out.splitlines()[1].split() == ["snli", "3", "by", "default"]


def test_unknown_names_and_existing_folders_fetch_nothing(download, hub, tmp_path):
    (tmp_path / "data/samsum").mkdir(parents=True)
    (tmp_path / "data/samsum/train.jsonl.gz").write_text("mine")
    assert "unknown data set 'samson'" in download("atomic", "samson").stderr
    assert "left as it is" in download("samsum").stderr
    assert (tmp_path / "data/samsum/train.jsonl.gz").read_text() == "mine" and not hub.asked


def test_the_list_gives_each_licence(cli):
    _, *lines = cli("data", "list").out.splitlines()
    for line, (name, public) in zip(lines, PUBLIC_SETS.items(), strict=True):
        assert line.startswith(name) and line.endswith(public.licence)
