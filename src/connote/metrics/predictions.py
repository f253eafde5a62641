"""Reading a system's output, and finding each of its rows in the references."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from connote.datasets.rows import read_rows
from connote.errors import InputError
from connote.knowledge.relations import relation_name

# Connote's own rows hold objects with a "text", and other systems' hold plain strings.
Text = Annotated[str, BeforeValidator(lambda v: v.get("text") if isinstance(v, dict) else v)]
Key = tuple[str, int]


class Prediction(BaseModel):
    format: Literal[1] = 1
    # A batch row that failed. It is scored as an empty output.
    error: str | None = None


class PredictedSummary(Prediction):
    id: Any = None
    summary: str | None = None


class PredictedTails(Prediction):
    head: str
    relation: str
    tails: list[Text] | None = Field(None, validation_alias=AliasChoices("inferences", "tails"))


class PredictedSentences(Prediction):
    concepts: tuple[str, str]
    sentences: list[Text] | None = None


@dataclass(frozen=True)
class Layout:
    """How one task's predictions are read and told apart."""

    kind: type[Prediction]
    output: str
    identify: Callable[[Any], object]


SUMMARIES = Layout(PredictedSummary, "summary", lambda row: None if row.id is None else str(row.id))
TAILS = Layout(PredictedTails, "tails", lambda row: (row.head, relation_name(row.relation)))
SENTENCES = Layout(PredictedSentences, "sentences", lambda row: sorted(row.concepts))


def keyed(rows: list[Any], layout: Layout) -> dict[Key, Any]:
    """Rows that share an identity, or have none, are told apart by their order."""
    seen: Counter[str] = Counter()
    found = {}
    for row in rows:
        identity = json.dumps(layout.identify(row), ensure_ascii=False)
        found[identity, seen[identity]] = row
        seen[identity] += 1
    return found


def read_predictions(path: Path, layout: Layout, references: dict[Key, Any]) -> dict[Key, Any]:
    """Give each row's output, or None where the row failed."""
    rows = read_rows(path, layout.kind)
    unnamed = [row for row in rows if layout.identify(row) is None]
    if len(unnamed) == len(rows) == len(references):
        predictions = dict(zip(references, rows, strict=True))
    elif unnamed:
        raise InputError(f'{path} needs an "id" in each row, or as many rows as the references')
    else:
        predictions = keyed(rows, layout)
    for (identity, turn), row in predictions.items():
        if (identity, turn) not in references:
            problem = "comes more often than in" if turn else "is not in"
            raise InputError(f"{path}: the row {identity} {problem} the references")
        if getattr(row, layout.output) is None and not row.error:
            raise InputError(f'{path}: the row {identity} has no "{layout.output}"')
    return {key: getattr(row, layout.output) for key, row in predictions.items()}
