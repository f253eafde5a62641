"""A summary as Markdown."""

import re
from collections.abc import Sequence

from connote.summary.result import Chapter, Summary, SummarySentence

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def markdown(result: Summary) -> str:
    blocks = ["## Summary", _cited(result.sentences)]
    if len(result.chapters) > 1:
        blocks.append("## Chapters")
        blocks += [f"**{span(one)}.** {_cited(one.sentences)}" for one in result.chapters]
    for title, items in titled_lists(result).items():
        lines = [f"- {_cited([SummarySentence(text, (turn,))])}" for text, turn in items]
        blocks += [f"## {title}", "\n".join(lines)] if lines else []
    return "\n\n".join(blocks)


def titled_lists(result: Summary) -> dict[str, list[tuple[str, int]]]:
    return {
        "Left unsaid (guesses)": [(guess.text, guess.turn) for guess in result.commonsense],
        "Follow-ups": [
            (f"{task.owner or 'Anyone'}: “{task.text}”", task.turn) for task in result.follow_ups
        ],
    }


def span(chapter: Chapter) -> str:
    return f"Turns {chapter.first_turn} to {chapter.last_turn}"


def _cited(sentences: Sequence[SummarySentence]) -> str:
    return " ".join(
        f"{_escaped(one.text)} (turn{'s' * (len(one.turns) > 1)} {', '.join(map(str, one.turns))})"
        for one in sentences
    )


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
