"""The rows that data files hold."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from connote.datasets.reading import read_records
from connote.errors import InputError, first_problem
from connote.text.words import split_words

Row = TypeVar("Row", bound=BaseModel)
Texts = Annotated[
    list[str],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value or []),
]


class DialogueRow(BaseModel):
    dialogue: str


class EventRow(BaseModel):
    head: str
    relation: Texts = []
    context: Texts = []


class ConceptsRow(BaseModel):
    concepts: tuple[str, str]


class TurnInference(BaseModel):
    turn: int
    relation: str
    text: str


class InferencesRow(DialogueRow):
    id: Any = None
    inferences: list[TurnInference]


class JudgedInference(TurnInference):
    good: bool


class SentenceTask(BaseModel):
    turn: int
    sentence: int
    owner: str | None


class JudgedRow(DialogueRow):
    id: Any = None
    inferences: list[JudgedInference] = []
    # None where no one looked for them.
    follow_ups: list[SentenceTask] | None = None


class SummariesRow(BaseModel):
    id: Any = None
    dialogue: str = ""
    summaries: Texts = Field(min_length=1)
    inferences: list[TurnInference] | None = None
    target_commonsense: Texts = []

    @model_validator(mode="before")
    @classmethod
    def _take_one_summary(cls, row: Any) -> Any:
        single = isinstance(row, dict) and "summary" in row
        return {"summaries": row["summary"], **row} if single else row


class TailsRow(BaseModel):
    head: str
    relation: str
    tails: Texts
    context: Texts = []
    question: str = ""


class ReferencesRow(ConceptsRow):
    references: Texts = Field(min_length=1)


class PreparedRow(ReferencesRow):
    """A pair that may bring its own candidate pool, or its own contexts for each expert."""

    pool: list[str] | None = None
    contexts: list[list[str]] | None = None


class ConceptSetRow(BaseModel):
    concepts: list[str] = Field(min_length=2)
    references: Texts


class _Labels(BaseModel, extra="allow"):
    id: str | int


def sentence_key(sentence: str) -> str:
    """Sentences that differ only in case, punctuation and spacing ("do n't") share a key."""
    return "".join(split_words(sentence))


def validate(fields: dict[str, Any], kind: type[Row]) -> Row:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise InputError(first_problem(error)) from error


def read_rows(path: Path, kind: type[Row], labels: Path | None = None) -> list[Row]:
    """With `labels`, give the rows whose "id" is in that file too, with the keys of both."""
    required = [name for name, field in kind.model_fields.items() if field.is_required()]
    more = {str(row.id): row.model_dump() for row in read_rows(labels, _Labels)} if labels else {}
    rows = []
    for record in read_records(path, ["id"] if labels else required):
        try:
            if record.error:
                raise InputError(record.error)
            own = more.pop(str(record.fields.get("id")), {})
            if own or not labels:
                rows.append(validate(record.fields | own, kind))
        except InputError as error:
            raise InputError(f"{record.where(path)}: {error}") from error
    if more:
        raise InputError(f"{labels} has the id {min(more)}, which {path} lacks")
    return rows
