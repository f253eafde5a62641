"""One function for each verb. Models stay loaded between calls."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from connote.concepts.corpus import CorpusSource
from connote.concepts.explainer import Explainer, Explanation
from connote.conversation.options import ReadOptions
from connote.conversation.reading import parse, read_file
from connote.conversation.turns import Conversation
from connote.defaults import DECODINGS, INFERENCES, LENGTHS, SEED, SENTENCES, STYLES
from connote.knowledge.inferrer import Inferences, Inferrer
from connote.summary.result import Summary
from connote.summary.summarizer import Summarizer


def read(
    source: str | Path,
    *,
    format: str | None = None,
    chat: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    date_order: str | None = None,
    last: int | None = None,
    rename: Mapping[str, str] | None = None,
) -> Conversation:
    """Read a file, zip or folder. A string with a line break in it is read as the text itself."""
    options = ReadOptions(format, chat, since, until, date_order, last, rename or {})
    if isinstance(source, str) and "\n" in source:
        return parse(source, options=options)
    return read_file(Path(source), options)


def summarize(
    conversation: str | Path | Conversation,
    *,
    model: str | Path = "best",
    commonsense: bool = True,
    knowledge_model: str | Path | None = None,
    filter: str | None = None,
    history: bool = True,
    length: str = LENGTHS[0],
) -> Summary:
    """Summarise `Name: text` lines. A string is the conversation's text; a `Path` is a file."""
    summarizer = Summarizer(
        model,
        commonsense=commonsense,
        knowledge_model=knowledge_model,
        filter=filter,
        history=history,
        length=length,
    )
    return summarizer.summarize(conversation)


def infer(
    text: str,
    relations: str | Sequence[str] = (),
    *,
    context: str | Sequence[str] = (),
    n: int = INFERENCES,
    model: str | Path = "knowledge",
) -> Inferences:
    """Give up to `n` inferences for each relation, best first. The default is SICK's eight."""
    return Inferrer(model, n=n).infer(text, relations, context)


def explain(
    first: str,
    second: str,
    *,
    n: int = SENTENCES,
    corpus: CorpusSource | Sequence[CorpusSource] | None = None,
    style: str = STYLES[0],
    seed: int = SEED,
    model: str | Path = "generator",
    retriever: str | Path = "retriever",
    decoding: str = DECODINGS[0],
    top_up: bool | None = None,
) -> Explanation:
    """Write up to `n` different sentences that use both concepts."""
    explainer = Explainer(
        model,
        n=n,
        corpus=corpus,
        style=style,
        seed=seed,
        retriever=retriever,
        decoding=decoding,
        top_up=top_up,
    )
    return explainer.explain(first, second)
