"""The input and output of MoREE's two models, for training and inference alike."""

from collections.abc import Sequence

from connote.concepts.pair import Pair
from connote.concepts.style import is_whole_sentence
from connote.runtime.vocabulary import Ids, Vocabulary
from connote.text.words import split_words

# The generator opens with a label of its output's style. Forcing this one gives whole sentences.
SENTENCE_LABEL = "Sentence"
_LABELS = {
    (True, True): SENTENCE_LABEL,
    (True, False): "sentence",
    (False, True): "Caption",
    (False, False): "caption",
}


def retriever_input(vocabulary: Vocabulary, expert: Ids, pair: Pair, sentence: str) -> Ids:
    """Equation 4. Case and punctuation are dropped: they would betray the references."""
    return generator_input(vocabulary, expert, pair, [" ".join(split_words(sentence))])


def generator_input(
    vocabulary: Vocabulary, expert: Ids, pair: Pair, contexts: Sequence[str]
) -> Ids:
    """Equation 8."""
    texts = (pair.first, pair.second, *contexts)
    return expert + vocabulary.frame(*(vocabulary.encode(f" {text}") for text in texts))


def style_prefix(vocabulary: Vocabulary, label: str) -> Ids:
    return vocabulary.encode(f" {label}:")


def style_label(reference: str) -> str:
    return _LABELS[is_whole_sentence(reference), reference[:1].isupper()]


def without_label(output: str) -> str:
    label, _, text = output.partition(":")
    return text.strip() if label in _LABELS.values() else output
