import math
import random

import numpy as np
import pytest
import torch
import transformers
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.rouge.rouge import Rouge

from connote.metrics.bertscore import bertscore
from connote.metrics.dimongen import dimongen_measures
from connote.metrics.intervals import Measure, estimate, mean_of
from connote.runtime.engine import Encoder


def values(report):
    return {name: score["system"]["value"] for name, score in report["scores"].items()}


def coco(scorer, items):
    references = dict(enumerate(gold for _, gold in items))
    score = scorer.compute_score(references, dict(enumerate([text] for text, _ in items)))[0]
    return 100 * (score[3] if isinstance(score, list) else score)


def test_dimongen_measures_match_the_coco_scorers():
    draw = random.Random(0)

    def sentences(count):
        return [
            " ".join(draw.choices("a A dog runs.".split(), k=draw.randint(2, 12)))
            for _ in range(count)
        ]

    candidates, references = [sentences(3) for _ in range(40)], [sentences(4) for _ in range(40)]
    measures = dimongen_measures([("dog", "run")] * 40, candidates, references)
    best = [
        (max(texts, key=lambda text: coco(Bleu(4), [(text, gold)])), gold)
        for texts, gold in zip(candidates, references, strict=True)
    ]
    rivals = [(texts[at], texts[:at] + texts[at + 1 :]) for texts in candidates for at in range(3)]
    expected = {
        "BLEU-4": coco(Bleu(4), best),
        "ROUGE-L": coco(Rouge(), best),
        "self-BLEU-4": coco(Bleu(4), rivals),
        "self-ROUGE-L": coco(Rouge(), rivals),
    }
    assert {name: measures[name].of(np.ones(40)) for name in expected} == pytest.approx(expected)


def test_dimongen_counts_by_hand(cli, jsonl):
    sentences = ["a cat can catch it", {"text": "a cat can catch"}, "Dog"]
    predictions = jsonl("p.jsonl", [{"concepts": ["dog", "cat"], "sentences": sentences}])
    references = jsonl("r.jsonl", [{"concepts": ["cat", "dog"], "references": ["a cat can catch"]}])
    found = values(
        cli("evaluate", "explanations", predictions, "--references", references, "--json").json
    )
    assert found["BLEU-4"] == pytest.approx(100)
    assert found["Success rate"] == pytest.approx(100 * 2 / 6)
    assert found["Distinct-4"] == pytest.approx(100 * 2 / 3)
    assert found["Entropy-4"] == pytest.approx(-(2 / 3 * math.log(2 / 3) + 1 / 3 * math.log(1 / 3)))


def test_summary_rouge_by_hand(cli, jsonl):
    references = [
        {"id": 1, "summaries": ["Ben sings. Ana runs.", "none"]},
        {"id": 2, "summary": "x"},
    ]
    predictions = [{"id": "2", "error": "empty"}, {"id": 1, "summary": "Ana running. Ben sings."}]
    outcome = cli(
        "evaluate",
        "summaries",
        jsonl("p.jsonl", predictions),
        "--references",
        jsonl("r.jsonl", references),
        "--json",
    )
    # One of two references matches, in one of two rows.
    whole = {"ROUGE-1": 100, "ROUGE-2": 200 / 3, "ROUGE-L": 50, "ROUGE-Lsum": 100}
    assert values(outcome.json) == pytest.approx({name: whole[name] / 4 for name in whole})
    assert "1 failed rows" in outcome.err


def test_inferences_take_the_first_tail_and_the_best_reference(cli, jsonl):
    def rows(*pairs):
        return [{"head": "h", "relation": relation, "tails": tails} for relation, tails in pairs]

    gold = rows(("xWant", ["to eat", "to sleep"]), ("xNeed", ["none"]), ("Causes", ["rain"]))
    given = rows(("want", ["none", "to sleep well", "to eat"]), ("xNeed", ["a"]), ("Causes", ["a"]))
    report = cli(
        "evaluate",
        "inferences",
        jsonl("p.jsonl", given),
        "--references",
        jsonl("r.jsonl", gold),
        "--json",
    ).json
    assert (report["rows"], values(report)) == (1, {"ROUGE-L": pytest.approx(80)})


@pytest.mark.parametrize(
    ("predictions", "cause"),
    [
        ([{"id": 3, "summary": "a"}], "is not in"),
        ([{"id": 1, "summary": "a"}] * 2, "more often"),
        ([{"id": 1, "text": "a"}], 'no "summary"'),
        ([{"summary": "a"}], 'needs an "id"'),
        ([{"id": 1, "summary": "a", "format": 2}], "format"),
    ],
)
def test_rows_that_do_not_match_are_refused(cli, jsonl, predictions, cause):
    references = jsonl("r.jsonl", [{"id": 1, "summary": "a"}, {"id": 2, "summary": "b"}])
    assert (
        cause
        in cli(
            "evaluate", "summaries", jsonl("p.jsonl", predictions), "--references", references
        ).refusal
    )


def test_bertscore_matches_its_definition_on_transformers(tiny):
    encoder, reference = (
        Encoder(tiny("bert"), "embedding"),
        transformers.AutoModel.from_pretrained(tiny("bert")),
    )

    def vectors(text):
        ids = encoder.vocabulary.frame(encoder.vocabulary.encode(text))
        return reference(torch.tensor([ids])).last_hidden_state[0].detach()

    def mean_best(ours, theirs):
        return np.mean(
            [max(float(torch.cosine_similarity(a, b, 0)) for b in theirs) for a in ours[1:-1]]
        )

    one, other = vectors("Ana lost the keys"), vectors("The dog herds sheep tonight")
    precision, recall = mean_best(one, other), mean_best(other, one)
    score = bertscore(["Ana lost the keys", ""], [["The dog herds sheep tonight"], ["a"]], encoder)
    assert score.of(np.array([1, 0])) == pytest.approx(
        200 * precision * recall / (precision + recall), abs=0.3
    )
    assert score.of(np.array([0, 1])) == 0


@pytest.mark.parametrize("pooled", [False, True])
def test_intervals_agree_with_the_normal_formula(pooled):
    rows = np.random.default_rng(1).random(400)
    found = estimate(Measure(mean_of(rows).of, pooled), None, 400, seed=0).system
    assert found.high - found.low == pytest.approx(2 * 1.96 * 100 * rows.std() / 20, rel=0.1)


def test_pairing_finds_a_small_steady_gain_and_is_seeded():
    rows = np.random.default_rng(1).random(100)
    score = estimate(mean_of(rows + 0.01), mean_of(rows), 100, seed=0)
    assert score.system.low < score.other.high
    assert score.difference.low == pytest.approx(1) and score.p_value < 0.01
    assert estimate(mean_of(rows), mean_of(rows), 100, seed=0).p_value == 1
    assert score == estimate(mean_of(rows + 0.01), mean_of(rows), 100, seed=0)
    assert score != estimate(mean_of(rows + 0.01), mean_of(rows), 100, seed=1)
