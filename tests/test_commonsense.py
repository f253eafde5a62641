import pytest
import torch
import transformers

import connote
from connote.conversation.reading import parse
from connote.datasets.rows import TurnInference
from connote.knowledge.candidates import Candidates
from connote.knowledge.commonsense import Commonsense
from connote.knowledge.filters import chance, entailment
from connote.knowledge.relations import RELATIONS, Tail, read_clause
from connote.knowledge.utterance import Choice, Utterance
from connote.summary.annotation import Annotator
from connote.summary.script import Script

SAID = Utterance("Ana", "Ben", "the dog herds the sheep", (("Ben", "I lost my keys"),))


@pytest.mark.parametrize(
    ("history", "relations"),
    [
        (False, {"HinderedBy", "xWant", "xIntent", "xNeed", "xReason"}),
        (True, {"xIntent", "xWant", "xReact", "xEffect", "xAttr"}),
    ],
)
def test_each_kind_of_model_has_the_papers_relations(script, history, relations):
    script("knowledge", lambda asked: [asked, "a1", "b2", "c3", "d4"])
    (tails,) = Candidates("knowledge", "similarity", history).candidates([SAID])
    assert len(tails) == 25 and {tail.relation.name for tail in tails} == relations
    assert tails[0].text.startswith("Ben lost Ben's keys") is history


def test_the_similarity_filter_takes_the_nearest_but_shows_no_restatement(script):
    script("knowledge", lambda asked: [SAID.text if "feel" in asked else "keys", "a1", "b2"])
    filler = Utterance("Ben", "Ana", "Ok, thanks Ana!")
    chosen, none = Commonsense("knowledge").choose([SAID, filler])
    assert (chosen.injected.relation.name, chosen.injected.text) == ("xReact", SAID.text)
    assert chosen.shown.text != SAID.text and none == Choice(None, None)


def test_the_nli_filter_agrees_with_transformers(script, tiny):
    texts = ["to find the keys", "a cat sleeps by the window", "help", "the spare ones"]
    model = transformers.AutoModelForSequenceClassification.from_pretrained(tiny("nli"))
    encode = transformers.PreTrainedTokenizerFast.from_pretrained(tiny("nli")).encode
    with torch.no_grad():
        pairs = [torch.tensor([[*encode(SAID.text), 2, *encode(text)[1:]]]) for text in texts]
        expected = [float(model(pair).logits.softmax(-1)[0, 1]) for pair in pairs]
    assert entailment([(SAID.text, texts)]) == [pytest.approx(expected, abs=0.03)]
    assert max(expected) - min(expected) > 0.12
    script("knowledge", lambda _: texts)
    (chosen,) = Commonsense(filter="nli").choose([SAID])
    assert chosen.injected.text == texts[expected.index(max(expected))]


def test_the_random_filter_is_even_and_ignores_its_batch():
    groups = [(f"turn {number}", ["a", "b"]) for number in range(400)]
    scores = chance(groups)
    assert 160 < sum(first > second for first, second in scores) < 240
    assert chance(groups[7:8]) == scores[7:8]


@pytest.mark.parametrize("relation", ["xIntent", "xWant", "xEffect", "HinderedBy", "oEffect"])
def test_a_clause_is_read_back(relation):
    tail = Tail(RELATIONS[relation], "to go home", 0.5)
    assert read_clause(tail.clause, 0.5) == tail


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("may feel proud of the dog", "Ana may feel proud of the dog."),
        ("none", None),
        ("may want the dog to herd sheep", None),
        ("may feel", None),
        ("may want Ben to come on Friday", None),
        ("may want to thank Carla", None),
    ],
)
def test_what_the_student_shows(script, answer, shown):
    script("student", lambda _: [answer])
    (choice,) = Commonsense().choose([SAID])
    assert (choice.shown and SAID.worded(choice.shown)) == shown


def test_a_student_takes_no_filter(tiny_models):
    with pytest.raises(connote.InputError, match="takes no filter"):
        connote.Summarizer(knowledge_model="student", filter="nli")


def test_history_is_the_last_few_short_turns():
    turns = ["a", "b", "c", "d", "e", "long " * 50, "f"]
    lines = Script(parse("\n".join(f"Ana: {text}" for text in turns))).lines
    assert [text for _, text in lines[4].utterance.earlier] == ["b", "c", "d"]
    assert len(lines[6].utterance.earlier) == 1


def test_annotation_keeps_names_and_makes_a_target_for_each_sentence(script):
    script("student", lambda asked: ["may need Zoe's help" if "spare" not in asked else "none"])
    script("knowledge", lambda asked: ["to thank PersonY" if "intend" in asked else "none"])
    one = Script(parse("Łukasz: I lost my keys today.\nZoë: I will bring the spare ones."))
    annotator = Annotator(None, None, history=True)
    assert annotator.inferences([one]) == [
        [TurnInference(turn=0, relation="xNeed", text="Zoë's help")]
    ]
    assert annotator.targets([(one, ["Łukasz lost keys. Zoë brings others.", "Ok."])]) == [
        ["Łukasz may intend to thank Zoë. Zoë may intend to thank Łukasz.", ""]
    ]


@pytest.mark.parametrize("turns", [[2], [-1], [0, 0]])
def test_an_inference_with_no_place_is_refused(turns):
    inferences = [TurnInference(turn=turn, relation="want", text="to go") for turn in turns]
    with pytest.raises(connote.InputError, match="turn"):
        Script(parse("Ana: hi\nBen: ho")).tails(inferences)
