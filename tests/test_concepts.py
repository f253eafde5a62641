import numpy as np
import pytest

import connote
from connote.concepts.corpus import Corpus, candidate_pool
from connote.concepts.pair import Pair
from connote.concepts.retriever import draft
from connote.concepts.selection import Candidate, select
from connote.concepts.style import is_whole_sentence
from connote.runtime.engine import Encoder, Seq2Seq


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


def test_the_pool_has_both_concepts_and_no_repeat(tmp_path):
    path = tmp_path / "farm.txt"
    path.write_text(
        "Dogs herd sheep. A dog barks.\rdogs herd sheep\rThe sheep saw a dog.\nA dog OR a sheep*"
    )
    pool = candidate_pool([Corpus.open(path)], Pair.of('dog"', "sheep*"), ["the sheep saw a DOG"])
    assert sorted(pool) == ["A dog OR a sheep*", "Dogs herd sheep."]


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
        "sentences": [{"text": "Zoë walks to the iPhone shop.", "expert": 0, "contexts": []}]
    }
    assert "Only 1" in outcome.err and "connote corpus add" in outcome.err


def test_corpora_are_added_listed_and_removed(cli, tmp_path, jsonl):
    (tmp_path / "my farm.txt").write_text("Dogs herd sheep.\nA dog barks.\nThe sheep saw a dog.\n")
    held_out = jsonl(
        "test.jsonl", [{"concepts": ["dog", "sheep"], "references": ["dogs herd sheep"]}]
    )
    assert cli("corpus", "add", tmp_path / "my farm.txt", "--without", held_out).code == 0
    assert cli("corpus", "list").out.split() == ["name", "sentences", "my-farm", "2"]
    assert Corpus.open("my-farm").search(Pair.of("dog", "sheep")) == ["The sheep saw a dog."]
    assert "already" in cli("corpus", "add", tmp_path / "my farm.txt").refusal
    assert "cannot name" in cli("corpus", "add", tmp_path / "my farm.txt", "--name", "../x").refusal
    assert cli("corpus", "remove", "my-farm").code == 0
    assert "unknown corpus" in cli("explain", "dog", "sheep", "--corpus", "my-farm").refusal


@pytest.mark.parametrize(("first", "second"), [("dog", "a\x1b"), ("", "dog"), ("a b c d e", "dog")])
def test_bad_pairs(first, second):
    with pytest.raises(connote.InputError, match="concept"):
        connote.explain(first, second)


def test_a_conversation_in_memory_is_a_corpus(script, monkeypatch, home):
    script("generator", lambda _: ["Sentence: A dog herds sheep."])
    monkeypatch.setattr(Encoder, "classify", lambda _, inputs: np.zeros((len(inputs), 2)))
    monkeypatch.setattr(Encoder, "vocabulary", Seq2Seq("generator", "generator").vocabulary)
    chat = connote.read("Ana: Hi! Our dog chased the sheep.\nBen: Bad dog.")
    (sentence,) = connote.explain("dog", "sheep", corpus=chat, n=1).sentences
    assert sentence.contexts == ("Our dog chased the sheep.",)
    assert not (home / "corpora").exists()
