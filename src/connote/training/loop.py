"""The one training loop.

A step's batches and random numbers depend only on the seed and the step's number, so a
checkpoint needs no sampler or generator state for a resumed run to be exact.
"""

import json
import logging
import math
import time
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any

import torch
from accelerate import Accelerator

from connote.errors import InputError, ModelError
from connote.training.checkpoint import (
    Progress,
    Tensors,
    load_checkpoint,
    save_checkpoint,
    trainable,
)
from connote.training.objective import Objective
from connote.training.recipe import Run

logger = logging.getLogger(__name__)

_BATCHES_SORTED_TOGETHER = 50


def spent(run: Run, step: float, seconds: float) -> float:
    """The share of the budget that is used, by steps or by time, whichever is greater."""
    return max(step / (run.steps or math.inf), seconds / 60 / (run.minutes or math.inf))


def learning_rate(run: Run, share: float) -> float:
    """A linear rise, then a linear fall to nothing at the budget's end."""
    rise = share / run.warm_up if run.warm_up else 1.0
    return run.learning_rate * max(0.0, min(rise, (1 - share) / (1 - run.warm_up)))


class Loop:
    def __init__(self, objective: Objective[Any], accelerator: Accelerator) -> None:
        self.objective, self.accelerator = objective, accelerator
        self.job, self.run = objective.job, objective.job.recipe.run
        self.train_examples = objective.examples("train", self.job.recipe.data.train)
        self.validation_examples = objective.examples("validation", self.job.recipe.data.validation)
        if not self.train_examples or not self.validation_examples:
            raise InputError("the train or the validation files hold no usable example")

        objective.to(accelerator.device)
        parameters = [parameter for parameter in objective.parameters() if parameter.requires_grad]
        self.optimizer = torch.optim.AdamW(
            parameters, weight_decay=self.run.weight_decay, fused=True
        )
        self.checkpoint = self.job.work / "checkpoint.safetensors"
        self.progress = Progress()
        self.best: Tensors = {}
        if self.checkpoint.is_file():
            self.progress, self.best = load_checkpoint(self.checkpoint, objective, self.optimizer)
            logger.info("Resuming at step %d", self.progress.step)
        self.module = accelerator.prepare(objective)

    def train(self) -> Progress:
        """Spend the budget, and leave the objective with the weights that validated best."""
        run, progress = self.run, self.progress
        per_step = run.accumulate * self.accelerator.num_processes
        batches = islice(self._batches(), progress.step * per_step, None)
        losses = []
        finished = spent(run, progress.step, progress.seconds) >= 1
        while not finished:
            losses.append(self._step(list(islice(batches, per_step))))
            finished = spent(run, progress.step, progress.seconds) >= 1
            validating = finished or progress.step % run.validate_every == 0
            if validating or progress.step % run.save_every == 0:
                record = {"loss": round(sum(losses) / len(losses), 4), **self.objective.tally}
                if validating:
                    record["validation_loss"] = round(self._validate(), 4)
                self._save(record)
                losses.clear()
                self.objective.tally.clear()
        self.objective.load_state_dict(self.best, strict=False)
        return progress

    def autocast(self) -> torch.autocast:
        """Accelerate's own would fix one precision for the whole process."""
        halved = self.run.precision == "bfloat16"
        return torch.autocast(self.accelerator.device.type, torch.bfloat16, enabled=halved)

    def _batches(self) -> Iterator[Sequence[Any]]:
        size = self.run.batch_size
        for epoch in count():
            draw = self.job.random(f"epoch {epoch}")
            examples = draw.sample(self.train_examples, len(self.train_examples))
            batches = []
            for group in _chunks(examples, size * _BATCHES_SORTED_TOGETHER):
                batches += _chunks(sorted(group, key=self.objective.length), size)
            yield from draw.sample(batches, len(batches))

    def _step(self, batches: Sequence[Sequence[Any]]) -> float:
        accelerator, progress, started = self.accelerator, self.progress, time.monotonic()
        rank = accelerator.process_index
        torch.manual_seed(self.job.random(f"step {progress.step} {rank}").getrandbits(32))
        self.objective.train(self.run.dropout)
        total = 0.0
        for batch in batches[rank :: accelerator.num_processes]:
            with self.autocast():
                loss = self.module(batch) / self.run.accumulate
            accelerator.backward(loss)
            total += loss.item()
        total = self._mean_of_processes(total)
        if not math.isfinite(total):
            raise ModelError(f"the loss is {total} at step {progress.step}; lower learning_rate")
        accelerator.clip_grad_norm_(self.objective.parameters(), 1.0)
        share = spent(self.run, progress.step + 0.5, progress.seconds)
        self.optimizer.param_groups[0]["lr"] = learning_rate(self.run, share)
        self.optimizer.step()
        self.optimizer.zero_grad()
        # Processes must agree on the clock, or they would stop at different steps.
        progress.seconds += self._mean_of_processes(time.monotonic() - started)
        progress.step += 1
        return total

    def _mean_of_processes(self, value: float) -> float:
        own = torch.tensor(value, device=self.accelerator.device)
        return float(self.accelerator.reduce(own, "mean"))

    @torch.no_grad()
    def _validate(self) -> float:
        self.objective.eval()
        examples = sorted(self.validation_examples, key=self.objective.length)
        batches = _chunks(examples, self.run.batch_size)
        with self.autocast():
            total: float = sum(self.module(batch).item() * len(batch) for batch in batches)
        loss = total / len(examples)
        if self.progress.best_loss is None or loss < self.progress.best_loss:
            self.progress.best_loss, self.progress.best_step = loss, self.progress.step
            self.best = trainable(self.objective)
        return loss

    def _save(self, record: dict[str, float]) -> None:
        if not self.accelerator.is_main_process:
            return
        save_checkpoint(self.checkpoint, self.objective, self.optimizer, self.progress, self.best)
        record = {
            "step": self.progress.step,
            "minutes": round(self.progress.seconds / 60, 1),
        } | record
        with (self.job.work / "log.jsonl").open("a", encoding="utf-8") as log:
            log.write(json.dumps(record) + "\n")
        logger.info("  ".join(f"{name} {value}" for name, value in record.items()))


def _chunks(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
