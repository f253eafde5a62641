"""The DimonGen paper's Tables 2 and 3 at equal budget: python benchmarks/dimongen DATA OUT

Every generator takes the same steps over the same pairs. Run it again to resume.
"""

import argparse
import json
import logging
from collections import Counter
from pathlib import Path

import torch
import transformers
from arms import ROWS, TABLES
from experiment import Experiment

from connote.errors import ConnoteError
from connote.metrics.evaluation import evaluate, explanations_task
from connote.runtime import cache
from connote.runtime.catalogue import find
from connote.runtime.engine import cores

_COMPARED = ("BLEU-4", "self-BLEU-4")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="holds dimongen/, corpus/ and conceptnet/")
    add("output", type=Path)
    add("--recipe", type=Path, default=Path(__file__).with_name("recipe.toml"))
    add("--conceptnet", type=Path, help="default: DATA/conceptnet/edges.tsv.gz")
    add("--split", choices=("validation", "test"), default="validation", help="the one to score")
    # A process a core is quicker than several threads on one small batch.
    workers = 1 if torch.cuda.is_available() else min(cores(), 4)
    add("--workers", type=int, default=workers, help="models that train at once")
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("connote").setLevel(logging.INFO)
    transformers.logging.disable_progress_bar()
    # Its notices on single pairs would bury the progress.
    logging.getLogger("connote.concepts.explainer").setLevel(logging.ERROR)
    conceptnet = options.conceptnet or options.data / "conceptnet/edges.tsv.gz"
    try:
        experiment = Experiment(options.recipe, options.data, options.output.resolve(), conceptnet)
        experiment.train(options.workers)
        _print_scores(experiment, options.split)
    except (ConnoteError, OSError) as error:
        parser.exit(2, f"{error}\n")
    jobs = [*experiment.retrievers.values(), *experiment.generators.values()]
    _print_training(jobs)
    for job in jobs:
        if (converted := cache.entry(find(job.output, job.recipe.method.task))).is_dir():
            cache.remove(converted)


def _print_scores(experiment, split):
    written = {name: experiment.predictions(name, split) for name in ROWS}
    task, references = explanations_task(), experiment.references(split)
    for title, rows in TABLES.items():
        lines = []
        for name, row in rows.items():
            scores = evaluate(task, written[name], references, written[row.against]).scores
            cells = {measure: f"{score.system.value:.2f}" for measure, score in scores.items()}
            gains = {
                f"{measure} difference": f"{scores[measure].difference:+}"
                for measure in _COMPARED
                # Self-BLEU is undefined for a system that never wrote two sentences.
                if measure in scores and scores[measure].difference
            }
            lines.append({"Method": name, **cells, "Against": row.against, **gains})
        _print_table(f"{title} ({split}, {len(experiment.rows[split])} pairs)", lines)


def _print_training(jobs):
    lines = []
    for job in jobs:
        log = [*map(json.loads, (job.work / "log.jsonl").read_bytes().splitlines())]
        totals = sum(map(Counter, log), Counter())
        wins = [totals[f"expert_{expert}"] for expert in range(job.recipe.method.experts)]
        lines.append(
            {
                "Model": f"{job.recipe.method.task} {job.data.name}",
                "Steps": log[-1]["step"],
                "Minutes": log[-1]["minutes"],
                "References each expert won": " / ".join(map(str, wins)),
            }
        )
    _print_table("Training", lines)


def _print_table(title, lines):
    columns = max(lines, key=len)
    cells = [columns, ["---"] * len(columns)]
    cells += [[str(line.get(column, "-")) for column in columns] for line in lines]
    print(f"{title}\n", *(f"| {' | '.join(row)} |" for row in cells), "", sep="\n")


if __name__ == "__main__":
    main()
