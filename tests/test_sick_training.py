import gzip
import json
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from test_convert import assert_same_scores
from training_rows import DIALOGUE, ROWS
from transformers import AutoModelForSeq2SeqLM

import connote
from connote.datasets.rows import SummariesRow, read_rows
from connote.runtime import cache
from connote.runtime.catalogue import find
from connote.training import train as training
from connote.training.job import Job
from connote.training.recipe import read_recipe
from connote.training.summary import Dialogue, SummaryObjective
from connote.training.train import run_job, train

ROOT = Path(__file__).parent.parent
BATCH = [
    Dialogue([7, 8, 9, 10, 2], [[11, 12, 2]], [[13, 14, 15, 2]]),
    Dialogue([16, 17, 2], [[18, 2], [19, 20, 21, 2]], [[22, 2], [23, 2]]),
]


@pytest.fixture(params=[("flan-t5", True), ("bart", True), ("bart", False)], ids=str)
def objective(request, recipe, tmp_path):
    def build(weight):
        kind, lora = request.param
        read = read_recipe(recipe("summary", kind, lora=lora, method=f"summary_weight = {weight}"))
        built = SummaryObjective(Job(read, tmp_path, tmp_path, tmp_path), read.method).eval()
        torch.manual_seed(0)
        for name, parameter in built.named_parameters():
            if "lora_" in name:  # B starts at 0, which would stop the gradient to A
                parameter.data.normal_(std=0.1)
        return built

    return build


def reached(objective, loss):
    """The parts of the model that a loss gives a gradient to."""
    objective.zero_grad()
    loss.backward()
    return {
        f"{name.split('.')[0]} {part}"
        for name, parameter in objective.named_parameters()
        for part in ("encoder", "decoder")
        if f".{part}." in name and parameter.grad is not None and parameter.grad.any()
    }


def test_each_loss_reaches_the_encoder_and_its_own_decoder_only(objective):
    sick = objective(0.66)
    assert reached(sick, sick.losses(BATCH)[1]) == {"model encoder", "commonsense_model decoder"}
    assert reached(sick, sick.losses(BATCH)[0]) == {"model encoder", "model decoder"}


def test_the_losses_are_mixed_as_in_the_paper(objective):
    sick = objective(0.66)
    summary, commonsense = (loss.item() for loss in sick.losses(BATCH))
    assert summary != pytest.approx(commonsense)
    assert sick(BATCH).item() == pytest.approx(0.66 * summary + 0.34 * commonsense)


def test_lambda_1_is_sick(objective):
    sick, plus = objective(1), objective(0.66)
    plus.method = sick.method
    assert sick.commonsense_model is None and plus.commonsense_model is not None
    sources = [one.source for one in BATCH for _ in one.summaries]
    labels = sick.padded([target for one in BATCH for target in one.summaries], -100)

    def outcome(model, loss):
        model.zero_grad()
        loss.backward()
        return loss.item(), [one.grad.clone() for one in model.parameters() if one.requires_grad]

    expected = outcome(sick.model, sick.model(**sick.encoder_inputs(sources), labels=labels).loss)
    for built in (sick, plus):
        torch.testing.assert_close(outcome(built.model, built(BATCH)), expected)


@pytest.mark.parametrize("kind", ["flan-t5", "t5"])
def test_the_export_is_the_first_decoder_smoothed_at_no_cost(
    recipe, tiny_models, tmp_path, monkeypatch, kind
):
    loops, export, folder = [], training.export, tmp_path / "model"
    monkeypatch.setattr(training, "export", lambda loop: (loops.append(loop), export(loop)))
    train(recipe("summary", kind, "steps = 90\ndropout = false"), folder)
    tensors, objective = load_file(folder / "adapter.safetensors"), loops[0].objective
    assert not any("commonsense" in name for name in tensors)
    assert sum(name.endswith("_scale") and tensors[name].std() > 0 for name in tensors) > 30
    exact = cache.prepare(replace(find(folder, "summary"), precision="float32"))
    # The adapter is stored in float16.
    assert_same_scores(exact, objective.model, objective.vocabulary, tolerance=0.05)
    if kind == "flan-t5":
        assert connote.summarize(DIALOGUE, model=folder).summary == "Ben will help Ana."


def test_a_student_learns_to_speak_and_to_stay_silent(recipe, tiny_models, tmp_path):
    train(recipe("student", "bart", "steps = 150\ndropout = false", False), tmp_path / "student")
    result = connote.summarize(DIALOGUE, knowledge_model=tmp_path / "student")
    assert [(one.turn, one.text) for one in result.commonsense] == [
        (0, "Ana may need to find a dog.")
    ]


