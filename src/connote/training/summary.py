"""SICK and SICK++: a summary's likelihood, and that of its commonsense in a second decoder."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch.nn.functional import cross_entropy

from connote.datasets.rows import SummariesRow, TurnInference
from connote.errors import InputError
from connote.runtime.vocabulary import Ids
from connote.summary.annotation import Annotator
from connote.summary.model_input import summary_inputs
from connote.summary.script import Script
from connote.training.job import Job
from connote.training.model import with_own_decoder, without_adapter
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
    # Of an anchored dialogue: its source with no commonsense, which is what the base reads.
    anchor: Ids | None = None


class SummaryObjective(Objective[Dialogue]):
    def __init__(self, job: Job, method: SummaryMethod) -> None:
        paths = {file.path for file in job.recipe.data.train}
        if method.anchored and not (job.recipe.lora and paths.issuperset(method.anchored)):
            raise InputError("anchored needs [lora], and names only paths of data.train")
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

        def loss(model: Any, groups: list[list[Ids]], anchors: list[Ids | None]) -> torch.Tensor:
            rows = [row for row, group in enumerate(groups) for _ in group]
            targets = [target for group in groups for target in group]
            wanted = self._wanted(targets, [anchors[row] for row in rows])
            mask = inputs["attention_mask"][rows]
            logits = self.target_logits(
                targets, model, encoder_outputs=(states[rows],), attention_mask=mask
            )
            sums = [
                cross_entropy(own[: len(goal)], goal, reduction="sum")
                for own, goal in zip(logits.unbind(), wanted, strict=True)
            ]
            return torch.stack(sums).sum() / sum(map(len, targets))

        summaries, anchors = [one.summaries for one in batch], [one.anchor for one in batch]
        summary_loss = loss(self.model, summaries, anchors)
        if self.commonsense_model is None or not torch.is_grad_enabled():
            return summary_loss, None
        targets = [dialogue.target_commonsense for dialogue in batch]
        return summary_loss, loss(self.commonsense_model, targets, [None] * len(batch))

    @torch.no_grad()
    def _wanted(self, targets: Sequence[Ids], anchors: Sequence[Ids | None]) -> list[torch.Tensor]:
        """A target's tokens or, given an anchor, the base's probabilities in each one's place."""
        wanted = [torch.tensor(target, device=self.model.device) for target in targets]
        if sources := {at: anchor for at, anchor in enumerate(anchors) if anchor}:
            with without_adapter(self.model):
                inputs = self.encoder_inputs([*sources.values()])
                logits = self.target_logits([targets[at] for at in sources], **inputs)
            for at, own in zip(sources, logits, strict=True):
                wanted[at] = own[: len(targets[at])].float().softmax(dim=-1)
        return wanted

    def length(self, example: Dialogue) -> int:
        return len(example.source)

    def examples(self, split: str, files: Sequence[DataFile]) -> list[Dialogue]:
        read = [(file.path, row) for file in files for row in self.job.rows([file], SummariesRow)]
        rows = [(script_of(row, split), row) for _, row in read]
        inferences = self.job.prepared(f"{split}-inferences", rows, self._inferences)
        targets: list[list[str]] = [[] for _ in rows]
        if self.commonsense_model is not None and split == "train":
            targets = self.job.prepared("train-targets", rows, self._targets)
        dialogues = []
        for (path, row), (script, _), found, target in zip(
            read, rows, inferences, targets, strict=True
        ):
            tails = script.tails([TurnInference(**fields) for fields in found])
            window, *more = summary_inputs(self.vocabulary, script.lines, tails)
            # Cutting a dialogue would teach the model to write what it has not read.
            if not more:
                summaries = self._encoded(script, row.summaries)
                (plain,) = summary_inputs(self.vocabulary, script.lines, [None] * len(tails))
                anchor = plain.ids if path in self.method.anchored else None
                dialogues.append(
                    Dialogue(window.ids, summaries, self._encoded(script, target), anchor)
                )
        if too_long := len(rows) - len(dialogues):
            logger.warning("%s: left out %d dialogues longer than the window", split, too_long)
        return dialogues

    def _encoded(self, script: Script, texts: Sequence[str]) -> list[Ids]:
        encode, hide = self.vocabulary.encode, script.stand_ins.hide
        return [self.vocabulary.frame(encode(f" {hide(text)}")) for text in texts]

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
