"""Corpora: their sources, their privacy, and the pools drawn from them."""

import gzip
import io
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import connote
from connote.concepts.corpus import Corpus, index_path
from connote.concepts.pair import Pair
from connote.concepts.pool import candidate_pool
from connote.concepts.retriever import Retriever
from connote.concepts.sources import Source, read_source
from connote.concepts.substitution import Substitution
from connote.runtime.engine import Encoder

EXPORTS = sorted(
    path
    for path in (Path(__file__).parent / "formats").glob("[!.]*")
    if "expected" not in path.name
)
CHAT = "Ana: Hi! Our dog chased the sheep.\nBen: Bad dog.\n"
DOG_SHEEP = Pair.of("dog", "sheep")


def corpus_of(*sentences):
    return [Corpus.of([Source(sentences)])]


def sentences_of(name):
    corpus = Corpus.open(name)
    return [corpus[row + 1] for row in range(len(corpus))]


@pytest.fixture
def write(tmp_path):
    def file(name, text):
        data = text.encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return file


@pytest.fixture
def contexts(script, cli, monkeypatch):
    """Runs `explain dog sheep` with the whole pool as the one expert's contexts."""
    script("generator", lambda _: ["Sentence: A dog herds sheep."])
    monkeypatch.setattr(Retriever, "retrieve", lambda _, pairs, pools, sets: [[p] for p in pools])
    return lambda *more: sorted(
        cli("explain", "dog", "sheep", "--json", *more).json["sentences"][0]["contexts"]
    )


@pytest.fixture
def meanings(tiny_models, monkeypatch):
    """Word vectors in which animals are alike, and unlike all else."""
    animals = {"dog": 0, "sheep": 0, "owl": 0, "wolf": 5, "goats": 10, "cat": 20}

    def embed(_, words):
        angles = np.radians([animals.get(word, 90) for word in words])
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)

    monkeypatch.setattr(Encoder, "embed", embed)


def test_the_pool_has_both_concepts_and_no_repeat(write):
    text = "Dogs herd sheep. A dog barks.\rdogs herd sheep\rThe sheep saw a dog.\nA dog OR a sheep*"
    corpus = Corpus.open(write("farm.txt", text))
    pool = candidate_pool([corpus], Pair.of('dog"', "sheep*"), ["the sheep saw a DOG"])
    assert sorted(pool) == ["A dog OR a sheep*", "Dogs herd sheep."]


def test_the_index_finds_inflected_phrases():
    corpora = corpus_of("Children ate ice creams.", "A child has cream on ice.", "Ice cream melts.")
    assert candidate_pool(corpora, Pair.of("child", "ice cream")) == ["Children ate ice creams."]


def test_offensive_text_needs_a_concept_that_asks_for_it():
    fine, crude = "A dog passes grapes to a sheep in Essex.", "The DOG shits on a sheep."
    corpora = corpus_of(fine, crude, "That fucking dog took a shit by the sheep.")
    assert candidate_pool(corpora, DOG_SHEEP) == [fine]
    assert candidate_pool(corpora, Pair.of("dog", "shit")) == [crude]


def test_corpora_are_added_listed_replaced_and_removed(cli, write, jsonl):
    farm = write("my farm.txt", "Dogs herd sheep.\nA dog barks.\n---\nA dog barks!\nSheep graze.")
    held_out = jsonl("test.jsonl", [{"concepts": ["a", "b"], "references": ["dogs herd sheep"]}])
    added = cli("corpus", "add", farm, "--without", held_out)
    assert "left out: 1 held out, 1 with no word, 1 repeated" in added.err
    assert cli("corpus", "list").out.splitlines()[1].split() == ["my-farm", "2", "by", "default"]
    assert "already" in cli("corpus", "add", farm).refusal
    assert "cannot name" in cli("corpus", "add", farm, "--name", "../x").refusal

    before = Corpus.open("my-farm")
    assert "no sentence" in cli("corpus", "add", write(farm.name, "..."), "--replace").refusal
    assert sentences_of("my-farm") == ["A dog barks.", "Sheep graze."]
    assert cli("corpus", "add", write(farm.name, "Cows moo."), "--replace").code == 0
    assert sentences_of("my-farm") == ["Cows moo."] and before[1] == "A dog barks."
    assert cli("corpus", "remove", "my-farm").code == 0
    assert "unknown corpus" in cli("explain", "dog", "sheep", "--corpus", "my-farm").refusal


