"""Candidate contexts for training pairs, free of every reference that would be a leak."""

import logging
from functools import cached_property

from connote.concepts.corpus import Corpus
from connote.concepts.pair import Pair
from connote.concepts.pool import candidate_pool
from connote.concepts.sources import Source
from connote.concepts.substitution import Substitution
from connote.datasets.rows import PreparedRow, ReferencesRow, read_rows
from connote.training.job import Job

logger = logging.getLogger(__name__)


class Pools:
    def __init__(self, job: Job, top_up: bool) -> None:
        self._job = job
        self._substitution = Substitution() if top_up else None

    def of(self, row: PreparedRow) -> list[str]:
        """The corpus's own sentences come first, in random order."""
        if row.pool is not None:
            return row.pool
        corpora, pair = [self._corpus], Pair.of(*row.concepts)
        pool = candidate_pool(corpora, pair, without=row.references)
        if self._substitution:
            pool += self._substitution.top_up(pool, corpora, pair, without=row.references)
        return pool

    @cached_property
    def _corpus(self) -> Corpus:
        job, data = self._job, self._job.recipe.data
        held_out = [
            reference
            for name in (*(file.path for file in data.validation), *data.held_out)
            for row in read_rows(job.path(name), ReferencesRow)
            for reference in row.references
        ]
        corpus = Corpus.of([*map(Source.of_text, job.corpus_files())], without=held_out)
        logger.info(
            "Indexed %d corpus sentences, and held out %d", len(corpus), corpus.left_out["held out"]
        )
        return corpus
