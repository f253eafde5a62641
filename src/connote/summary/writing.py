"""From a window of turns to sentences: several candidates, and the choice among them."""

from collections.abc import Sequence

from connote.knowledge.relations import Tail
from connote.runtime.engine import Beam, Seq2Seq
from connote.runtime.vocabulary import Ids
from connote.summary.screening import each_name_once, loops
from connote.summary.script import Line
from connote.text.grounding import Facts
from connote.text.sentences import split_sentences

# The n-gram is long enough to let "Person1 and Person2" recur.
_BEAM = Beam(width=4, max_tokens=160, keep=4, length_penalty=2.2, no_repeat_ngram=14)
_BEAM_AFTER_A_LOOP = Beam(width=4, max_tokens=160, keep=4, no_repeat_ngram=3)
_GUESS_OPENING_WORDS = 3

# Lines, their guesses, and the two as the model reads them.
Passage = tuple[Sequence[Line], Sequence[Tail | None], Ids]


def write(model: Seq2Seq, passages: Sequence[Passage]) -> list[list[str]]:
    written = []
    outputs = model.generate([ids for *_, ids in passages], _BEAM)
    for (lines, tails, ids), candidates in zip(passages, outputs, strict=True):
        texts = [one.text for one in candidates if not loops(one.text)]
        texts = texts or [one.text for one in model.generate([ids], _BEAM_AFTER_A_LOOP)[0]]
        written.append(_grounded(texts, lines, tails))
    return written


def _grounded(
    candidates: Sequence[str], lines: Sequence[Line], tails: Sequence[Tail | None]
) -> list[str]:
    """The first candidate that invents nothing, else what is left of one, else a quotation."""
    facts = Facts(map(str, lines))
    speakers = {line.utterance.speaker for line in lines if line.utterance.speaker}
    # The model sometimes copies a guess, such as "may feel annoyed", which no one said.
    openings = {" ".join(tail.clause.split()[:_GUESS_OPENING_WORDS]) for tail in tails if tail}
    unsaid = [words for words in openings if not any(words in str(line) for line in lines)]
    remains = []
    for text in candidates:
        sentences = [each_name_once(one, speakers) for one in dict.fromkeys(split_sentences(text))]
        said = (one for one in sentences if not any(words in one for words in unsaid))
        remains.append([one for one in said if not facts.lacking(one)])
        if sentences and remains[-1] == sentences:
            return sentences
    return next(filter(None, remains), [max(map(str, lines), key=len)])
