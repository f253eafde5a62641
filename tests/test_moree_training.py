"""Leaks, the paper's recipes and the comparisons, on tiny models and model-written rows."""

import gzip
import json
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from training_rows import SENTENCES

import connote
from connote.datasets.rows import PreparedRow, read_rows
from connote.runtime.engine import Seq2Seq
from connote.training.job import Job
from connote.training.pools import Pools
from connote.training.recipe import read_recipe
from connote.training.train import run_job, train

ROOT = Path(__file__).parent.parent
BENCHMARK = ROOT / "benchmarks/dimongen"
SPLITS = {
    "train": (["dog", "sheep"], SENTENCES),
    "validation": (["cat", "dog"], ["A cat and a dog do n't like sheep ."]),
    "test": (["cat", "sheep"], ["A cat saw a sheep and a dog. The sheep ran from the dog."]),
}
LEAKS = [
    "THE DOG HERDS THE SHEEP",
    "A cat and a dog don't like sheep.",
    "A cat saw a sheep and a dog.",
    "The sheep ran from the dog!",
    "We see that the sheep ran from the dog, and hid.",
]
CORPUS = ["Dogs guard sheep.", "A wolf scares the sheep.", "My dog likes a cat."]


def write_split(data, split, concepts, references):
    row = json.dumps({"concepts": concepts, "references": references})
    (data / f"dimongen/{split}.jsonl.gz").write_bytes(gzip.compress(row.encode()))


@pytest.fixture
def data(tmp_path, tiny_models):
    data = tmp_path / "data"
    for name in ("dimongen", "corpus", "conceptnet"):
        (data / name).mkdir(parents=True)
    for split, row in SPLITS.items():
        write_split(data, split, *row)
    (data / "corpus/farm.txt").write_text("\n".join([*LEAKS, *CORPUS]))
    edges = b"CapableOf\tdog\therd\nIsA\tdog\tpet\nIsA\tcat\tpet\n"
    (data / "conceptnet/edges.tsv.gz").write_bytes(gzip.compress(edges))
    return data


@pytest.fixture
def benchmark(data, tiny, tmp_path, monkeypatch, capsys):
    recipe = (BENCHMARK / "recipe.toml").read_text()
    for real, small in {
        "facebook/bart-base": tiny("bart"),
        "sentence-transformers/all-MiniLM-L6-v2": tiny("bert"),
        "steps = 450": "steps = 1",
        "steps = 200": "steps = 1",
    }.items():
        recipe = recipe.replace(real, str(small))

    def run(change=("", "")):
        (tmp_path / "recipe.toml").write_text(recipe.replace(*change))
        arguments = [data, tmp_path / "out", "--recipe", tmp_path / "recipe.toml", "--workers", 1]
        monkeypatch.setattr(sys, "argv", ["dimongen", *map(str, arguments)])
        try:
            runpy.run_path(str(BENCHMARK), run_name="__main__")
        except SystemExit:
            return capsys.readouterr().err
        return capsys.readouterr().out

    return run


def test_no_reference_reaches_a_pool(data, tmp_path):
    pools = Pools(Job(read_recipe(ROOT / "recipes/generator.toml"), ROOT, data, tmp_path), False)
    own = PreparedRow(concepts=("dog", "sheep"), references=SENTENCES)
    assert pools.of(own) == ["Dogs guard sheep."]
    # Another pair may draw on a train reference, but never on a held-out one.
    other = PreparedRow(concepts=("sheep", "dog"), references=["Sheep fear dogs."])
    assert sorted(pools.of(other)) == ["Dogs guard sheep.", LEAKS[0]]


@pytest.mark.parametrize(
    "name", ["generator", "retriever", "paper/moree-generator", "paper/moree-retriever"]
)
def test_reported_recipes_see_only_the_train_split(name):
    recipe = read_recipe(ROOT / f"recipes/{name}.toml")
    assert [file.path for file in recipe.data.train] == ["dimongen/train.jsonl.gz"]
    assert [file.path for file in recipe.data.validation] == ["dimongen/validation.jsonl.gz"]
    assert (recipe.data.held_out, recipe.data.corpus) == (["dimongen/test.jsonl.gz"], ["corpus"])
    assert "flan" not in recipe.base


