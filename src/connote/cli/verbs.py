"""`connote summarize`, `infer` and `explain`."""

from argparse import Namespace

from connote.cli.progress import progress
from connote.cli.reading import read_conversation
from connote.cli.summary_view import show_chapter, show_text
from connote.cli.terminal import notice, say, say_json
from connote.concepts.explainer import Explainer
from connote.concepts.pair import Pair
from connote.knowledge.inferrer import Event, Inferrer
from connote.summary.markdown import markdown
from connote.summary.result import Chapter
from connote.summary.summarizer import Summarizer
from connote.text.sentences import capitalised


def summarizer(options: Namespace) -> Summarizer:
    return Summarizer(
        options.model,
        commonsense=not options.no_commonsense,
        knowledge_model=options.knowledge_model,
        filter=options.filter,
        history=not options.no_history,
        length=options.length,
    )


def inferrer(options: Namespace) -> Inferrer:
    return Inferrer(options.model, n=options.n)


def explainer(options: Namespace) -> Explainer:
    return Explainer(
        options.model,
        n=options.n,
        corpus=options.corpus,
        style=options.style,
        seed=options.seed,
        retriever=options.retriever,
        decoding=options.decoding,
        top_up=options.top_up,
    )


def hint_at_corpus(model: Explainer) -> None:
    if not model.has_corpus:
        notice("No corpus is in use. For more varied sentences, run `connote corpus add FILE`.")


def summarize(options: Namespace) -> None:
    model = summarizer(options)
    conversation = read_conversation(options)
    with progress("chapters") as report:

        def on_chapter(chapter: Chapter, number: int, total: int) -> None:
            if total > 1:
                report(number, total)
                if not options.json and not options.markdown:
                    show_chapter(chapter)

        result = model.summarize(conversation, on_chapter)
    if options.json:
        say_json(result)
    elif options.markdown:
        say(markdown(result))
    else:
        show_text(result)


def infer(options: Namespace) -> None:
    event = Event.of(options.text, options.relation, options.context)
    (result,) = inferrer(options).infer_many([event])
    if options.json:
        say_json(result)
        return
    for relation in event.relations:
        texts = [found.text for found in result.inferences if found.relation == relation.name]
        say(f"{capitalised(relation.plain_name)}: {'; '.join(texts) or '(none)'}")


def explain(options: Namespace) -> None:
    pair, model = Pair.of(options.first, options.second), explainer(options)
    (result,) = model.explain_many([pair])
    if options.json:
        say_json(result)
    else:
        for sentence in result.sentences:
            say(sentence.text)
            for context in sentence.contexts if options.contexts else ():
                say(f"- {context}{' (made up)' * (context in sentence.made_up)}", indent="  ")
    hint_at_corpus(model)
