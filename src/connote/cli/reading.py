"""`connote read`."""

from argparse import Namespace

from connote.cli.terminal import say, say_json
from connote.conversation.reading import read_file


def read(options: Namespace) -> None:
    conversation = read_file(options.path)
    if options.json:
        say_json(conversation)
        return
    for index, turn in enumerate(conversation.turns):
        time = f"[{turn.time}] " if turn.time else ""
        first, *rest = turn.text.split("\n")
        say(f"{index:<4} {time}{turn.speaker or '(no speaker)'}: {first}")
        for line in rest:
            say(line, indent=" " * 7)
