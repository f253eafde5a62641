import pytest
from training_rows import DIALOGUE

import connote
from connote.conversation.reading import parse
from connote.knowledge.judge import Judge
from connote.runtime import catalogue
from connote.summary.follow_ups import find_follow_ups, sentences_of
from connote.summary.result import FollowUp
from connote.training.train import train

REAL = {name: getattr(Judge, name) for name in ("tasks", "guesses")}


def test_each_conversation_gets_its_own_follow_ups(tiny_models):
    chats = ["Ana: Hi. Could you send the slides?\nBen: I'll do it.", "Ana: Hi", "Cem: I will go."]
    assert find_follow_ups([*map(parse, chats)]) == [
        (FollowUp("Ben", "Could you send the slides?", 0), FollowUp("Ben", "I'll do it.", 1)),
        (),
        (FollowUp("Cem", "I will go.", 0),),
    ]


@pytest.mark.parametrize(
    ("said", "owner"),
    [
        ("Cem, can you book a room?", "Cem Oz"),
        ("@ben please book a room", "Ben"),
        ("Can you book a room, Ben?", "Ben"),
        ("Ben, please ask Cem for a room.", "Ben"),
        ("Please ask Cem for a room.", None),
        ("Benjamin, please book a room.", None),
        ("Please bring a pen.", None),
    ],
)
def test_a_request_in_a_group_is_for_the_one_it_calls_on(tiny_models, said, owner):
    ((task,),) = find_follow_ups([parse(f"Ben: hi\nCem Oz: hi\nAna: {said}")])
    assert task.owner == owner


def test_spoken_follow_ups_are_quoted_without_filler(tiny_models):
    ((task,),) = find_follow_ups([parse("Ana: Um, uh, so I I will, um, send it.\nBen: Uh. Um.")])
    assert task.text == "So I will, send it."


def test_a_long_sentence_is_judged_whole_in_parts():
    text = " ".join(f"W{number}" for number in range(300))
    parts = sentences_of(parse(f"Ana: Fine. {text}"))
    assert len(parts) > 2 and " ".join(part.text for part in parts) == text
    assert {part.number for part in parts} == {1}


def test_a_trained_judge_decides_what_is_shown(recipe, script, tmp_path, monkeypatch):
    train(recipe("judge", "bert", "steps = 120\ndropout = false"), tmp_path / "weights/judge")
    for name, method in REAL.items():
        monkeypatch.setattr(Judge, name, method)
    find, folder = catalogue.find, tmp_path / "weights/judge"
    monkeypatch.setattr(
        "connote.runtime.engine.find",
        lambda name, task: find(folder if name == "judge" else name, task),
    )
    script("student", lambda asked: ["may feel sad" if "spare" in asked else "may need a dog"])
    script("summary", lambda _: ["Ben will help."])
    result = connote.summarize(DIALOGUE)
    assert [guess.turn for guess in result.injected] == [0, 1]
    assert [guess.text for guess in result.commonsense] == ["Ana may need a dog."]
    assert [(task.owner, task.turn) for task in result.follow_ups] == [("Ben", 1)]
