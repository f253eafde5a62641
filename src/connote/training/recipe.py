"""A training recipe, read from TOML. Unknown keys are refused."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from connote.errors import InputError, first_problem
from connote.text.files import read_text

Share = Annotated[float, Field(ge=0, le=1)]
Matching = Literal["one-to-one", "by-expert", "by-reference", "random"]


class Section(BaseModel, frozen=True, extra="forbid"):
    pass


class DataFile(Section, frozen=True):
    path: str
    # Use a seeded sample of this many rows.
    rows: PositiveInt | None = None
    # A file with more keys for some rows, by "id". Only those rows are used.
    labels: str | None = None


DataFiles = Annotated[
    list[Annotated[DataFile, BeforeValidator(lambda v: {"path": v} if isinstance(v, str) else v)]],
    Field(min_length=1),
]


class Data(Section, frozen=True):
    train: DataFiles
    validation: DataFiles
    corpus: list[str] = []
    # Files whose references must not be retrieved, besides the validation files'.
    held_out: list[str] = []


class Lora(Section, frozen=True):
    rank: PositiveInt = 16
    alpha: PositiveInt = 32
    # The encoder's first layers get no adapter, which spares their backward pass.
    frozen_layers: NonNegativeInt = 0


class Run(Section, frozen=True):
    steps: PositiveInt | None = None
    minutes: PositiveFloat | None = None
    batch_size: PositiveInt
    accumulate: PositiveInt = 1
    learning_rate: PositiveFloat
    warm_up: Annotated[float, Field(ge=0, lt=1)] = 0.05
    weight_decay: Share = 0.01
    dropout: bool = True
    precision: Literal["float32", "bfloat16"] = "float32"
    validate_every: PositiveInt = 200
    save_every: PositiveInt = 50

    @model_validator(mode="after")
    def _has_budget(self) -> Self:
        if not self.steps and not self.minutes:
            raise ValueError("give steps, minutes or both")
        return self


class KnowledgeMethod(Section, frozen=True):
    task: Literal["knowledge"]
    examples_per_relation: PositiveInt | None = None
    tails_per_row: PositiveInt | None = None
    history_share: Share = 0.75


class SummaryMethod(Section, frozen=True):
    task: Literal["summary"]
    knowledge_model: str | None = None
    filter: str | None = None
    history: bool = True
    commonsense_share: Share = 0.8
    # The paper's lambda. At 1 there is no second decoder, which is SICK.
    summary_weight: Annotated[float, Field(gt=0, le=1)] = 0.66
    # Data files on which the model learns to agree with its base, which knows them already.
    anchored: list[str] = []


class StudentMethod(Section, frozen=True):
    task: Literal["student"]
    # Of the turns with no inference. With fewer of them, the student speaks more often.
    silent_share: Share = 1


class JudgeMethod(Section, frozen=True):
    task: Literal["judge"]
    # Of the sentences that set no task, which are nine in ten.
    plain_share: Share = 1


class RetrieverMethod(Section, frozen=True):
    task: Literal["retriever"]
    experts: PositiveInt = 3
    alpha: Annotated[float, Field(ge=0)] = 10
    top_up: bool = False


class GeneratorMethod(Section, frozen=True):
    task: Literal["generator"]
    experts: Annotated[int, Field(ge=1, le=8)] = 3
    retriever: str = "retriever"
    context_share: Share = 0.6
    top_up: bool = False
    matching: Matching = "one-to-one"


Method = Annotated[
    KnowledgeMethod
    | StudentMethod
    | JudgeMethod
    | SummaryMethod
    | RetrieverMethod
    | GeneratorMethod,
    Field(discriminator="task"),
]


class Recipe(Section, frozen=True):
    base: str
    revision: str | None = None
    # An adapter on the same base to go on from: a shipped model's name, or a folder.
    start_from: str | None = None
    # Below 1, that adapter is first shrunk towards the base.
    start_scale: Share = 1
    seed: int = Field(ge=0)
    terms: str = ""
    method: Method
    data: Data
    # Without this section, every weight is trained.
    lora: Lora | None = None
    run: Run


def read_recipe(path: Path) -> Recipe:
    try:
        return Recipe.model_validate(tomllib.loads(read_text(path, max_megabytes=1)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error
    except ValidationError as error:
        raise InputError(f"{path}: {first_problem(error)}") from error