def test_other_formats_and_damage(cli, write):
    cli("corpus", "add", write("farm.txt", "Dogs herd sheep."))
    with closing(sqlite3.connect(index_path("farm"))) as database:
        database.execute("PRAGMA user_version = 3")
        assert "has format 3" in cli("corpus", "list").refusal
    index_path("farm").write_bytes(b"not a database" * 99)
    assert "'farm' is damaged" in cli("corpus", "list").refusal


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.txt.gz", "Dogs bark. Cows moo.", []),
        ("a.jsonl.gz", '{"id": 1, "text": "Dogs bark."}\n{"text": "Cows moo."}', []),
        ("a.jsonl", '{"Sentences": ["Dogs bark.", "Cows moo."]}', []),
        ("a.jsonl", '{"author": "Ana", "line": "Dogs bark. Cows moo."}', ["--field", "line"]),
        ("a.csv", "id;Sentence\n1;Dogs bark.\n2;Cows moo.", []),
    ],
)
def test_text_and_rows_are_used_by_default(cli, write, name, text, options):
    assert cli("corpus", "add", write(name, text), *options).code == 0
    assert sentences_of("a") == ["Dogs bark.", "Cows moo."] and not Corpus.open("a").private


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"text": "Dogs bark."}\n{"text": 7}', 'line 2: "text" is missing, or is not text'),
        ('{"text": "Dogs bark."}\n{"text": ', "line 2: not valid JSON"),
        ('{"line": "Dogs bark."}', "--field KEY"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_added(cli, write, home, text, cause):
    assert cause in cli("corpus", "add", write("a.jsonl", text)).refusal
    assert not list(home.glob("corpora/*"))


def test_a_note_above_a_table_does_not_make_it_a_conversation(cli, write):
    path = write("a.csv", "Exported: today\nid,text\n1,Dogs bark.")
    assert 'no column "text"' in cli("corpus", "add", path).refusal


def test_a_title_is_noticed_once(cli, write):
    path = write("a.txt", "Farm talk\nspeaker,text\nAna,Dogs bark.")
    assert cli("corpus", "add", path).err.count("Farm talk") == 1


def test_a_stray_colon_does_not_make_prose_a_conversation(cli, write):
    assert not read_source(write("a.txt", "Warning: hot.\n" + "Dogs bark.\n" * 30)).private
    assert cli("corpus", "add", write("b.txt", "Dog: a pet.\nCow: no pet."), "--text").code == 0
    assert sentences_of("b") == ["Dog: a pet.", "Cow: no pet."] and not Corpus.open("b").private


@pytest.mark.parametrize("path", EXPORTS, ids=lambda path: path.name)
def test_every_conversation_format_is_private(path):
    assert read_source(path) == Source([turn.text for turn in connote.read(path).turns], True)


def test_long_piped_and_tabled_conversations_are_private(cli, write, jsonl, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CHAT.encode() * 2000)))
    turns = {"speaker": ["Ana", "Ben"], "text": ["Hi! Our dog chased the sheep.", "Bad dog."]}
    pq.write_table(pa.table(turns), tmp_path / "turns.parquet")
    rows = jsonl("rows.jsonl", [{"id": 1, "dialogue": CHAT}])
    for path in ("-", write("long.txt", CHAT * 2000), rows, tmp_path / "turns.parquet"):
        assert "private" in cli("corpus", "add", path, "--name", "a", "--replace").err
        assert sentences_of("a") == ["Hi!", "Our dog chased the sheep.", "Bad dog."]


def test_an_export_of_several_chats_is_never_taken_for_text(cli, write):
    path = write("a.csv", "chat_id,speaker,text\nhome,Ana,Dogs bark.\nwork,Ben,Cows moo.")
    assert "--chat" in cli("corpus", "add", path).refusal
    assert "private" in cli("corpus", "add", path, "--chat", "work").err
    assert sentences_of("a") == ["Cows moo."]


def test_private_corpora_apply_only_when_named(cli, write, contexts):
    cli("corpus", "add", write("chat.txt", CHAT))
    cli("corpus", "add", write("diary.txt", "My dog bit a sheep."), "--private")
    assert contexts() == [] and cli("corpus", "list").out.count("when named") == 2
    cli("corpus", "add", write("farm.txt", "Dogs herd sheep."))
    assert contexts() == ["Dogs herd sheep."]
    assert contexts("--corpus", "chat") == ["Our dog chased the sheep."]
    assert sys.platform == "win32" or index_path("chat").stat().st_mode & 0o077 == 0


def test_a_conversation_in_memory_is_a_corpus(contexts, home):
    (sentence,) = connote.explain("dog", "sheep", corpus=connote.read(CHAT), n=1).sentences
    assert sentence.contexts == ("Our dog chased the sheep.",)
    assert not (home / "corpora").exists()


def test_substitution_replaces_the_most_similar_word(meanings):
    corpora = corpus_of(
        "A dog meets an owl.", "The dog sees goats in a field.", "A wolf scares an owl.", "Rain."
    )
    pool, pair = ["A dog meets an owl."], Pair.of("dog", "owl")
    made_up = ["A dog scares an owl.", "The dog sees owls in a field."]
    assert Substitution().top_up(pool, corpora, pair) == made_up
    assert Substitution().top_up(pool * 8, corpora, pair) == made_up[:1]
    assert Substitution().top_up(pool * 9, corpora, pair) == []
    # Neither made from a reference, nor turned into one.
    references = ["a wolf scares an owl", "the dog sees owls in a field"]
    assert Substitution().top_up(pool, corpora, pair, references) == []
    donors = corpus_of("A cat bit my dog.", "Dogs on hay.")
    assert Substitution().top_up([], donors, pair) == ["An owl bit my dog.", "Dogs on owl."]


def test_made_up_contexts_are_marked(cli, write, contexts, meanings):
    cli("corpus", "add", write("farm.txt", "Dogs herd sheep.\nA wolf scares the sheep."))
    assert contexts() == ["Dogs herd sheep."]
    (sentence,) = cli("explain", "dog", "sheep", "--top-up", "--json").json["sentences"]
    assert sentence["made_up"] == ["A dog scares the sheep."]
    assert cli("explain", "dog", "sheep", "--top-up", "--contexts").out.splitlines() == [
        "A dog herds sheep.",
        "  - Dogs herd sheep.",
        "  - A dog scares the sheep. (made up)",
    ]
