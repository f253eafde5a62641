"""SICK and SICK++: a summary's likelihood, and that of its commonsense in a second decoder."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import torch

from connote.datasets.rows import SummariesRow, TurnInference
from connote.runtime.engine import Seq2Seq
from connote.runtime.vocabulary import Ids
from connote.summary.annotation import Annotator
from connote.summary.model_input import summary_inputs
from connote.summary.script import Script
from connote.training import ranking
from connote.training.job import Job
from connote.training.model import with_own_decoder
from connote.training.objective import Objective
from connote.training.recipe import DataFile, SummaryMethod
from connote.training.scripts import script_of

logger = logging.getLogger(__name__)

_Row = tuple[Script, SummariesRow]


@dataclass(frozen=True)
class Dialogue:
    source: Ids
    summaries: list[Ids]
    target_commonsense: list[Ids]
    # The starting model's own summaries, best first, and their grades.
    candidates: list[Ids] = field(default_factory=list)
    grades: list[float] = field(default_factory=list)
    # The first summary with two speakers swapped, where that makes it false.
    swapped: list[Ids] = field(default_factory=list)


class SummaryObjective(Objective[Dialogue]):
    def __init__(self, job: Job, method: SummaryMethod) -> None:
        super().__init__(job)
        self.method = method
        # Only `self.model` is exported, so the second decoder is dropped.
        self.commonsense_model = with_own_decoder(self.model) if method.summary_weight < 1 else None

    def forward(self, batch: Sequence[Dialogue]) -> torch.Tensor:
        summary_loss, commonsense_loss = self.losses(batch)
        if commonsense_loss is None:
            return summary_loss
        weight = self.method.summary_weight
        return weight * summary_loss + (1 - weight) * commonsense_loss

    def losses(self, batch: Sequence[Dialogue]) -> tuple[torch.Tensor, torch.Tensor | None]:
        """The paper's L_ds and L_cs, on one pass of the encoder. Validation judges L_ds alone."""
        inputs = self.encoder_inputs([dialogue.source for dialogue in batch])
        states = self.model.get_encoder()(**inputs).last_hidden_state

        def losses(model: Any, groups: list[list[Ids]]) -> list[torch.Tensor]:
            rows = [row for row, group in enumerate(groups) for _ in group]
            targets = [target for group in groups for target in group]
            source = {
                "encoder_outputs": (states[rows],),
                "attention_mask": inputs["attention_mask"][rows],
            }
            return [*self.target_losses(targets, model, **source).split([*map(len, groups)])]

        every = losses(self.model, [one.summaries + one.candidates + one.swapped for one in batch])
        summary_loss = _per_token(every, [dialogue.summaries for dialogue in batch])
        rivalry = sum(map(_rivalry, batch, every)) / len(batch)
        summary_loss = summary_loss + self.method.ranking_weight * rivalry
        if self.commonsense_model is None or not torch.is_grad_enabled():
            return summary_loss, None
        targets = [dialogue.target_commonsense for dialogue in batch]
        return summary_loss, _per_token(losses(self.commonsense_model, targets), targets)

    def length(self, example: Dialogue) -> int:
        return len(example.source)

    def examples(self, split: str, files: Sequence[DataFile]) -> list[Dialogue]:
        rows = [(script_of(row, split), row) for row in self.job.rows(files, SummariesRow)]
        inferences = self.job.prepared(f"{split}-inferences", rows, self._inferences)
        targets: list[list[str]] = [[] for _ in rows]
        if self.commonsense_model is not None and split == "train":
            targets = self.job.prepared("train-targets", rows, self._targets)
        dialogues, kept = [], []
        for (script, row), found, target in zip(rows, inferences, targets, strict=True):
            tails = script.tails([TurnInference(**fields) for fields in found])
            window, *more = summary_inputs(self.vocabulary, script.lines, tails)
            # Cutting a dialogue would teach the model to write what it has not read.
            if not more:
                summaries = self._encoded(script, row.summaries)
                dialogues.append(Dialogue(window.ids, summaries, self._encoded(script, target)))
                kept.append((script, row))
        if too_long := len(rows) - len(dialogues):
            logger.warning("%s: left out %d dialogues longer than the window", split, too_long)
        if self.method.ranking_weight and split == "train":
            return self._with_rivals(dialogues, kept)
        return dialogues

    def _with_rivals(self, dialogues: Sequence[Dialogue], rows: Sequence[_Row]) -> list[Dialogue]:
        start = self.job.recipe.start_from
        model = Seq2Seq(self.job.model(start) if start else self.job.base_folder, "summary")

        def candidates(some: Sequence[Dialogue]) -> list[list[str]]:
            outputs = model.generate([one.source for one in some], ranking.CANDIDATE_BEAM)
            return [[one.text for one in output] for output in outputs]

        ranked = []
        written = self.job.prepared("train-candidates", dialogues, candidates)
        for dialogue, (script, row), texts in zip(dialogues, rows, written, strict=True):
            references = [script.stand_ins.hide(summary) for summary in row.summaries]
            graded = ranking.graded(texts, references)
            speakers = [line.utterance.speaker for line in script.lines if line.utterance.speaker]
            swapped = ranking.with_speakers_swapped(references[0], speakers)
            ranked.append(
                replace(
                    dialogue,
                    candidates=[*map(self._target, graded)],
                    grades=[*graded.values()],
                    swapped=[self._target(swapped)] if swapped else [],
                )
            )
        return ranked

    def _encoded(self, script: Script, texts: Sequence[str]) -> list[Ids]:
        return [self._target(script.stand_ins.hide(text)) for text in texts]

    def _target(self, text: str) -> Ids:
        return self.vocabulary.frame(self.vocabulary.encode(f" {text}"))

    @cached_property
    def _annotator(self) -> Annotator:
        name = self.method.knowledge_model
        return Annotator(name and self.job.model(name), self.method.filter, self.method.history)

    def _inferences(self, rows: Sequence[_Row]) -> list[list[dict[str, Any]]]:
        # Some dialogues get none, so that the model also works with --no-commonsense.
        given = [
            row.inferences
            if self.job.random(row.dialogue).random() < self.method.commonsense_share
            else []
            for _, row in rows
        ]
        lacking = [script for (script, _), own in zip(rows, given, strict=True) if own is None]
        made = iter(self._annotator.inferences(lacking) if lacking else [])
        return [[one.model_dump() for one in (next(made) if own is None else own)] for own in given]

    def _targets(self, rows: Sequence[_Row]) -> list[list[str]]:
        lacking = [(script, row.summaries) for script, row in rows if not row.target_commonsense]
        made = iter(self._annotator.targets(lacking) if lacking else [])
        return [row.target_commonsense or next(made) for _, row in rows]


def _per_token(losses: Sequence[torch.Tensor], groups: Sequence[Sequence[Ids]]) -> torch.Tensor:
    """The mean loss of a token of the groups' targets, which come first in each row of losses."""
    own = [row[: len(group)] for row, group in zip(losses, groups, strict=True)]
    return torch.cat(own).sum() / sum(len(target) for group in groups for target in group)


def _rivalry(dialogue: Dialogue, losses: torch.Tensor) -> torch.Tensor:
    lengths = [*map(len, dialogue.candidates)]
    candidates = losses[len(dialogue.summaries) :][: len(lengths)]
    loss = ranking.ranking_loss(candidates, lengths, dialogue.grades)
    if dialogue.swapped:
        return loss + ranking.swap_loss(losses[0], losses[-1], len(dialogue.summaries[0]))
    return loss
