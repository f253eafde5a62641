"""The judge: a verdict on each sentence as a task, and on each of the student's guesses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import cross_entropy

from connote.datasets.rows import JudgedRow
from connote.knowledge import judge
from connote.runtime.vocabulary import Ids
from connote.summary.follow_ups import sentences_of
from connote.summary.script import Script
from connote.training.job import Job
from connote.training.objective import Classifier
from connote.training.recipe import DataFile, JudgeMethod
from connote.training.scripts import script_of


@dataclass(frozen=True)
class Case:
    source: Ids
    verdict: int


class JudgeObjective(Classifier[Case]):
    def __init__(self, job: Job, method: JudgeMethod) -> None:
        super().__init__(job, len(judge.VERDICTS))
        self.method = method

    def examples(self, split: str, files: Sequence[DataFile]) -> list[Case]:
        cases, draw = [], self.job.random(f"{split} sentences")
        for row in self.job.rows(files, JudgedRow):
            script = script_of(row, split)
            cases += [
                case
                for case in self._sentences(script, row)
                if case.verdict != judge.NOTHING or draw.random() < self.method.plain_share
            ]
            cases += self._guesses(script, row)
        return cases

    def _sentences(self, script: Script, row: JudgedRow) -> Iterator[Case]:
        if row.follow_ups is None:
            return
        owners = {(one.turn, one.sentence): one.owner for one in row.follow_ups}
        for sentence in sentences_of(script.conversation):
            verdict = judge.NOTHING
            if (place := (sentence.turn, sentence.number)) in owners:
                is_own = owners[place] == script.conversation.turns[sentence.turn].speaker
                verdict = judge.OWN_TASK if is_own else judge.OTHERS_TASK
            yield Case(judge.task_input(self.vocabulary, sentence.before, sentence.text), verdict)

    def _guesses(self, script: Script, row: JudgedRow) -> Iterator[Case]:
        good = {one.turn: one.good for one in row.inferences}
        for line, tail in zip(script.lines, script.tails(row.inferences), strict=True):
            if tail:
                verdict = judge.GOOD_GUESS if good[line.turn] else judge.NOTHING
                yield Case(judge.guess_input(self.vocabulary, line.utterance, tail), verdict)

    def length(self, example: Case) -> int:
        return len(example.source)

    def forward(self, batch: Sequence[Case]) -> torch.Tensor:
        logits = self.logits([case.source for case in batch])
        return cross_entropy(logits, logits.new_tensor([case.verdict for case in batch]).long())
