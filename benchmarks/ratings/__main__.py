"""Blind ratings of outputs, by the rubrics in this folder.

    python benchmarks/ratings inferences ROWS OUTPUT -o DIR
    python benchmarks/ratings summaries ROWS OUTPUT... -o DIR
    python benchmarks/ratings evidence ROWS OUTPUT -o DIR
    python benchmarks/ratings follow-ups ROWS -o DIR
    python benchmarks/ratings tally LABELS [OUTPUT]

Follow-ups are labelled with no system in sight, so their tally takes an OUTPUT to compare.
The other jobs write DIR/sheet.txt for the rater, and DIR/key.jsonl, which the rater must not see.
Once the rater has written DIR/answers.jsonl, they join it to the key as DIR/labels.jsonl.
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

import connote
from connote.datasets.reading import read_records
from connote.metrics.intervals import estimate, mean_of
from connote.text.sentences import split_sentences

_INFERENCES = 200


def rows_of(path):
    return [record.fields for record in read_records(path)]


def turns_of(row):
    return enumerate(connote.read(row["dialogue"] + "\n").turns)


def marked(row, turns):
    return "\n".join(
        f"{'>> ' * (at in turns)}{one.speaker}: {one.text}" for at, one in turns_of(row)
    )


def inference_items(dialogues, outputs, draw):
    (path,) = outputs
    shown = [(row["id"], guess) for row in rows_of(path) for guess in row["commonsense"]]
    for name, guess in draw.sample(shown, min(_INFERENCES, len(shown))):
        key = {"id": name, "turn": guess["turn"], "system": path.stem}
        yield key, f"{marked(dialogues[name], [guess['turn']])}\nGuess: {guess['text']}"


def evidence_items(dialogues, outputs, _):
    (path,) = outputs
    sentences = {row["id"]: row["sentences"] for row in rows_of(path)}
    for name, row in dialogues.items():
        for at, sentence in enumerate(sentences[name]):
            key = {"id": name, "sentence": at, "system": path.stem}
            yield key, f"{marked(row, sentence['turns'])}\nSentence: {sentence['text']}"


def follow_up_items(dialogues, *_):
    for name, row in dialogues.items():
        lines = [
            f"[{at}.{number}] {turn.speaker}: {text}"
            for at, turn in turns_of(row)
            for number, text in enumerate(split_sentences(turn.text))
        ]
        yield {"id": name}, "\n".join(lines)


def summary_items(dialogues, outputs, draw):
    systems = {path.stem: {row["id"]: row["summary"] for row in rows_of(path)} for path in outputs}
    systems["reference"] = {name: row["summaries"][0] for name, row in dialogues.items()}
    for name, row in dialogues.items():
        for at, system in enumerate(draw.sample(list(systems), len(systems))):
            dialogue = "(the same dialogue)" if at else row["dialogue"]
            yield {"id": name, "system": system}, f"{dialogue}\nSummary: {systems[system][name]}"


def write_sheet(items, folder):
    keys, texts = zip(*items, strict=True)
    folder.mkdir(parents=True, exist_ok=True)
    sheet = "".join(f"## Item {number}\n{text}\n\n" for number, text in enumerate(texts, 1))
    (folder / "sheet.txt").write_text(sheet, encoding="utf-8")
    _write(folder / "key.jsonl", keys)
    if (folder / "answers.jsonl").is_file():
        answers = {row.pop("item"): row for row in rows_of(folder / "answers.jsonl")}
        _write(folder / "labels.jsonl", (key | answers[n] for n, key in enumerate(keys, 1)))


def tally(path):
    """Yes-or-no labels are percentages. A difference is paired, against the first system."""
    systems = defaultdict(list)
    for row in rows_of(path):
        good = {"good": row["plausible"] * row["new"]} if "new" in row else {}
        systems[row.pop("system")].append(row | good)
    first = min(systems)
    for name, rows in sorted(systems.items()):
        for label in [key for key in rows[0] if key not in ("id", "turn", "sentence")]:
            scale = 100 if label in ("informative", "consistent") else 1
            own, other = (
                mean_of([r[label] / scale for r in one]) for one in (rows, systems[first])
            )
            score = estimate(own, other, len(rows), seed=0)
            against = f", {score.difference:+} against {first}" * (name != first)
            print(f"{name} ({len(rows)} items), {label}: {score.system}{against}")


def tally_follow_ups(labels, output):
    """A follow-up is right when its turn and its owner are."""
    found = {row["id"]: row["follow_ups"] for row in rows_of(output)}
    true, given = set(), set()
    for row in rows_of(labels):
        true |= {(row["id"], one["turn"], one["owner"]) for one in row["follow_ups"]}
        given |= {(row["id"], one["turn"], one["owner"]) for one in found[row["id"]]}
    for name, some, others in (("precision", given, true), ("recall", true, given)):
        hits = sorted(one in others for one in some)
        print(f"{name} ({len(hits)} items): {estimate(mean_of(hits), None, len(hits), 0).system}")


def _write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    sheets = {"inferences": inference_items, "summaries": summary_items}
    sheets |= {"evidence": evidence_items, "follow-ups": follow_up_items}
    parser.add_argument("job", choices=(*sheets, "tally"))
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, default=Path("ratings"))
    options = parser.parse_args()
    first, *outputs = options.files
    if options.job == "tally":
        (tally_follow_ups if outputs else tally)(first, *outputs)
    else:
        dialogues = {row["id"]: row for row in rows_of(first)}
        write_sheet(sheets[options.job](dialogues, outputs, random.Random(0)), options.output)


if __name__ == "__main__":
    main()
