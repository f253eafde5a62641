"""From each public set's own columns to Connote's rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from connote.datasets.records import Fields

# Words of a question, with the relation it asks about the actor, and about anyone else.
_SOCIAL_IQA_QUESTIONS = {
    r"^why did .* do (?:this|that)": ("xIntent", "other"),
    r"need to do before": ("xNeed", "other"),
    r"^how would you describe": ("xAttr", "other"),
    r"want to do next": ("xWant", "oWant"),
    r"^how would .* feel (?:afterwards|as a result)": ("xReact", "oReact"),
    r"^what will happen to": ("xEffect", "oEffect"),
}
_CICERO_RELATIONS = ("cause", "prerequisite", "motivation", "subsequent_event", "reaction")
_TWEETSUMM_SPEAKERS = {"user": "Customer", "agent": "Agent"}


def samsum(rows: Iterable[Fields]) -> Iterator[Fields]:
    for row in rows:
        yield {"id": row["id"], "dialogue": row.get("dialogue", ""), "summaries": _summaries([row])}


def dialogsum(rows: Iterable[Fields]) -> Iterator[Fields]:
    """A test dialogue comes three times, with a summary each."""
    by_dialogue = defaultdict(list)
    for row in rows:
        by_dialogue[row.get("dialogue", "")].append(row)
    for dialogue, copies in by_dialogue.items():
        yield {
            "id": re.sub(r"(_\d+)_\d$", r"\1", copies[0]["id"]),
            "dialogue": dialogue,
            "summaries": _summaries(copies),
            "topics": [row["topic"] for row in copies if "topic" in row],
        }


def tweetsumm(rows: Iterable[Fields]) -> Iterator[Fields]:
    for number, row in enumerate(rows):
        dialogue = re.sub(
            r"(?m)^ *(user|agent):",
            lambda match: f"{_TWEETSUMM_SPEAKERS[match[1]]}:",
            row.get("conversation", "").strip(),
        )
        yield {"id": str(number), "dialogue": dialogue, "summaries": _summaries([row])}


def atomic(rows: Iterable[Fields]) -> Iterator[Fields]:
    for row in rows:
        tails = [tail for tail in row.get("tail", []) if tail]
        yield {"head": row["event"], "relation": row["relation"], "tails": tails}


def social_iqa(rows: Iterable[Fields]) -> Iterator[Fields]:
    for row in rows:
        answer = {"1": "answera", "2": "answerb", "3": "answerc"}[str(row["label"]).strip()]
        yield {
            "head": row["context"],
            "relation": _social_iqa_relation(row["context"], row["question"]),
            "tails": [row[answer]],
            "question": row["question"],
        }


def cicero(rows: Iterable[Fields]) -> Iterator[Fields]:
    for row in rows:
        turns, question = row["dialogue"], row["question"]
        # The target lacks its speaker, and is not always its turn letter for letter.
        said = [turn.partition(": ")[2] for turn in turns]
        target = row["target"]
        at = said.index(target if target in said else get_close_matches(target, said, 1, 0)[0])
        asked = (name for name in _CICERO_RELATIONS if name.replace("_", " ") in question)
        yield {
            "head": turns[at],
            "relation": next(asked, "other"),
            "tails": [row["choices"][index] for index in row["human_written_answer"]],
            "context": turns[:at],
            "id": row["id"],
            "question": question,
        }


def commongen(rows: Iterable[Fields]) -> Iterator[Fields]:
    """A concept set comes once for each of its sentences."""
    by_set = defaultdict(list)
    for row in rows:
        by_set[tuple(row["concepts"])].append(row["target"])
    for concepts, references in by_set.items():
        yield {"concepts": list(concepts), "references": references}


def nli_sentences(rows: Iterable[Fields]) -> Iterator[Fields]:
    """A premise comes once for each of its hypotheses."""
    texts = (row.get(key) for row in rows for key in ("premise", "hypothesis"))
    return ({"text": text} for text in dict.fromkeys(texts) if text)


def _summaries(rows: Iterable[Fields]) -> list[str]:
    return [row["summary"] for row in rows if row.get("summary", "").strip()]


def _social_iqa_relation(context: str, question: str) -> str:
    """The actor is taken to be the context's first word."""
    actor = re.findall(r"\w+", context)[:1]
    about_actor = any(word in actor for word in re.findall(r"\w+", question))
    for pattern, (own, others) in _SOCIAL_IQA_QUESTIONS.items():
        if re.search(pattern, question, re.IGNORECASE):
            return own if about_actor else others
    return "other"