def test_commonsense_is_added_to_a_table_and_trained_on(cli, script, recipe, tmp_path):
    script("student", lambda asked: ["none" if "spare" in asked else "may need a dog"])
    script("knowledge", lambda asked: ["to sleep" if "intend" in asked else "none"])
    path, table = recipe("summary", "bart", "steps = 1"), tmp_path / "own.csv"
    table.write_text(f'Dialogue;Summary;Team\n"{DIALOGUE}";Ben will help Ana.;7\n')
    assert cli("data", "commonsense", table, "-o", tmp_path / "more.csv").code == 0
    (row,) = read_rows(tmp_path / "more.csv", SummariesRow)
    assert [vars(one) for one in row.inferences] == [
        {"turn": 0, "relation": "xNeed", "text": "a dog"}
    ]
    assert row.target_commonsense == ["Ben may intend to sleep."]
    assert "team" in (tmp_path / "more.csv").read_text()

    for task in ("student", "knowledge"):
        script(task, lambda _: pytest.fail("the rows' own commonsense must be used"))
    path.write_text(path.read_text().replace("summary.jsonl", "more.csv"))
    assert cli("train", path, "-o", tmp_path / "model").code == 0


def test_training_goes_on_from_an_adapter(cli, recipe, tmp_path):
    path = recipe("knowledge", "bart", "steps = 5")
    train(path, tmp_path / "first")
    more = 'start_from = "./first"\n' + path.read_text()
    path.write_text("start_scale = 0.5\n" + more.replace("1e-2", "1e-12"))
    train(path, tmp_path / "second")
    first, second = (load_file(tmp_path / n / "adapter.safetensors") for n in ("first", "second"))
    halved = {name: one / 2 if name.endswith("B") else one for name, one in first.items()}
    torch.testing.assert_close(halved, second)
    assert all(tensor.any() for tensor in first.values())
    path.write_text(more.replace("rank = 8", "rank = 4"))
    assert "the rank" in cli("train", path, "-o", tmp_path / "third").refusal


@pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("recipes/paper/sick*")))
def test_the_papers_recipes_run(tiny, tiny_models, tmp_path, jsonl, name):
    paper = read_recipe(ROOT / "recipes/paper" / name)
    for file in (*paper.data.train, *paper.data.validation):
        (tmp_path / file.path).parent.mkdir(exist_ok=True)
        with gzip.open(tmp_path / file.path, "wt") as rows:
            json.dump(ROWS["summary"][0], rows)
    few = paper.run.model_copy(update={"steps": 2})
    small = paper.model_copy(update={"base": str(tiny("bart")), "run": few})
    run_job(Job(small, tmp_path, tmp_path, tmp_path / "model"))
    assert connote.summarize(DIALOGUE, model=tmp_path / "model").chapters
    assert (tmp_path / "model/training/train-targets.jsonl").exists() is ("plus" in name)


def test_the_comparisons_run_and_resume(tiny, tiny_models, tmp_path, jsonl, monkeypatch, capsys):
    for split in ("train", "validation"):
        jsonl(f"{split}.jsonl", ROWS["summary"] * 2)
    recipe = (ROOT / "benchmarks/sick/recipe.toml").read_text()
    recipe = recipe.replace("facebook/bart-base", str(tiny("bart"))).replace(".gz", "")
    (tmp_path / "recipe.toml").write_text(recipe.replace("steps = 160", "steps = 2"))
    arguments = [tmp_path, tmp_path / "out", "--recipe", tmp_path / "recipe.toml"]
    monkeypatch.setattr(sys, "argv", ["sick", *map(str, arguments)])
    tables = []
    for _ in range(2):
        runpy.run_path(str(ROOT / "benchmarks/sick"), run_name="__main__")
        tables.append(capsys.readouterr().out)
    assert tables[0] == tables[1] and tables[0].count("\n") == 15
    assert {path.name for path in tmp_path.glob("out/*.png")} == {
        "attention.png",
        "training-size.png",
    }


def test_an_anchored_dialogue_learns_what_the_base_says_without_commonsense(recipe, tiny, tmp_path):
    method = 'summary_weight = 1\nanchored = ["summary.jsonl"]'
    path = recipe("summary", "flan-t5", method=method)
    guess = {"inferences": [{"turn": 0, "relation": "xNeed", "text": "a dog"}]}
    (tmp_path / "summary.jsonl").write_text(json.dumps(ROWS["summary"][0] | guess))
    read = read_recipe(path)
    job = Job(read, tmp_path, tmp_path, tmp_path / "model")
    job.claim_output()
    sick = SummaryObjective(job, read.method.model_copy(update={"commonsense_share": 1})).eval()
    for parameter in sick.parameters():
        if parameter.requires_grad:
            parameter.data.normal_(std=0.1)
    (one,) = sick.examples("train", read.data.train)
    assert len(one.anchor) < len(one.source)

    base, labels = (
        AutoModelForSeq2SeqLM.from_pretrained(tiny("flan-t5")),
        torch.tensor(one.summaries),
    )
    wanted = base(torch.tensor([one.anchor]), labels=labels).logits.softmax(-1)
    given = sick.model(torch.tensor([one.source]), labels=labels)
    soft = -(wanted * given.logits.log_softmax(-1)).sum(-1).mean()
    mixed = sick([one, replace(one, anchor=None)])
    assert mixed.item() == pytest.approx((soft + given.loss).item() / 2, rel=1e-4)
    assert reached(sick, mixed) == {"model encoder", "model decoder"}
    with pytest.raises(connote.InputError, match="paths of data"):
        SummaryObjective(job, read.method.model_copy(update={"anchored": ["other.jsonl"]}))
