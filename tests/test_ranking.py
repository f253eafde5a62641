import pytest
import torch

from connote.training.job import Job
from connote.training.ranking import graded, ranking_loss, swap_loss, with_speakers_swapped
from connote.training.recipe import read_recipe
from connote.training.summary import SummaryObjective


def test_candidates_are_graded_by_mean_rouge():
    texts = ["red cat", "dog", "red cat sat down", "cow", "red"]
    # "red cat": R-1 and R-L are 2/3, and R-2 is 1/2. "red": 2/5, 2/5 and 0.
    assert graded(texts, ["red cat sat down"]) == pytest.approx(
        {"red cat sat down": 1, "red": 0.8 / 3, "cow": 0}
    )
    assert graded(["red cat"] * 2, ["red cat sat down"]) == pytest.approx({"red cat": 11 / 18})


@pytest.mark.parametrize(
    ("summary", "swapped"),
    [
        ("Ana will call Cem about Ana's Anatomy.", "Cem will call Ana about Cem's Anatomy."),
        ("Ben is late.", "Ana is late."),
        ("Ben and Ana will meet.", None),
        ("They will meet.", None),
    ],
)
def test_speakers_are_swapped_only_where_that_is_false(summary, swapped):
    assert with_speakers_swapped(summary, ["Ana", "Ben", "Ana", "Cem"]) == swapped
    assert with_speakers_swapped(summary, ["Ana"]) is None


def test_the_losses_by_hand():
    # The scores are -0.5, -0.4 and -0.9: only the first pair falls short, by 0.2 + 0.1.
    loss = ranking_loss(torch.tensor([5.0, 4, 9]), [10] * 3, [0.6, 0.4, 0.3])
    assert loss.item() == pytest.approx(0.3)
    loss = ranking_loss(torch.tensor([30.0, 0]), [30, 10], [0.5, 0.4])
    assert loss.item() == pytest.approx(0.1 + 1.5 / 1.5**2.2)
    assert ranking_loss(torch.tensor([9.0, 1]), [10] * 2, [0.4, 0.4]) == 0
    assert swap_loss(torch.tensor(3.0), torch.tensor(4.0), 8) == 0.5
    assert swap_loss(torch.tensor(3.0), torch.tensor(9.0), 8) == 0


def test_rivals_add_to_the_loss_of_training_only(recipe, script, tmp_path):
    script("summary", lambda _: ["Keys.", "Ben will help."])
    method = "summary_weight = 1\ncommonsense_share = 0\nranking_weight = 2"
    read = read_recipe(recipe("summary", "bart", method=method))
    job = Job(read, tmp_path, tmp_path, tmp_path / "model")
    job.claim_output()
    objective = SummaryObjective(job, read.method).eval()
    (ranked,), (plain,) = (objective.examples(split, read.data.train) for split in ("train", "v"))
    rivals = ranked.candidates + ranked.swapped
    texts = [objective.vocabulary.decode(ids) for ids in rivals]
    assert texts == ["Ben will help.", "Keys.", "Ana will help Ben."]
    inputs = objective.encoder_inputs([plain.source] * 4)
    true, *own, swapped = objective.target_losses(plain.summaries + rivals, **inputs)
    extra = ranking_loss(torch.stack(own), [*map(len, ranked.candidates)], ranked.grades)
    extra += swap_loss(true, swapped, len(plain.summaries[0]))
    assert extra > 0
    assert objective([ranked]).item() == pytest.approx((objective([plain]) + 2 * extra).item())
