"""`connote batch`."""

import sys
from argparse import Namespace

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

from connote.batch.runner import Verb, run_batch
from connote.batch.verbs import explaining, inferring, summarizing
from connote.cli import verbs
from connote.errors import InputError


def summarize(options: Namespace) -> None:
    _run(summarizing(verbs.summarizer(options)), options)


def infer(options: Namespace) -> None:
    _run(inferring(verbs.inferrer(options), options.relation, options.context), options)


def explain(options: Namespace) -> None:
    explainer = verbs.explainer(options)
    _run(explaining(explainer), options)
    verbs.hint_at_corpus(explainer)


def _run(verb: Verb, options: Namespace) -> None:
    with Progress(
        SpinnerColumn(),
        "{task.completed} rows",
        TimeElapsedColumn(),
        console=Console(stderr=True),
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    ) as progress:
        task = progress.add_task("", total=None)
        tally = run_batch(
            verb,
            options.input,
            options.output,
            options.overwrite,
            report=lambda rows: progress.update(task, completed=rows),
        )
    if tally.failed:
        raise InputError(
            f'{tally.first_error} ({tally.failed} of {tally.rows} rows failed, and hold an "error")'
        )
