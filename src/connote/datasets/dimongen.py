"""Building DimonGen from CommonGen and ConceptNet (Liu et al. 2023, section 3.1)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import mean

import numpy as np
from numpy.typing import NDArray

from connote.datasets.conceptnet import Graph
from connote.datasets.rows import ConceptSetRow, sentence_key

Concepts = tuple[str, ...]
Vectors = NDArray[np.float32]

MOST_SIMILAR = 0.75
REFERENCES = range(3, 6)
SPLITS = ("train", "validation", "test")
# A pair that fewer references than these were written for is rare enough to be held out.
_TEST_BELOW, _VALIDATION_BELOW = 7, 11


@dataclass(frozen=True)
class Example:
    concepts: Concepts
    # Each reference, with the concept set that it was written for.
    references: dict[str, Concepts]

    @property
    def compositions(self) -> list[Concepts]:
        """Every pair that each reference was written for."""
        return [pair for found in self.references.values() for pair in combinations(found, 2)]

    @property
    def keys(self) -> set[str]:
        return {*map(sentence_key, self.references)}


def build(
    rows: Iterable[ConceptSetRow],
    graph: Graph,
    embed: Callable[[list[str]], Vectors],
    hops: int,
) -> tuple[dict[str, list[Example]], dict[str, int]]:
    """Give the splits, and how many pairs each check removed."""
    clusters = cluster(rows)
    enough = [one for one in clusters if len(one.references) >= REFERENCES.start]
    checked = (_with_paths(one, graph, hops) for one in enough)
    linked = [one for one in checked if len(one.references) >= REFERENCES.start]
    texts = sorted({text for one in linked for text in one.references})
    vectors = dict(zip(texts, embed(texts) if texts else [], strict=True))
    examples = []
    for one in linked:
        found = list(one.references.items())
        kept = diverse(np.array([vectors[text] for text in one.references]))
        if len(kept) >= REFERENCES.start:
            examples.append(Example(one.concepts, dict(found[at] for at in kept)))
    removed = {
        "with too few sentences": len(clusters) - len(enough),
        "by the path check": len(enough) - len(linked),
        "by the similarity check": len(linked) - len(examples),
    }
    return split(examples), removed


def cluster(rows: Iterable[ConceptSetRow]) -> list[Example]:
    """Each pair, with the sentences of every concept set that holds it."""
    found: dict[Concepts, dict[str, Concepts]] = defaultdict(dict)
    for row in rows:
        concepts = tuple(sorted(set(row.concepts)))
        texts = [_with_full_stop(text) for text in row.references if text.strip(" .")]
        for pair in combinations(concepts, 2):
            found[pair] |= dict.fromkeys(texts, concepts)
    return [Example(pair, found[pair]) for pair in sorted(found)]


def has_path(pair: Concepts, concepts: Collection[str], graph: Graph, hops: int) -> bool:
    """Whether the pair is joined through its concept set, by links of 1 or up to 2 edges."""

    def linked(one: str, other: str) -> bool:
        near = graph.get(one, set())
        return other in near or (hops > 1 and not near.isdisjoint(graph.get(other, set())))

    reached = [pair[0]]
    for concept in reached:
        if linked(concept, pair[1]):
            return True
        reached += [one for one in concepts if one not in reached and linked(concept, one)]
    return False


def diverse(vectors: Vectors) -> list[int]:
    """Drop each sentence that is too like an earlier one, then keep the five least alike."""
    cosines = vectors @ vectors.T
    left: list[int] = []
    for at in range(len(vectors)):
        if not (cosines[at, left] > MOST_SIMILAR).any():
            left.append(at)
    chosen = [left.pop(0)]
    while left and len(chosen) < max(REFERENCES):
        chosen.append(left.pop(int(cosines[np.ix_(left, chosen)].sum(axis=1).argmin())))
    return chosen


def split(examples: Sequence[Example]) -> dict[str, list[Example]]:
    """Hold out the rare pairs, unless an earlier split has seen them or one of their sentences."""
    counts = Counter(pair for one in examples for pair in one.compositions)
    splits, left = {}, list(examples)
    for name, least in zip(SPLITS, (_VALIDATION_BELOW, _TEST_BELOW, 0), strict=True):
        taken: dict[Concepts, Example] = {}
        seen_pairs: set[Concepts] = set()
        seen_texts: set[str] = set()
        joining = [one for one in left if counts[one.concepts] >= least]
        # A pair that joins brings its own references, which may show further pairs.
        while joining:
            taken |= {one.concepts: one for one in joining}
            seen_pairs |= _compositions(joining)
            seen_texts.update(key for one in joining for key in one.keys)
            left = [one for one in left if one.concepts not in taken]
            joining = [one for one in left if one.concepts in seen_pairs or one.keys & seen_texts]
        splits[name] = [taken[pair] for pair in sorted(taken)]
    return splits


def statistics(splits: dict[str, list[Example]]) -> list[tuple[str, ...]]:
    """Table 1. A pair is unseen if no train reference was written for both of its concepts."""
    seen = _compositions(splits["train"])

    def average(values: list[int]) -> str:
        return f"{mean(values):.2f}" if values else "-"

    parts = splits.values()
    unseen = [average([100 * (one.concepts not in seen) for one in part]) for part in parts]
    sizes = [[len(one.references) for one in part] for part in parts]
    sizes.append([size for part in sizes for size in part])
    return [
        ("", *splits, "all"),
        ("Pairs", *(f"{len(part):,}" for part in sizes)),
        ("Unseen (%)", "-", *unseen[1:], "-"),
        ("Mean references", *map(average, sizes)),
        *(
            (f"{n} references (%)", *(average([100 * (s == n) for s in part]) for part in sizes))
            for n in REFERENCES
        ),
    ]


def _with_paths(example: Example, graph: Graph, hops: int) -> Example:
    pair, references = example.concepts, example.references
    joined = {found for found in set(references.values()) if has_path(pair, found, graph, hops)}
    return Example(pair, {text: found for text, found in references.items() if found in joined})


def _compositions(examples: Iterable[Example]) -> set[Concepts]:
    return {pair for one in examples for pair in one.compositions}


def _with_full_stop(text: str) -> str:
    return " ".join(text.split()).rstrip(" .") + "."
