"""What the routes take and give. A request is a batch row with options, and names no model."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from connote.concepts.explainer import Explanation
from connote.conversation.options import DATE_ORDERS, FORMATS
from connote.conversation.turns import Conversation
from connote.datasets.rows import ConceptsRow, DialogueRow, EventRow
from connote.defaults import (
    INFERENCES,
    LENGTHS,
    MOST_INFERENCES,
    MOST_SENTENCES,
    SEED,
    SENTENCES,
    STYLES,
)
from connote.knowledge.inferrer import Inferences
from connote.runtime.preparations import Preparation
from connote.server.links import Link
from connote.summary.result import Summary

# The library checks these, so that there is one list of each.
Format = Annotated[str, Field(json_schema_extra={"enum": [*FORMATS]})]
DateOrder = Annotated[str, Field(json_schema_extra={"enum": [*DATE_ORDERS]})]
Length = Annotated[str, Field(json_schema_extra={"enum": [*LENGTHS]})]
Style = Annotated[str, Field(json_schema_extra={"enum": [*STYLES]})]


class _Request(BaseModel):
    # Any rule on strings also makes pydantic refuse half an emoji, which no tokenizer takes.
    model_config = ConfigDict(extra="forbid", str_min_length=0)


class _Row(_Request):
    id: str | StrictInt | None = Field(None, description="Is repeated in the answer.")


class Reading(_Request):
    format: Format | None = None
    chat: str | None = Field(None, description="One chat of several, by its name.")
    since: str | None = None
    until: str | None = None
    date_order: DateOrder | None = None
    last: int | None = Field(None, ge=1, description="Keep the last turns.")


class ReadRequest(Reading):
    dialogue: str = Field(examples=["Ana: I lost my keys.\nBen: I will bring the spare ones."])
    rename: dict[str, str] = Field({}, description="Speakers' new names, by their old ones.")


class SummarizeRequest(DialogueRow, _Row):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"dialogue": "Ana: I lost my keys.\nBen: I will bring the spare ones."}]
        }
    )
    length: Length | None = Field(None, description="The default is the server's.")
    commonsense: bool | None = Field(None, description="The default is the server's.")
    markdown: bool = Field(False, description="Also give the result as Markdown.")


class InferRequest(EventRow, _Row):
    model_config = ConfigDict(json_schema_extra={"examples": [{"head": "Maya adopted a puppy"}]})
    n: int = Field(INFERENCES, ge=1, le=MOST_INFERENCES, description="For each relation.")


class ExplainRequest(ConceptsRow, _Row):
    model_config = ConfigDict(json_schema_extra={"examples": [{"concepts": ["dog", "sheep"]}]})
    n: int = Field(SENTENCES, ge=1, le=MOST_SENTENCES)
    style: Style = STYLES[0]
    seed: int = SEED
    passages: list[str] | None = Field(None, description="Text to draw on in place of corpora.")
    links: bool = Field(False, description="Also give each sentence cut at its two concepts.")


@dataclass(frozen=True, kw_only=True)
class _Answer:
    format: int
    id: str | int | None = None
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReadAnswer(Conversation, _Answer):
    pass


@dataclass(frozen=True)
class SummarizeAnswer(Summary, _Answer):
    markdown: str | None = None


@dataclass(frozen=True)
class InferAnswer(Inferences, _Answer):
    head: str
    relation: tuple[str, ...] = ()


@dataclass(frozen=True)
class ExplainAnswer(Explanation, _Answer):
    concepts: tuple[str, str]
    links: tuple[Link | None, ...] = ()


@dataclass(frozen=True)
class Refusal:
    error: str
    # Where an export has several chats, their names.
    chats: tuple[str, ...] = ()


@dataclass(frozen=True)
class Health:
    status: Literal["ok"]
    version: str
    jobs: int
    preparing: list[Preparation]
