"""The knowledge model's input, for training and inference alike."""

import re
from collections.abc import Sequence

from connote.knowledge.relations import Relation
from connote.runtime.vocabulary import Ids, Vocabulary


def knowledge_input(
    vocabulary: Vocabulary, event: str, relation: Relation, context: Sequence[str] = ()
) -> Ids:
    event = re.sub(r"_{2,}", "something", event)  # ATOMIC's blank
    sentences = [
        text if text.endswith((".", "!", "?")) else f"{text}." for text in (*context, event)
    ]
    return vocabulary.frame(vocabulary.encode(" ".join([*sentences, relation.question])))
