"""Each request as a job, and the lane that it waits in."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from connote.batch.answers import Verb
from connote.batch.verbs import explaining, inferring, summarizing
from connote.concepts.corpus import Corpus
from connote.concepts.explainer import Explainer, Explanation
from connote.concepts.pair import Pair
from connote.concepts.sources import Source
from connote.conversation.options import ReadOptions
from connote.conversation.reading import parse, read_content
from connote.conversation.turns import Conversation
from connote.datasets.records import Fields
from connote.errors import SeveralChatsError
from connote.knowledge.inferrer import Inferrer
from connote.server.jobs import Job, stop_if_abandoned
from connote.server.lanes import Lane
from connote.server.links import find_link
from connote.server.replies import Reply
from connote.server.schemas import (
    ExplainRequest,
    InferRequest,
    Reading,
    ReadRequest,
    SummarizeRequest,
)
from connote.server.settings import Access, Models
from connote.summary.markdown import markdown
from connote.summary.result import Chapter, Summary
from connote.summary.summarizer import Summarizer

# About one chapter, and a corpus that takes about as long to index.
_LONG_DIALOGUE_CHARACTERS, _LONG_PASSAGES_CHARACTERS = 4000, 200_000


class Service:
    def __init__(self, models: Models, access: Access) -> None:
        self._models, self._max_megabytes = models, access.max_megabytes
        # A file is indexed once, here.
        self._corpora = [*map(Corpus.open, models.corpora)] if models.corpora else None
        # A wrong name then stops the server from starting. Nothing loads until it is used.
        self._summarizer(models.length, commonsense=True)
        Inferrer(models.infer)
        Explainer(models.explain, corpus=[], retriever=models.retriever)

        self._reading, self._summaries = Lane(threads=2), Lane(batch=8)
        # A pair is sampled on its own, so that its seed alone decides its sentences.
        self._inferences, self._explanations = Lane(batch=8), Lane()
        # Long jobs run beside the short ones, and can never fill the queue.
        self._long = Lane(threads=3, places=max(access.queue // 4, 1))

    @property
    def jobs(self) -> int:
        short = (self._reading, self._summaries, self._inferences, self._explanations)
        return sum(map(len, (*short, self._long)))

    def read(self, request: ReadRequest) -> Reply:
        options = request.model_dump(exclude={"dialogue"})
        return self._read(lambda: parse(request.dialogue, "the text", ReadOptions(**options)))

    def upload(self, content: bytes, reading: Reading) -> Reply:
        def read() -> Conversation:
            options = ReadOptions(**reading.model_dump())
            return read_content(content, "the file", "the chat", options, self._max_megabytes)

        return self._read(read)

    def summarize(self, request: SummarizeRequest) -> Reply:
        length = self._models.length if request.length is None else request.length
        guesses = self._models.commonsense if request.commonsense is None else request.commonsense
        is_long = len(request.dialogue) > _LONG_DIALOGUE_CHARACTERS

        def verb(job: Job) -> Verb:
            summarizer = self._summarizer(length, guesses)

            def on_chapter(chapter: Chapter, number: int, total: int) -> None:
                stop_if_abandoned(job)
                job.tell("chapter", number=number, total=total, chapter=chapter)

            def run(conversations: Sequence[Conversation]) -> Sequence[Summary | Fields]:
                if is_long:
                    results = [summarizer.summarize(one, on_chapter) for one in conversations]
                else:
                    results = summarizer.summarize_many(conversations)
                return [*map(_with_markdown, results)] if request.markdown else results

            return replace(summarizing(summarizer), run=run)

        job = Job(_row(request), verb, (length, guesses, request.markdown))
        return Reply(self._long if is_long else self._summaries, job)

    def infer(self, request: InferRequest) -> Reply:
        def verb(job: Job) -> Verb:
            return inferring(Inferrer(self._models.infer, n=request.n), (), ())

        return Reply(self._inferences, Job(_row(request), verb, request.n))

    def explain(self, request: ExplainRequest) -> Reply:
        passages = request.passages

        def verb(job: Job) -> Verb:
            explainer = Explainer(
                self._models.explain,
                n=request.n,
                corpus=self._corpora if passages is None else [Corpus.of([Source(passages)])],
                style=request.style,
                seed=request.seed,
                retriever=self._models.retriever,
            )

            def run(pairs: Sequence[Pair]) -> Sequence[Explanation | Fields]:
                results = explainer.explain_many(pairs)
                return [*map(_with_links, pairs, results)] if request.links else results

            return replace(explaining(explainer), run=run)

        is_long = sum(map(len, passages or ())) > _LONG_PASSAGES_CHARACTERS
        return Reply(self._long if is_long else self._explanations, Job(_row(request), verb))

    def _summarizer(self, length: str, commonsense: bool) -> Summarizer:
        """This is quick: summarisers share their loaded models."""
        return Summarizer(
            self._models.summary,
            commonsense=commonsense,
            knowledge_model=self._models.knowledge_model,
            filter=self._models.filter,
            history=self._models.history,
            length=length,
        )

    def _read(self, read: Callable[[], Conversation]) -> Reply:
        def check(fields: Fields) -> Conversation | Fields:
            try:
                return read()
            except SeveralChatsError as error:
                return {"error": str(error), "chats": error.chats}

        return Reply(self._reading, Job({}, lambda job: Verb(check, list)))


def _row(request: SummarizeRequest | InferRequest | ExplainRequest) -> Fields:
    return request.model_dump(exclude_unset=True, exclude={"passages"})


def _with_markdown(result: Summary) -> Fields:
    return vars(result) | {"markdown": markdown(result)}


def _with_links(pair: Pair, result: Explanation) -> Fields:
    return vars(result) | {"links": [find_link(pair, one.text) for one in result.sentences]}
