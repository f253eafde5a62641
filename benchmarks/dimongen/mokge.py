"""MoKGE's concepts, as DimonGen's authors simplified it (after Yu et al. 2022).

A graph network, trained apart, scores a pair's neighbours in ConceptNet by whether a reference
would use them. Its best ten follow the pair in every expert's input.
"""

import random
from dataclasses import dataclass

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from connote.text.words import FUNCTION_WORDS, base_forms, split_words

_CHOSEN = 10
_MOST_NEIGHBOURS = 100
_EPOCHS = 5
_BATCH = 16
_WIDTH = 64


def neighbours(concepts, graph):
    """Single words: first those next to both concepts, then the best connected."""
    first, second = (graph.get(concept, set()) for concept in concepts)
    words = [word for word in (first | second) - {*concepts} - FUNCTION_WORDS if word.isalpha()]
    words.sort(key=lambda word: (word not in first or word not in second, -len(graph[word]), word))
    return words[:_MOST_NEIGHBOURS]


@dataclass(frozen=True)
class Subgraph:
    # The pair, then its neighbours.
    nodes: list[str]
    edges: torch.Tensor

    @classmethod
    def around(cls, concepts, graph):
        nodes = [*concepts, *neighbours(concepts, graph)]
        near = [graph.get(node, ()) for node in nodes]
        return cls(nodes, torch.tensor([[node in found for node in nodes] for found in near]))


class Scorer(torch.nn.Module):
    """Two graph convolutions over fixed word vectors, which carry over to unseen pairs."""

    def __init__(self, vectors):
        super().__init__()
        self._vectors = vectors
        size = len(next(iter(vectors.values())))
        self.entry = torch.nn.Linear(size + 3, _WIDTH)
        self.layers = torch.nn.ModuleList(torch.nn.Linear(2 * _WIDTH, _WIDTH) for _ in range(2))
        self.exit = torch.nn.Linear(_WIDTH, 1)

    def forward(self, subgraph):
        edges = subgraph.edges.float()
        words = torch.stack([self._vectors[node] for node in subgraph.nodes])
        # How a node stands to the pair: its edges to it, and its likeness to each concept.
        hints = [edges[:, :2].sum(dim=1, keepdim=True), (words @ words[:2].T).sort().values]
        states = self.entry(torch.cat([words, *hints], dim=1)).relu()
        means = edges / edges.sum(dim=1, keepdim=True).clamp(min=1)
        for layer in self.layers:
            states = states + layer(torch.cat([states, means @ states], dim=1)).relu()
        return self.exit(states)[2:, 0]


def choose_concepts(train, rows, graph, embed, seed):
    """Learn from the references of `train` alone, and give each of `rows` its concepts."""
    pairs = {row.concepts for row in (*train, *rows)}
    subgraphs = {pair: Subgraph.around(pair, graph) for pair in pairs}
    words = sorted({node for subgraph in subgraphs.values() for node in subgraph.nodes})
    torch.manual_seed(seed)
    scorer = Scorer(dict(zip(words, torch.from_numpy(embed(words)), strict=True)))
    examples = [(subgraphs[row.concepts], row.references) for row in train]
    _fit(scorer, [(one, _labels(one, texts)) for one, texts in examples if one.nodes[2:]], seed)
    with torch.no_grad():
        return [
            [one.nodes[2 + at] for at in scorer(one).argsort(descending=True)[:_CHOSEN]]
            for one in (subgraphs[row.concepts] for row in rows)
        ]


def _labels(subgraph, references):
    used = {base for word in split_words(" ".join(references)) for base in base_forms(word)}
    return torch.tensor([float(node in used) for node in subgraph.nodes[2:]])


def _fit(scorer, examples, seed):
    optimizer, draw = torch.optim.AdamW(scorer.parameters(), lr=3e-3), random.Random(seed)
    for _ in range(_EPOCHS):
        draw.shuffle(examples)
        for start in range(0, len(examples), _BATCH):
            batch = examples[start : start + _BATCH]
            logits = torch.cat([scorer(subgraph) for subgraph, _ in batch])
            labels = torch.cat([labels for _, labels in batch])
            binary_cross_entropy_with_logits(logits, labels).backward()
            optimizer.step()
            optimizer.zero_grad()
