import random
import re
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np
import pytest

import connote
from connote.conversation.turns import Conversation, Turn
from connote.summary.chapters import split_chapters
from connote.summary.filler import without_filler
from connote.summary.overview import choose_sentences
from connote.summary.script import Script

LONG = "\n".join(f"Ana: the dog has keys number {number}" for number in range(400))


def script_of(texts, times=None):
    times = times or [None] * len(texts)
    return Script(Conversation(tuple(map(Turn, ["Ana"] * len(texts), texts, times))))


def test_chapters_cover_every_line_and_keep_turns_whole():
    draw = random.Random(0)
    for _ in range(150):
        texts = ["word " * draw.choice([1, 1, 1, 300]) for _ in range(draw.randint(1, 80))]
        hours = np.cumsum(draw.choices([0, 0, 0, 0, 5], k=len(texts))).tolist()
        times = [(datetime(2026, 1, 1) + timedelta(hours=n)).isoformat() for n in hours]
        script = script_of(texts, times)
        turns, sizes = [line.turn for line in script.lines], []
        sizes += (draw.randint(1, 40) for _ in turns)
        vectors = np.random.default_rng(0).normal(size=(len(turns), 4)).astype(np.float32)
        spans = split_chapters(script, sizes, vectors, 100)
        assert [at for span in spans for at in span] == [*range(len(turns))] and all(spans)
        assert all(turns[span.start - 1] != turns[span.start] for span in spans[1:])
        for span in spans:
            assert sum(sizes[at] for at in span) <= 100 or turns[span[0]] == turns[span[-1]]


def test_chapters_start_with_a_new_topic_or_after_a_pause():
    topics = [0] * 31 + [1] * 45 + [2] * 12
    vectors = np.eye(3, dtype=np.float32)[topics]
    spans = split_chapters(script_of(["a"] * 88), [2] * 88, vectors, 100)
    assert [span.start for span in spans] == [0, 31, 76]
    times = ["2026-01-01T09:00:00"] * 40 + ["2026-01-02T09:00:00"] * 48
    spans = split_chapters(script_of(["a"] * 88, times), [2] * 88, vectors, 100)
    assert [span.start for span in spans] == [0, 40, 76]


def test_filler_goes_from_speech_but_not_from_typing():
    spoken = {
        "Um , so the the case is , uh , 5 mm thick {vocalsound} .": "so the case is, 5 mm thick.",
        "Yeah . Mm-hmm .": "",
        "Is it, you know, uh, cheap ?": "Is it, cheap?",
        "Yeah .": "Yeah.",
        "Erm, the umbrella is at the ER. [inaudible]": "the umbrella is at the ER.",
    }
    assert without_filler([*spoken]) == [*spoken.values()]
    assert without_filler(["Hmm, ok", "yeah"]) == ["Hmm, ok", "yeah"]


def test_the_overview_prefers_the_central_and_the_decided_and_never_repeats():
    texts = ["Ana sings", "Ben sings", "Ana cooks", "Ben decided", "Ana walks"]

    def embed(verbs):
        return np.eye(4)[[["sings", "cooks", "decided", "walks"].index(verb) for verb in verbs]]

    chosen = [choose_sentences(texts, ["Ana", "Ben"], embed, budget) for budget in (1, 4, 8)]
    assert chosen == [[0], [0, 3], [0, 2, 3, 4]]
    ended = [choose_sentences(texts, ["Ana", "Ben"], embed, budget, 1) for budget in (4, 6)]
    assert ended == [[0, 3], [0, 3, 4]]


@pytest.fixture
def first_numbers(script):
    script("summary", lambda read: [f"It is {re.findall(r'[0-9]+', read)[0]} or so."])


def test_chapters_stream_in_order_and_the_summary_is_shorter(first_numbers):
    seen = []
    result = connote.Summarizer(commonsense=False).summarize(LONG, lambda *told: seen.append(told))
    total = len(result.chapters)
    assert total > 5 and seen == [(one, n, total) for n, one in enumerate(result.chapters, 1)]
    assert all(one.last_turn + 1 == other.first_turn for one, other in pairwise(result.chapters))
    for one in result.chapters:
        assert one.summary == f"It is {one.first_turn} or so."
        assert all(one.first_turn <= turn <= one.last_turn for turn in one.sentences[0].turns)
    assert set(result.sentences) <= {one for part in result.chapters for one in part.sentences}
    assert connote.Summarizer(commonsense=False).summarize_many([LONG]) == [result]


def test_a_late_decision_reaches_the_summary_of_2000_turns(script):
    script("summary", lambda read: ["It is a cat." if "cat" in read else "The dog has the keys."])
    chat = "\n".join([LONG] * 5).splitlines()
    chat[-9] = "Ben: a cat it is"
    assert "It is a cat." in connote.summarize("\n".join(chat), commonsense=False).summary


def test_length(script, cli, tmp_path):
    sentence = "The dog has the keys and will not give them back to anyone at all, {}."
    script("summary", lambda _: [" ".join(map(sentence.format, ["ever", "sadly", "again"]))])
    chat = "Ana: the dog has my keys\nBen: and he will not give them back"
    counts = [
        len(connote.summarize(chat, commonsense=False, length=length).sentences)
        for length in ("short", "auto")
    ]
    assert counts == [1, 3]
    with pytest.raises(connote.InputError, match="unknown length"):
        connote.Summarizer(length="huge")


def test_the_terminal_gets_chapters_and_then_the_summary(first_numbers, cli, tmp_path):
    (tmp_path / "chat.txt").write_text(LONG)
    shown = cli("summarize", tmp_path / "chat.txt", "--no-commonsense").out
    assert shown.startswith("Turns 0 to ") and shown.index(" to 399: ") < shown.index("Summary\n")


def test_markdown_cites_turns_and_keeps_markup_as_text(script, cli, tmp_path):
    script("summary", lambda _: ["Ana has a *cat* & a dog."])
    (tmp_path / "chat.txt").write_text("Ana: I will bring <b>the</b> [cat](x) and a dog tonight")
    assert cli("summarize", tmp_path / "chat.txt", "--no-commonsense", "--markdown").out == (
        "## Summary\n\nAna has a \\*cat\\* \\& a dog. (turn 0)\n\n## Follow-ups\n\n"
        "- Ana: “I will bring \\<b\\>the\\</b\\> \\[cat\\](x) and a dog tonight” (turn 0)\n"
    )


def test_one_endless_turn_still_gets_a_short_summary(first_numbers):
    speech = " ".join(f"The dog has keys number {number}." for number in range(3000))
    result = connote.summarize(f"Ana: {speech}", commonsense=False, length="short")
    (chapter,) = result.chapters
    assert len(result.summary.split()) < 110 < len(chapter.summary.split())
