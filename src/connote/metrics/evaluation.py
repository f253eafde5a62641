"""`evaluate`: a signed report on saved predictions."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from connote import __version__
from connote.datasets.rows import ReferencesRow, SummariesRow, TailsRow, read_rows
from connote.errors import InputError
from connote.knowledge.relations import PAPER_RELATIONS, relation_name
from connote.metrics.dimongen import dimongen_measures
from connote.metrics.intervals import RESAMPLES, Measure, Score, estimate
from connote.metrics.predictions import SENTENCES, SUMMARIES, TAILS, Layout, keyed, read_predictions
from connote.metrics.rouge import best_rouge_l, summary_rouge

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Report:
    rows: int
    scores: dict[str, Score]
    # Every choice that moves the figures.
    signature: str


@dataclass(frozen=True)
class Task:
    layout: Layout
    references: type[Any]
    measures: Callable[[list[Any], list[Any]], dict[str, Measure]]
    settings: str
    counts: Callable[[Any], bool] = lambda row: True


def summaries_task(with_bertscore: bool) -> Task:
    def measures(outputs: list[str | None], rows: list[SummariesRow]) -> dict[str, Measure]:
        texts, references = [text or "" for text in outputs], [row.summaries for row in rows]
        found = summary_rouge(texts, references)
        if with_bertscore:
            from connote.metrics.bertscore import bertscore

            found["BERTScore"] = bertscore(texts, references)
        return found

    settings = "stem=on refs=mean" + " bertscore=bert-base-uncased:9" * with_bertscore
    return Task(SUMMARIES, SummariesRow, measures, settings)


def inferences_task(relations: Sequence[str]) -> Task:
    """Rows count if they are of these relations and have a reference other than "none"."""
    names = [*map(relation_name, relations or PAPER_RELATIONS)]

    def measures(outputs: list[list[str] | None], rows: list[TailsRow]) -> dict[str, Measure]:
        firsts = [next(iter(_without_none(tails or [])), "") for tails in outputs]
        return {"ROUGE-L": best_rouge_l(firsts, [_without_none(row.tails) for row in rows])}

    def counts(row: TailsRow) -> bool:
        return relation_name(row.relation) in names and bool(_without_none(row.tails))

    settings = f"stem=on refs=best output=first relations={','.join(names)}"
    return Task(TAILS, TailsRow, measures, settings, counts)


def explanations_task() -> Task:
    def measures(outputs: list[list[str] | None], rows: list[ReferencesRow]) -> dict[str, Measure]:
        candidates = [[text.strip() for text in texts or []] for texts in outputs]
        concepts, references = [row.concepts for row in rows], [row.references for row in rows]
        return dimongen_measures(concepts, candidates, references)

    return Task(SENTENCES, ReferencesRow, measures, "tok=spaces case=kept quality=oracle")


def evaluate(
    task: Task, predictions: Path, references: Path, against: Path | None = None, seed: int = 0
) -> Report:
    gold = keyed(read_rows(references, task.references), task.layout)
    wanted = [key for key, row in gold.items() if task.counts(row)]
    systems = [read_predictions(path, task.layout, gold) for path in (predictions, against) if path]
    keys = [key for key in wanted if all(key in system for system in systems)]
    if not keys:
        raise InputError(f"no row of {references} can be scored ({task.settings})")
    if len(keys) < len(wanted):
        logger.warning("Scoring the %d of %d rows that have predictions", len(keys), len(wanted))
    if failed := sum(system[key] is None for system in systems for key in keys):
        logger.warning("%d failed rows are scored as empty", failed)

    rows = [gold[key] for key in keys]
    ours, *theirs = (task.measures([system[key] for key in keys], rows) for system in systems)
    scores = {
        name: estimate(measure, theirs[0].get(name) if theirs else None, len(keys), seed)
        for name, measure in ours.items()
    }
    settings = task.settings
    if task.layout is SENTENCES:
        outputs = sum(len(systems[0][key] or []) for key in keys) / len(keys)
        settings += f" outputs={outputs:.3g}"
    signature = (
        f"rows={len(keys)} {settings} resamples={RESAMPLES} seed={seed} connote={__version__}"
    )
    return Report(len(keys), scores, signature)


def _without_none(tails: Sequence[str]) -> list[str]:
    return [tail for tail in tails if tail.strip().lower() not in ("", "none")]
