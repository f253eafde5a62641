"""COMET's objective: given an event and a relation, write the tail."""

import logging
from collections import defaultdict
from collections.abc import Sequence

from connote.datasets.rows import TailsRow
from connote.datasets.tails import Triple, clean_triples
from connote.knowledge.model_input import knowledge_input
from connote.knowledge.relations import RELATIONS
from connote.training.job import Job
from connote.training.objective import Pair, PairObjective
from connote.training.recipe import DataFile, KnowledgeMethod

logger = logging.getLogger(__name__)


class KnowledgeObjective(PairObjective):
    def __init__(self, job: Job, method: KnowledgeMethod) -> None:
        super().__init__(job)
        self.method = method

    def examples(self, split: str, files: Sequence[DataFile]) -> list[Pair]:
        rows = self.job.rows(files, TailsRow)
        by_relation: dict[str, list[Triple]] = defaultdict(list)
        for row in rows:
            for triple in clean_triples(row):
                by_relation[triple.relation].append(triple)
        usable, total = sum(map(len, by_relation.values())), sum(len(row.tails) for row in rows)
        logger.info("%s: %d of %d tails have a known relation and its form", split, usable, total)

        pairs: list[Pair] = []
        for relation, triples in by_relation.items():
            self.job.random(relation).shuffle(triples)
            pairs += map(self._pair, triples[: self.method.examples_per_relation])
        return pairs

    def _pair(self, triple: Triple) -> Pair:
        vocabulary = self.vocabulary
        source = knowledge_input(
            vocabulary, triple.head, RELATIONS[triple.relation], triple.context
        )
        return Pair(source, vocabulary.frame(vocabulary.encode(f" {triple.tail}")))
