"""English word forms. The dictionary loads on first use."""

from functools import lru_cache

import regex

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def split_words(text: str) -> list[str]:
    words: list[str] = _WORD.findall(text.casefold())
    return words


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
