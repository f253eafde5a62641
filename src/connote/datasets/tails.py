"""Cleaning crowd-written inferences, so that each relation's tails take one grammatical form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from connote.datasets.rows import TailsRow
from connote.knowledge.relations import RELATIONS
from connote.text.words import inflections, lemmas, verb_lemma, verb_tags

_PERSON = re.compile(r"\b(?:pers[a-z]{1,2}n ?([xyz])|([xy])(?!-))(s\b|\b)", re.IGNORECASE)
_SUBJECT = re.compile(r"^(?:(?:Person[XYZ]|they|he|she|others) )?(?:will |would )?")
_GOAL_OPENING = re.compile(r"^(?:(?:wants?|wanted|needs?|needed|had|has) )?to ")
_STATE_OPENING = re.compile(r"^(?:(?:is|are|was|be|feels?|felt|as|seen) )+")
_REASON_OPENING = re.compile(r"(?:because|was|were|had|did|they|he|she|it|Person[XYZ]) ")
# Social IQa fills ATOMIC's PersonX and PersonY with these names.
_SOCIAL_IQA_NAME = re.compile(
    r"\b(Addison|Alex|Ash|Aubrey|Austin|Bailey|Cameron|Carson|Casey|Jan|Jesse|Jordan|Kai|Kendall"
    r"|Lee|Quinn|Remy|Riley|Robin|Sasha|Skylar|Sydney|Taylor|Tracy)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Triple:
    head: str
    relation: str
    tail: str
    context: tuple[str, ...]


def clean_triples(row: TailsRow) -> Iterator[Triple]:
    """Give a row's usable tails: not "none", of a known relation, and in its form."""
    if row.relation not in RELATIONS:
        return
    head, *tails = _without_names(row) if row.question else [row.head, *row.tails]
    for raw in tails:
        relation, tail = row.relation, _tidy(raw)
        if not tail or tail == "none" or "__" in tail:
            continue
        if relation == "xIntent" and _REASON_OPENING.match(tail) and " want" not in tail:
            # ATOMIC has almost no xReason tails, but many "why" answers are reasons, not goals.
            relation, tail = "xReason", tail.removeprefix("because ")
        if formed := _FORMS.get(relation, str)(tail):
            yield Triple(head, relation, formed, tuple(row.context))


def _without_names(row: TailsRow) -> list[str]:
    asked = _SOCIAL_IQA_NAME.findall(row.question)[:1] if row.relation.startswith("x") else []
    names = dict.fromkeys(name.lower() for name in asked + _SOCIAL_IQA_NAME.findall(row.head))
    people = dict(zip(names, ("PersonX", "PersonY"), strict=False))
    return [
        _SOCIAL_IQA_NAME.sub(lambda match: people.get(match[0].lower(), "PersonZ"), text)
        for text in (row.head, *row.tails)
    ]


def _tidy(tail: str) -> str:
    tail = " ".join(tail.split()).strip(" .!,")
    tail = tail.lower() if tail.isupper() else tail[:1].lower() + tail[1:]
    return _PERSON.sub(lambda m: f"Person{(m[1] or m[2]).upper()}" + ("'s" if m[3] else ""), tail)


def _goal(tail: str) -> str:
    """As in "to buy a ticket"."""
    first, _, rest = _GOAL_OPENING.sub("", _SUBJECT.sub("", tail)).partition(" ")
    if first == "not":
        return f"not to {rest}" if rest and not rest.startswith("to ") else ""
    verb = verb_lemma(first.lower())
    is_noun = not rest and not tail.startswith("to ") and "NOUN" in lemmas(first)
    return f"to {verb} {rest}".strip() if verb and not is_noun else ""


def _outcome(tail: str) -> str:
    """As in "gets wet"."""
    first, _, rest = _SUBJECT.sub("", tail).removeprefix("to ").partition(" ")
    verb = verb_lemma(first.lower())
    # A bare participle may be passive: "thanked" is not "thanks".
    if not verb or (first != verb and "VBN" in verb_tags(first) and verb not in ("get", "have")):
        return ""
    return f"{inflections(verb).get('VBZ', (first,))[0]} {rest}".strip()


def _state(tail: str) -> str:
    """As in "proud"."""
    state = _STATE_OPENING.sub("", _SUBJECT.sub("", tail))
    kinds = lemmas(state.lower())
    is_noun = set(kinds) == {"NOUN"} or state.endswith("ness")
    return "" if is_noun or state.startswith(("to ", "like ", "Person")) else state


_FORMS = (
    dict.fromkeys(("xIntent", "xNeed", "xWant", "oWant"), _goal)
    | dict.fromkeys(("xEffect", "oEffect"), _outcome)
    | dict.fromkeys(("xReact", "xAttr", "oReact"), _state)
)
