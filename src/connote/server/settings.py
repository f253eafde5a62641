"""What the person who starts the server decides, and a request cannot."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from connote.defaults import BODY_MEGABYTES, LENGTHS, QUEUE
from connote.errors import InputError

_SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Access:
    token: str | None = field(default=None, repr=False)
    # Besides localhost and the address that a request comes in on.
    host_names: Sequence[str] = ()
    queue: int = QUEUE
    max_megabytes: int = BODY_MEGABYTES

    def __post_init__(self) -> None:
        if min(self.queue, self.max_megabytes) < 1:
            raise InputError("--queue and --max-megabytes must be at least 1")
        if self.token is not None and (
            len(self.token) < _SHORTEST_TOKEN or not all("!" <= one <= "~" for one in self.token)
        ):
            raise InputError(
                f"CONNOTE_TOKEN needs at least {_SHORTEST_TOKEN} ASCII characters, and no space"
            )


@dataclass(frozen=True)
class Models:
    summary: str = "best"
    commonsense: bool = True
    knowledge_model: str | None = None
    filter: str | None = None
    history: bool = True
    length: str = LENGTHS[0]
    infer: str = "knowledge"
    explain: str = "generator"
    retriever: str = "retriever"
    # None leaves the choice to `Explainer`.
    corpora: Sequence[str] | None = None
