"""Long meetings against baselines: python benchmarks/meetings.py DATA/qmsum/validation.jsonl.gz

One baseline is the same model on as much as it reads at once. The other is LexRank (Erkan and Radev
2004), cut to the length of Connote's summary of that meeting.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np

import connote
from connote.datasets.rows import SummariesRow, read_rows
from connote.metrics.intervals import estimate
from connote.metrics.rouge import summary_rouge
from connote.runtime.engine import Seq2Seq, unit_rows
from connote.summary.filler import without_filler
from connote.summary.model_input import summary_inputs
from connote.summary.script import Script
from connote.summary.writing import write
from connote.text.sentences import split_sentences
from connote.text.words import content_words

_LEAST_COSINE, _DAMPING = 0.1, 0.85


def truncated(conversation, model):
    script = Script(conversation)
    first = summary_inputs(model.vocabulary, script.lines, [None] * len(script.lines))[0]
    (sentences,) = write(model, [(script.lines[: first.lines.stop], [], first.ids)])
    return script.stand_ins.restore(" ".join(sentences))


def lexrank(conversation, words):
    """It too reads the text without filler, and only sentences with some content."""
    texts = without_filler([turn.text for turn in conversation.turns])
    sentences = [one for text in texts for one in split_sentences(text) if content_words(one)[4:]]
    counts = [Counter(content_words(sentence)) for sentence in sentences]
    terms = Counter(term for count in counts for term in count)
    rarity = np.log(len(counts) / np.array([*terms.values()]))
    vectors = unit_rows(np.array([[count[term] for term in terms] for count in counts]) * rarity)
    links = vectors @ vectors.T >= _LEAST_COSINE
    walk = np.eye(len(links)) - _DAMPING * links / links.sum(axis=0)
    ranked = np.linalg.solve(walk, np.ones(len(links))).argsort()[::-1]
    return " ".join(" ".join(sentences[at] for at in ranked).split()[:words])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--model", default="best")
    options = parser.parse_args()
    rows = read_rows(options.rows, SummariesRow)
    meetings = [connote.read(row.dialogue + "\n") for row in rows]
    model = Seq2Seq.shared(options.model, "summary")
    written = {"truncated": [truncated(meeting, model) for meeting in meetings]}
    started = time.perf_counter()
    own = [one.summary for one in connote.Summarizer(options.model).summarize_many(meetings)]
    words = sum(len(turn.text.split()) for meeting in meetings for turn in meeting.turns)
    print(f"{(time.perf_counter() - started) / words * 10_000:.0f} s for 10,000 words")
    written["LexRank"] = [*map(lexrank, meetings, (len(text.split()) for text in own))]

    references = [row.summaries for row in rows]
    for name, texts in written.items():
        for kind in ("ROUGE-1", "ROUGE-2"):
            measures = (summary_rouge(one, references)[kind] for one in (own, texts))
            score = estimate(*measures, len(rows), seed=0)
            print(f"{kind}: {score.system}; {name} {score.other}; {score.difference:+}")


if __name__ == "__main__":
    main()
