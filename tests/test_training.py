import json
import math
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from training_rows import SENTENCES

import connote
from connote.runtime.catalogue import SHIPPED
from connote.training.generator import match
from connote.training.loop import Loop
from connote.training.recipe import Recipe, read_recipe
from connote.training.retriever import hard_em, jensen_shannon
from connote.training.train import train


@pytest.mark.parametrize("lora", [True, False])
def test_train_export_load_generate(cli, recipe, tmp_path, lora):
    folder = tmp_path / "model"
    path = recipe("knowledge", "bart", "steps = 150\ndropout = false", lora)
    assert cli("train", path, "-o", folder).code == 0
    found = cli(
        "infer", "PersonX lost the keys", "--relation", "want", "--model", folder, "--json"
    ).json
    assert found["inferences"][0]["text"] == "to find the keys"
    assert json.loads((folder / "manifest.json").read_text())["adapter"] is lora
    assert "Model-written data." in (folder / "README.md").read_text()
    assert "not a summary model" in cli("summarize", "-", "--model", folder).refusal


def test_both_stages_of_moree(recipe, tmp_path):
    retriever, generator = tmp_path / "experts/retriever", tmp_path / "experts/generator"
    train(recipe("retriever", "bert"), retriever)
    method = 'retriever = "experts/retriever"\ncontext_share = 1'
    train(recipe("generator", "bart", "steps = 200\ndropout = false", False, method), generator)
    result = connote.explain(
        "dog",
        "sheep",
        model=generator,
        retriever=retriever,
        corpus=tmp_path / "corpus.txt",
        style="any",
    )
    assert sorted(sentence.text for sentence in result.sentences) == sorted(SENTENCES)
    assert len({context for sentence in result.sentences for context in sentence.contexts}) == 9
    for folder in (retriever, generator):
        log = (folder / "training/log.jsonl").read_text()
        assert all(f'"expert_{expert}"' in log for expert in range(3))


def test_a_resumed_run_is_exact(recipe, tmp_path, monkeypatch):
    path, step = recipe("knowledge", "bart", "steps = 9\nvalidate_every = 4"), Loop._step
    train(path, tmp_path / "whole")

    def dying_step(loop, batches):
        if loop.progress.step == 7:
            raise KeyboardInterrupt
        return step(loop, batches)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Loop, "_step", dying_step)
        train(path, tmp_path / "resumed")
    train(path, tmp_path / "resumed")
    whole, resumed = (
        load_file(tmp_path / run / "adapter.safetensors") for run in ("whole", "resumed")
    )
    assert whole.keys() == resumed.keys() and all(whole[key].equal(resumed[key]) for key in whole)
    log = (tmp_path / "resumed/training/log.jsonl").read_text().splitlines()
    assert [json.loads(line)["step"] for line in log] == [2, 4, 6, 8, 9]


def test_a_time_budget_ends_a_run(recipe, tmp_path):
    train(recipe("knowledge", "bart", "minutes = 1e-9"), tmp_path / "model")
    assert json.loads((tmp_path / "model/manifest.json").read_text())["training"]["steps"] == 1


def test_bad_recipes_and_outputs(cli, recipe, tmp_path):
    def refusal(run, output="model"):
        return cli("train", recipe("knowledge", "bart", run), "-o", tmp_path / output).refusal

    assert '"run.epochs" is not a known key' in refusal("steps = 1\nepochs = 2")
    assert "steps, minutes or both" in refusal("")
    assert "not empty" in refusal("steps = 1", output=".")
    train(recipe("knowledge", "bart", "steps = 1"), tmp_path / "model")
    assert "another recipe" in refusal("steps = 2")


def test_shipped_adapters_were_made_by_the_recipes():
    root = Path(__file__).parent.parent
    manifests = sorted(root.glob("src/connote/weights/*/manifest.json"))
    adapters = sorted(name for name, shipped in SHIPPED.items() if not shipped.stock)
    assert [path.parent.name for path in manifests] == adapters
    for path in manifests:
        recipe = read_recipe(root / f"recipes/{path.parent.name}.toml")
        assert Recipe.model_validate(json.loads(path.read_text())["training"]["recipe"]) == recipe


def test_hard_em_by_hand():
    positive = torch.tensor([[0.9, 0.5], [0.6, 0.5], [0.2, 0.6]])
    log_probabilities = torch.stack([1 - positive, positive], dim=-1).log()
    loss, winners = hard_em(log_probabilities, torch.tensor([1, 1, 0]))
    assert winners.tolist() == [0, 1]
    assert float(loss) == pytest.approx(-(math.log(0.9 * 0.5) + math.log(0.8 * 0.4) / 2) / 3)


def test_jensen_shannon_by_hand():
    opposed = torch.tensor([[[0.75, 0.25], [0.25, 0.75]]]).log()
    assert float(jensen_shannon(opposed)) == pytest.approx(
        0.75 * math.log(1.5) + 0.25 * math.log(0.5)
    )


@pytest.mark.parametrize(
    ("matching", "pairs"),
    [
        ("one-to-one", [(0, 1), (1, 0)]),
        ("by-expert", [(0, 0), (0, 1), (1, 2)]),
        ("by-reference", [(0, 0), (1, 0)]),
    ],
)
def test_matching_by_hand(matching, pairs):
    assert match([[1, 2, 9], [1.5, 5, 8]], matching) == pairs
