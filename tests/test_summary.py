import random
import re

import numpy as np
import pytest

import connote
from connote.conversation.reading import parse
from connote.knowledge.relations import RELATIONS, Tail
from connote.runtime.vocabulary import Vocabulary
from connote.summary.evidence import supporting_turns
from connote.summary.model_input import split_evenly, summary_inputs
from connote.summary.screening import each_name_once
from connote.summary.script import Script

CHAT = (
    "Łukasz: I lost my keys at the station.\n王芳: Ok\n王芳: I will bring the spare ones tonight!\n"
)


def test_cross_concatenation(tiny):
    vocabulary = Vocabulary.of_base(tiny("bart"))
    lines = Script(parse("Ana: keys <extra_id_98>\nBen: ok")).lines
    (window,) = summary_inputs(
        vocabulary, lines, [Tail(RELATIONS["xWant"], "to find them", 1), None]
    )
    encode, opening, closing = vocabulary.encode, 4, 5
    first, second = encode(" Ana: keys [extra_id_98]"), encode(" Ben: ok")
    assert window.ids == [
        0,
        *first,
        opening,
        *encode(" may want to find them"),
        closing,
        *second,
        2,
    ]


def test_windows_cover_every_line_and_divide_only_huge_turns():
    draw = random.Random(0)
    for _ in range(300):
        turns = sorted(draw.choices(range(25), k=draw.randint(1, 60)))
        sizes = [draw.randint(1, 40) for _ in turns]
        spans = split_evenly(turns, sizes, 100)
        assert [at for span in spans for at in span] == [*range(len(turns))]
        assert all(0 < sum(sizes[at] for at in span) <= 100 for span in spans)
        for span in spans[1:]:
            if (turn := turns[span.start]) == turns[span.start - 1]:
                assert sum(size for t, size in zip(turns, sizes, strict=True) if t == turn) > 100


def test_windows_are_of_like_size():
    assert split_evenly(range(12), [10] * 12, 100) == [range(6), range(6, 12)]


def test_the_result_has_names_as_typed(script, cli, tmp_path):
    script(
        "student", lambda asked: [f"may intend to thank {'Lukasz' if 'spare' in asked else 'Alex'}"]
    )
    script("summary", lambda _: ["Lukasz: I lost my keys at the station. Alex will help."])
    (tmp_path / "chat.txt").write_text(CHAT, encoding="utf-8")
    result = cli("summarize", tmp_path / "chat.txt", "--json").json
    summary = "Łukasz: I lost my keys at the station. 王芳 will help."
    assert result["summary"] == summary
    assert 0 in result["sentences"][0]["turns"]
    whole = {"first_turn": 0, "last_turn": 2, "summary": summary, "sentences": result["sentences"]}
    assert result["chapters"] == [whole]
    assert result["commonsense"] == result["injected"]
    assert result["commonsense"] == [
        {"turn": 0, "relation": "xIntent", "text": "Łukasz may intend to thank 王芳."},
        {"turn": 2, "relation": "xIntent", "text": "王芳 may intend to thank Łukasz."},
    ]
    assert result["follow_ups"] == [
        {"owner": "王芳", "text": "I will bring the spare ones tonight!", "turn": 2}
    ]
    shown = cli("summarize", tmp_path / "chat.txt").out
    assert shown.index(summary) < shown.index("Łukasz may intend to thank 王芳.")


def test_commonsense_reaches_the_summariser_unless_turned_off(script):
    script("student", lambda _: ["may want to find a cat"])
    script("summary", lambda read: ["It is." if "to find a cat" in read else "No."])
    assert connote.summarize(CHAT).summary == "It is."
    plain = connote.summarize(CHAT, commonsense=False)
    assert (plain.summary, plain.commonsense) == ("No.", ())


@pytest.mark.parametrize(
    ("said", "summary"), [("it", "Ana has a cat."), ("it may be cold", "It may be cold, says Ana.")]
)
def test_a_guess_is_shown_once_and_never_enters_the_summary(script, said, summary):
    script("student", lambda _: ["may be cold and tired"])
    script("summary", lambda _: ["It may be cold, says Ana.", "Ana has a cat."])
    result = connote.summarize(f"Ana: my cat likes the window\nAna: the dog sleeps and {said}")
    assert result.summary == summary
    assert ([one.turn for one in result.commonsense], len(result.injected)) == ([0], 2)


def test_long_input_is_split_and_never_cut(script):
    script("summary", lambda read: [". ".join(re.findall(r"W\d+", read))])
    lines = [f"Ana: it is W{number} now" for number in range(300)]
    lines[150] = "Ben: " + " ".join(f"W{number}" for number in range(1000, 2500))
    text = "\n".join(lines)
    result = connote.summarize(text, commonsense=False)
    written = " ".join(chapter.summary for chapter in result.chapters)
    assert written.replace(".", "").split() == re.findall(r"W\d+", text)
    covered = [turn for one in result.chapters for turn in range(one.first_turn, one.last_turn + 1)]
    assert len(result.chapters) > 2 and covered == [*range(300)]


@pytest.mark.parametrize("chat", ["Ana: hi\nBen: hello", "Ana: ok\nBen: ok\n" * 6 + "Ana: ok"])
def test_a_trivial_chat_comes_back_as_it_is(tiny_models, chat):
    assert connote.summarize(chat).summary == chat


@pytest.mark.parametrize(
    "said",
    [
        "Kommst du morgen zur Feier? Ja, ich komme um acht Uhr und bringe Kuchen mit.",
        "你明天来吗？我们一起吃饭吧。" * 4,
    ],
)
def test_other_languages_are_refused(tiny_models, said):
    with pytest.raises(connote.InputError, match="English"):
        connote.summarize(f"Ana: {said}")


def test_a_summary_that_loops_is_written_again(script):
    drafts = iter(["Keys, keys, keys, keys.", "The keys are lost."])
    script("summary", lambda _: [next(drafts)])
    assert connote.summarize(CHAT, commonsense=False).summary == "The keys are lost."


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("Ana, Ben Li, Ana and Ben Li are late.", "Ana and Ben Li are late."),
        ("Ana, Ben Li, and Cem are late.", None),
        ("Cem met Ana and Ben Li, and Ana left.", None),
        ("Ana, Cem and Ana's mum are late.", None),
    ],
)
def test_a_list_of_names_has_each_once(written, mended):
    assert each_name_once(written, {"Ana", "Ben Li", "Cem"}) == (mended or written)
    assert each_name_once(written, set()) == written


@pytest.mark.parametrize(
    ("sentence", "turns"),
    [
        ("Ben bought tickets, and Ana will drive.", (1, 3)),
        ("Ana asks about the concert.", (0,)),
        ("Ben is glad.", (2,)),
        ("...", (2,)),
    ],
)
def test_evidence_covers_the_words_or_else_is_closest_in_meaning(sentence, turns):
    chat = "Ana: Concert, Ben?\nBen: I can buy a ticket.\nBen: Yay!\nAna: I'm driving, Ben."
    cosines = np.array([0.5, 0.2, 0.6, 0.1])
    assert supporting_turns(sentence, Script(parse(chat)).lines, cosines) == turns
