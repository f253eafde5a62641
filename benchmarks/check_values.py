"""Check `connote evaluate` against published outputs with known scores.

python benchmarks/check_values.py DATA
"""

import json
import sys
import tempfile
from pathlib import Path

from connote.datasets.rows import ReferencesRow, read_rows
from connote.metrics.evaluation import evaluate, explanations_task, inferences_task, summaries_task

TOLERANCE = 0.05
SUMMARIES = {
    "samsum/outputs/multiview_bart": (53.90, 28.44, 44.44),
    "samsum/outputs/coref_bart": (53.74, 28.47, 44.27),
    "samsum/outputs/sick_student_rerun": (51.66, 26.74, 42.50),
    "dialogsum/outputs/bart_large_official": (45.05, 20.07, 37.88),
    "dialogsum/outputs/bart_large_zhou": (47.48, 21.40, 38.77),
    "dialogsum/outputs/gpt-4o_wordlimit": (35.35, 11.09, 28.80),
}
FIRST_THREE = {
    "BLEU-4": 100,
    "ROUGE-L": 100,
    "Success rate": 95.03,
    "self-BLEU-4": 7.86,
    "self-ROUGE-L": 32.00,
    "Entropy-4": 9.92,
    "Distinct-4": 85.31,
}


def checks(data, scratch):
    for name, scores in SUMMARIES.items():
        test = data / name.split("/")[0] / "test.jsonl.gz"
        report = evaluate(summaries_task(False), data / f"{name}.jsonl.gz", test)
        yield name, report, dict(zip(("ROUGE-1", "ROUGE-2", "ROUGE-L"), scores, strict=True))

    comet = data / "atomic/outputs/comet_bart.jsonl.gz"
    report = evaluate(inferences_task([]), comet, data / "atomic/test.jsonl.gz")
    yield "atomic/outputs/comet_bart", report, {"ROUGE-L": 41.57}

    rows = read_rows(data / "dimongen/test.jsonl.gz", ReferencesRow)

    def dimongen(candidates, references):
        split = [
            {
                "concepts": row.concepts,
                "sentences": row.references[candidates],
                "references": row.references[references],
            }
            for row in rows
        ]
        scratch.write_text("\n".join(map(json.dumps, split)))
        return evaluate(explanations_task(), scratch, scratch)

    yield "dimongen, three references", dimongen(slice(3), slice(None)), FIRST_THREE
    yield "dimongen, one against the rest", dimongen(slice(1), slice(1, None)), {"BLEU-4": 9.49}


def main(data):
    gaps = []
    with tempfile.TemporaryDirectory() as folder:
        for name, report, expected in checks(data, Path(folder) / "rows.jsonl"):
            for measure, value in expected.items():
                found = report.scores[measure].system.value
                gaps.append(abs(found - value))
                print(f"{name:40} {measure:13} {found:7.2f}  expected {value:7.2f}")
    print(f"Largest gap over {len(gaps)} values: {max(gaps):.3f}")
    return int(max(gaps) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
