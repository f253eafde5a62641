"""English word forms. The dictionary loads on first use."""

from functools import lru_cache

import regex

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
FUNCTION_WORDS = frozenset(
    """a about after all also am an and any are as at be been before but by can could d did
    didn do does doesn don for from had has have he her here him his how i if in into is isn
    it its just ll m may me might must my no not now of on one or our out re s she should so
    some t than that the their them then there these they this those to too up us ve very
    was we were what when where which who why will with won would you your""".split()
)


def split_words(text: str) -> list[str]:
    words: list[str] = _WORD.findall(text.casefold())
    return words


def content_words(text: str) -> list[str]:
    return [word for word in split_words(text) if word not in FUNCTION_WORDS]


@lru_cache(maxsize=100_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """A lower-case word's base forms by part of speech; empty when the dictionary lacks it."""
    from lemminflect import getAllLemmas

    found: dict[str, tuple[str, ...]] = getAllLemmas(word)
    return found


@lru_cache(maxsize=100_000)
def inflections(lemma: str) -> dict[str, tuple[str, ...]]:
    """A base form's inflections by Penn tag."""
    from lemminflect import getAllInflections

    found: dict[str, tuple[str, ...]] = getAllInflections(lemma)
    # The dictionary leaves out a past participle that equals the past tense.
    return {"VBN": found["VBD"]} | found if "VBD" in found else found


def base_forms(word: str) -> set[str]:
    return {word} | {base for found in lemmas(word).values() for base in found}


def verb_lemma(word: str) -> str | None:
    """The infinitive of a verb form, or None when the word is no verb."""
    found = lemmas(word).get("VERB", ())
    return word if word in found else next(iter(found), None)


def verb_tags(word: str) -> set[str]:
    return {
        tag
        for lemma in lemmas(word).get("VERB", ())
        for tag, forms in inflections(lemma).items()
        if tag.startswith("VB") and word in forms
    }