def test_the_papers_recipes_run(data, tiny):
    for stage, kind in (("retriever", "roberta"), ("generator", "bart")):
        paper = read_recipe(ROOT / f"recipes/paper/moree-{stage}.toml")
        few = paper.run.model_copy(update={"steps": 2})
        small = paper.model_copy(update={"base": str(tiny(kind)), "run": few})
        run_job(Job(small, data, data, data / "runs/moree" / stage))
    result = connote.explain(
        "wolf",
        "dog",
        model=data / "runs/moree/generator",
        retriever=data / "runs/moree/retriever",
        corpus=data / "corpus/farm.txt",
        decoding="plain",
    )
    # A model that was trained with made-up contexts gets them unasked.
    assert [one.expert for one in result.sentences] == [0, 1, 2]
    assert all(one.made_up and one.made_up == one.contexts for one in result.sentences)


def test_the_comparisons_run_and_resume(benchmark, tmp_path, monkeypatch):
    def contexts(model):
        (row,) = read_rows(tmp_path / f"out/generators/{model}/train.jsonl", PreparedRow)
        return row.contexts

    tables = benchmark()
    names = [line.split(" | ")[0][2:] for line in tables.splitlines() if " [" in line]
    assert names[:6] == ["Top-k", "Top-p", "Typical", "MoE", "MoKGE", "MoREE"]
    assert len(names) == 12 and names[-1] == "MoREE + set selection"
    assert "| generator moree | 1 | " in tables and "1 / 1 / 1" in tables
    assert contexts("moe") == [[], [], []] and contexts("one-expert") == [[]]
    assert [sorted(one[0].split()) for one in contexts("mokge")] == [["herd", "pet"]] * 3
    retrieved = {text for one in contexts("moree") for text in one}
    assert len(retrieved) == 3 and retrieved & {*CORPUS, *LEAKS} == {"Dogs guard sheep."}
    assert not list((tmp_path / "out").glob("test"))

    monkeypatch.setattr(Seq2Seq, "generate", lambda *_: pytest.fail("decoded again"))
    monkeypatch.setattr("connote.training.train.Loop", lambda *_: pytest.fail("trained again"))
    assert benchmark() == tables
    assert "another recipe" in benchmark(("alpha = 10", "alpha = 1"))


def test_the_comparisons_refuse_leaks(benchmark, data, tiny):
    assert "trained on CommonGen" in benchmark((str(tiny("bart")), "google/flan-t5-base"))
    write_split(data, "train", ["dog", "sheep"], [LEAKS[1]])
    assert "hold 1 validation or test references" in benchmark()


def test_mokge_learns_which_neighbours_references_use(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARK)
    from mokge import choose_concepts

    words = ["wool", *(f"x{letter}" for letter in "abcdefghijklmn")]
    graph = {"sheep": set(words)} | {word: {"sheep"} for word in words}
    rows = [PreparedRow(concepts=("sheep", "dog"), references=["A sheep has xk."])] * 64
    asked = [
        PreparedRow(concepts=pair, references=["wool"]) for pair in [("cat", "sheep"), ("a", "b")]
    ]
    found, none = choose_concepts(rows, asked, graph, lambda w: np.eye(len(w), dtype="f4"), 0)
    assert (found[0], len(found), none) == ("xk", 10, [])


@pytest.mark.parametrize("share", [0, 1])
def test_a_rows_own_contexts_are_used_or_dropped(recipe, jsonl, tmp_path, share):
    path = recipe("generator", "bart", "steps = 1", method=f"experts = 2\ncontext_share = {share}")
    row = {"concepts": ["dog", "sheep"], "references": SENTENCES, "contexts": [["a"], ["b"]]}
    jsonl("generator.jsonl", [row])
    train(path, tmp_path / "model")
    used = json.loads((tmp_path / "model/training/train-contexts.jsonl").read_text())
    assert used == (row["contexts"] if share else [[], []])
