"""SICK's objective: the summary's likelihood, given turns and inferences cross-concatenated."""

import logging
from collections.abc import Sequence
from functools import cached_property

from connote.conversation.reading import parse
from connote.datasets.rows import SummariesRow
from connote.errors import InputError
from connote.knowledge.commonsense import Commonsense
from connote.summary.model_input import summary_inputs
from connote.summary.script import Script
from connote.training.job import Job
from connote.training.objective import Pair, PairObjective
from connote.training.recipe import DataFile, SummaryMethod

logger = logging.getLogger(__name__)


class SummaryObjective(PairObjective):
    def __init__(self, job: Job, method: SummaryMethod) -> None:
        super().__init__(job)
        self.method = method

    def examples(self, split: str, files: Sequence[DataFile]) -> list[Pair]:
        rows = self.job.rows(files, SummariesRow)
        scripts = [_script(row, split) for row in rows]
        inferences = self.job.prepared(f"{split}-commonsense", scripts, self._infer)
        pairs, too_long = [], 0
        for row, script, texts in zip(rows, scripts, inferences, strict=True):
            window, *more = summary_inputs(self.vocabulary, script.lines, texts)
            too_long += bool(more)
            if not more:
                targets = [
                    self.vocabulary.encode(f" {script.stand_ins.hide(text)}")
                    for text in row.summaries
                ]
                pairs += [Pair(window.ids, self.vocabulary.frame(target)) for target in targets]
        if too_long:
            # Cutting one would teach the model to write what it has not read.
            logger.warning("%s: left out %d dialogues longer than the window", split, too_long)
        return pairs

    @cached_property
    def _commonsense(self) -> Commonsense:
        return Commonsense(self.job.model(self.method.knowledge_model))

    def _infer(self, scripts: Sequence[Script]) -> list[list[str | None]]:
        # Some dialogues get none, so that the model also works with --no-commonsense.
        chosen = [
            script
            for script in scripts
            if self.job.random(str(script.conversation)).random() < self.method.commonsense_share
        ]
        said = [line.utterance for script in chosen for line in script.lines]
        choices = iter(self._commonsense.choose(said) if said else [])
        return [
            [
                tail.text if script in chosen and (tail := next(choices).injected) else None
                for _ in script.lines
            ]
            for script in scripts
        ]


def _script(row: SummariesRow, split: str) -> Script:
    try:
        return Script(parse(row.dialogue))
    except InputError as error:
        raise InputError(f"{split} row {row.id or row.dialogue[:30]!r}: {error}") from error
