"""`connote batch`."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial

from connote.batch.answers import Verb
from connote.batch.chunks import Spread
from connote.batch.identity import Identity, first_change, identify
from connote.batch.ray_job import RayJob
from connote.batch.runner import run_batch
from connote.batch.verbs import annotating, explaining, inferring, summarizing
from connote.cli import verbs
from connote.cli.progress import progress
from connote.concepts.corpus import added_corpora, index_path
from connote.errors import InputError
from connote.summary.annotation import Annotator

# The options that leave the output's rows as they are. Every other one identifies the run.
_INCIDENTAL = ("input", "output", "overwrite", "ray", "actors")

# Ray's actors make a verb of their own, since loaded models cannot be sent.
Load = Callable[[Namespace], Verb]


def summarize(options: Namespace) -> None:
    run(_summarizing(options), options, on_ray(_summarizing, options))


def infer(options: Namespace) -> None:
    run(_inferring(options), options, on_ray(_inferring, options))


def explain(options: Namespace) -> None:
    explainer = verbs.explainer(options)
    run(explaining(explainer), options, on_ray(_explaining, options))
    verbs.hint_at_corpus(explainer)


def commonsense(options: Namespace) -> None:
    run(_annotating(options), options, on_ray(_annotating, options))


def run(verb: Verb, options: Namespace, spread: Spread | None = None) -> None:
    """Serves any command that has `input`, `output` and `overwrite`."""
    source, output, identity = options.input, options.output, _identity(options)
    with progress("rows") as report:
        tally = run_batch(verb, source, output, identity, options.overwrite, report, spread)
    if tally.failed:
        raise InputError(
            f'{tally.first_error} ({tally.failed} of {tally.rows} rows failed, and hold an "error")'
        )


def on_ray(load: Load, options: Namespace) -> RayJob | None:
    if options.ray is None:
        if options.actors is not None:
            raise InputError("--actors needs --ray")
        return None
    load_alike = partial(_load_alike, load, options, _identity(options))
    return RayJob(load_alike, options.input, options.ray, options.actors)


def _load_alike(load: Load, options: Namespace, identity: Identity) -> Verb:
    """Rows from a node with other models must not be mixed into the output."""
    if changed := first_change(identity, _identity(options)):
        raise InputError(f"it has other {changed} than this command")
    return load(options)


def _identity(options: Namespace) -> Identity:
    deciding = {name: value for name, value in vars(options).items() if name not in _INCIDENTAL}
    if "corpus" in options:
        used = [name for name in added_corpora() if not options.corpus or name in options.corpus]
        deciding["added_corpora"] = [*map(index_path, used)]
    return identify(deciding)


def _summarizing(options: Namespace) -> Verb:
    return summarizing(verbs.summarizer(options))


def _inferring(options: Namespace) -> Verb:
    return inferring(verbs.inferrer(options), options.relation, options.context)


def _explaining(options: Namespace) -> Verb:
    return explaining(verbs.explainer(options))


def _annotating(options: Namespace) -> Verb:
    return annotating(Annotator(options.knowledge_model, options.filter, not options.no_history))
