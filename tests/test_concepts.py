from dataclasses import replace

import numpy as np
import pytest

import connote
from connote.concepts.pair import Pair
from connote.concepts.retriever import draft
from connote.concepts.selection import Candidate, select, select_relations
from connote.concepts.style import is_whole_sentence
from connote.runtime.catalogue import find
from connote.runtime.engine import Seq2Seq


@pytest.mark.parametrize(
    ("first", "second", "sentence", "used"),
    [
        ("child", "ride", "Two Children rode home.", True),
        ("cat", "ball", "He can catch the ball.", False),
        ("pick up", "ice cream", "She picks up two ice creams.", True),
        ("paint", "paint", "She paints it with paint.", True),
        ("ice", "ice cream", "I like ice cream.", False),
    ],
)
def test_concepts_are_matched_by_word_forms(first, second, sentence, used):
    assert Pair.of(first, second).is_in(sentence) is used


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("A dog runs on the beach.", True),
        ("Two men are painting a fence.", True),
        ("a dog running on the beach.", False),
        ("site of the agency.", False),
    ],
)
def test_sentences_are_told_from_captions(text, whole):
    assert is_whole_sentence(text) is whole


def test_experts_take_turns_at_their_best_sentence():
    scores = np.array([[9, 9], [1, 8], [7, 1], [0, 0]], dtype=np.float32)
    assert draft("abcd", scores, 2) == [["a", "c"], ["b", "d"]]


def test_selection_passes_over_a_near_copy():
    texts = [
        "A dog chases a sheep.",
        "A dog chases a sheep today.",
        "The sheep sleeps near my dog.",
    ]
    candidates = [Candidate(text, 0, -1 - rank / 10) for rank, text in enumerate(texts)]
    assert [one.text for one in select(candidates, 2, True)] == [texts[0], texts[2]]


@pytest.mark.parametrize(
    "flawed", ["A dog runs. .", 'A dog says "hi.', "A dog runs to", "A dog and a dog run."]
)
def test_selection_passes_over_a_flawed_sentence(flawed):
    candidates = [Candidate(flawed, 0, -1), Candidate("A cat sleeps.", 0, -1.3)]
    assert select(candidates, 1, True) == candidates[1:]


def test_only_sentences_with_both_concepts_are_given(script, cli):
    script(
        "generator", lambda _: ["Sentence: A cat sleeps.", "Sentence: zoe walks to the iphone shop"]
    )
    outcome = cli("explain", "Zoë", "iPhone", "--json")
    assert outcome.json == {
        "sentences": [
            {"text": "Zoë walks to the iPhone shop.", "expert": 0, "contexts": [], "made_up": []}
        ]
    }
    assert "Only 1" in outcome.err and "connote corpus add" in outcome.err


@pytest.mark.parametrize(
    ("concept", "cause"),
    [
        ("a\x1b", "cannot be printed"),
        ("", "needs a word"),
        (" ?! ", "needs a word"),
        ("a b c d e", "at most 4 words"),
        ("x" * 10_000, "60 characters"),
        ("собака", "not English"),
    ],
    ids=["control", "empty", "signs", "words", "letters", "foreign"],
)
def test_bad_concepts_get_one_line(cli, concept, cause):
    assert cause in cli("explain", "dog", concept).refusal


@pytest.mark.parametrize(
    ("concept", "noticed"),
    [("xqzt", True), ("perro", True), ("羊", True), ("Иван", False), ("42 cats", False)],
)
def test_unknown_concepts_get_a_notice(script, cli, concept, noticed):
    script("generator", lambda asked: [f"Sentence: {asked}."])
    outcome = cli("explain", "dog", concept)
    assert concept in outcome.out
    assert (f"{concept!r} is rare or not English" in outcome.err) is noticed


def test_a_concept_given_twice_is_used_twice(script, cli):
    script("generator", lambda _: ["Sentence: A dog sleeps.", "Sentence: A dog chases two dogs."])
    assert cli("explain", "dog", "dog").out == "A dog chases two dogs.\n"


def test_no_sentence_is_an_empty_result_and_a_notice(script, cli):
    script("generator", lambda _: ["Sentence: A cat sleeps.", "Sentence: The dog fucks a sheep."])
    outcome = cli("explain", "dog", "sheep", "--json")
    assert outcome.json == {"sentences": []} and "Only 0 of 3" in outcome.err


def test_plain_decoding_gives_each_experts_sentence(script, cli, monkeypatch):
    found = find("generator", "generator")
    three = replace(found, manifest=found.manifest.model_copy(update={"experts": [[7], [8], [9]]}))
    monkeypatch.setattr(Seq2Seq.shared("generator", "generator"), "source", three)
    replies = iter(["Sentence: a dog naps", "Sentence: A dog naps.", "Sentence: Dogs see sheep."])
    script("generator", lambda _: [next(replies)])
    outcome = cli("explain", "dog", "sheep", "--decoding", "plain", "-n", 5, "--json")
    assert [(one["expert"], one["text"]) for one in outcome.json["sentences"]] == [
        (0, "A dog naps."),
        (1, "A dog naps."),
        (2, "Dogs see sheep."),
    ]
    assert "Only 3 of 5" in outcome.err
    with pytest.raises(connote.InputError, match="unknown decoding"):
        connote.explain("dog", "sheep", decoding="beam")


@pytest.mark.parametrize(("n", "kept"), [(2, "ab"), (3, "abc"), (4, "abce"), (10, "abceg")])
def test_further_sentences_must_differ_in_meaning(n, kept):
    # Cosines: a and d 0.77, a and e 0.64, e and f 0.98.
    degrees = dict(zip("abcdefg", (0, 0, 0, 40, 50, 60, 180), strict=True))
    candidates = [Candidate(f"{name}.", 0, -rank) for rank, name in enumerate(degrees)]

    def embed(texts):
        assert n > 3, "the default must not load another model"
        angles = np.radians([degrees[text[0]] for text in texts])
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)

    assert "".join(one.text[0] for one in select_relations(candidates, n, False, embed)) == kept
