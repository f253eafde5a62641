"""Connote says what a text leaves unsaid. Names load on first use, so that importing is quick."""

from importlib import import_module
from typing import TYPE_CHECKING

from connote.errors import ConnoteError, InputError, ModelError

if TYPE_CHECKING:
    from connote.api import explain, infer, read, summarize
    from connote.concepts.explainer import Explainer, Explanation
    from connote.conversation.turns import Conversation, Turn
    from connote.knowledge.inferrer import Event, Inferences, Inferrer
    from connote.summary.result import Summary
    from connote.summary.summarizer import Summarizer

__version__ = "0.1.0"
__all__ = [
    "ConnoteError",
    "Conversation",
    "Event",
    "Explainer",
    "Explanation",
    "Inferences",
    "Inferrer",
    "InputError",
    "ModelError",
    "Summarizer",
    "Summary",
    "Turn",
    "explain",
    "infer",
    "read",
    "summarize",
]
_HOMES = {"Event": "knowledge.inferrer", "Turn": "conversation.turns"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'connote' has no attribute {name!r}")
    return getattr(import_module(f"connote.{_HOMES.get(name, 'api')}"), name)
