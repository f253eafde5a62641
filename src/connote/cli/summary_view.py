"""A summary as terminal text."""

import sys

from connote.cli.terminal import say
from connote.summary.markdown import span, titled_lists
from connote.summary.result import Chapter, Summary


def show_chapter(chapter: Chapter) -> None:
    say(f"{span(chapter)}: {chapter.summary}\n")
    sys.stdout.flush()  # a pipe would hold it back until the end


def show_text(result: Summary) -> None:
    """The chapters of a long conversation have been shown as they were finished."""
    if len(result.chapters) > 1:
        say("Summary")
    say(result.summary)
    for title, items in titled_lists(result).items():
        if items:
            say(f"\n{title}")
        for text in dict.fromkeys(text for text, _ in items):
            say(f"- {text}", indent="  ")
