"""Telling whole sentences from captions such as "a dog running on the beach"."""

from itertools import takewhile

from connote.text.words import lemmas, split_words, verb_tags

_AUXILIARIES = frozenset(
    """am is are was were has have had do does did can could will would should
    may might must""".split()
)
_CLAUSE_OPENERS = frozenset("that which who whose where as while when because if".split())
_PRONOUNS = frozenset("i you he she it we they someone everyone".split())
_SINGULAR = frozenset("a an one this each every another".split())
_DETERMINERS = _SINGULAR | frozenset("the his her their its my your our some".split())
_PLURALS = frozenset("people men women children".split())
_PREPOSITIONS = frozenset("of in on at with by for from to and near under over behind".split())


def is_whole_sentence(text: str) -> bool:
    """Whether a subject is followed by a finite verb. In doubt the answer is no."""
    words = list(takewhile(lambda word: word not in _CLAUSE_OPENERS, split_words(text)))
    return any(_is_finite(words, place) for place in range(1, len(words)))


def _is_finite(words: list[str], place: int) -> bool:
    word, before, after = words[place], words[place - 1], words[place + 1 : place + 2]
    if before in _DETERMINERS or before in _PREPOSITIONS:
        return False
    if word in _AUXILIARIES:
        return True
    tags = verb_tags(word)
    has_object = bool(after) and after[0] in _DETERMINERS
    bare_subject = _PREPOSITIONS.isdisjoint(words[:place]) and not any(
        earlier.endswith("ing") for earlier in words[1:place]
    )
    if before in _PRONOUNS:
        return bool(tags & {"VBZ", "VBD", "VBP"})
    if "VBZ" in tags:
        # Most such words are plural nouns too, but not in "a dog runs" or "dog chases the cat".
        singular = bare_subject and words[0] in _SINGULAR
        return singular or has_object or "NOUN" not in lemmas(word)
    if "VBD" in tags:
        # "The dog barked at" reads like "the car parked at", so more is needed.
        return has_object or ("VBN" not in tags and "VB" not in tags)
    plural = before in _PLURALS or before not in lemmas(before).get("NOUN", (before,))
    return "VBP" in tags and plural and bare_subject and bool(after)
