"""The command line's grammar. `run` names the function of this package that does each command."""

from argparse import ArgumentParser, BooleanOptionalAction, _SubParsersAction
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, TypeAlias

from connote import __version__
from connote.conversation.options import DATE_ORDERS, FORMATS
from connote.defaults import (
    BODY_MEGABYTES,
    DECODINGS,
    FILTERS,
    INFERENCES,
    LENGTHS,
    PORT,
    QUEUE,
    SEED,
    SENTENCES,
    STYLES,
)
from connote.errors import InputError

Commands: TypeAlias = "_SubParsersAction[Parser]"


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")

    def commands(self) -> Commands:
        return self.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def json_option(self) -> None:
        self.add_argument("--json", action="store_true", help="print JSON")

    def model_option(self, flag: str, default: str, choices: str = "") -> None:
        text = f"{choices}a model folder or a hub id (default: {default})"
        self.add_argument(flag, default=default, metavar="MODEL", help=text)


def build_parser() -> Parser:
    parser = Parser(
        prog="connote", description="Says what a text leaves unsaid, on your own machine."
    )
    parser.add_argument("-V", "--version", action="version", version=f"connote {__version__}")
    commands = parser.commands()
    everyday = (_add_verbs, _add_batch, _add_serve, _add_corpus, _add_models)
    for add in (*everyday, _add_data, _add_train, _add_evaluate):
        add(commands)
    return parser


def _command(commands: Commands, name: str, purpose: str, run: str = "") -> Parser:
    parser = commands.add_parser(name, help=purpose, description=purpose)
    parser.set_defaults(run=run)
    return parser


def _summarize_options(parser: Parser) -> None:
    parser.model_option("--model", "best", "best, fast, ")
    parser.add_argument("--no-commonsense", action="store_true", help="skip inferences: quicker")
    parser.add_argument("--length", choices=LENGTHS, default=LENGTHS[0], help="of the summary")
    _commonsense_options(parser)


def _commonsense_options(parser: Parser) -> None:
    parser.add_argument(
        "--knowledge-model",
        metavar="MODEL",
        help="student (the default: one decode a turn), knowledge (the paper's 25 candidates a "
        "turn), a model folder or a hub id",
    )
    parser.add_argument(
        "--filter", choices=FILTERS, help=f"pick among 25 candidates (default: {FILTERS[0]})"
    )
    parser.add_argument(
        "--no-history", action="store_true", help="draw 25 candidates from each turn alone"
    )


def _reading_options(parser: Parser, with_path: bool = True) -> None:
    add = parser.add_argument_group("reading").add_argument
    if with_path:
        add("path", type=Path, metavar="PATH", help="a chat file, zip or folder, or - for stdin")
    add("--format", choices=FORMATS, metavar="NAME", help="%(choices)s (default: by content)")
    add("--chat", metavar="NAME", help="one chat of several, by its name or a part of it")
    add("--since", metavar="TIME", help="such as 2025-03-14, 2025-03-14T09:30 or 00:10:00")
    add("--until", metavar="TIME", help="likewise; the day or minute given is included")
    add("--date-order", choices=DATE_ORDERS, help="how to read a date such as 02/04/25")
    add("--last", type=int, metavar="N", help="keep the last N turns")
    add("--rename", action="append", default=[], metavar="OLD=NEW", help="rename a speaker")


def _infer_options(parser: Parser) -> None:
    parser.add_argument(
        "--relation",
        action="append",
        default=[],
        help="intent, need, want, effect, reaction, attribute, reason or obstacle (default: these "
        "eight); others-want, others-effect, others-reaction, before, after; or an ATOMIC name",
    )
    parser.add_argument(
        "--context", action="append", default=[], metavar="TEXT", help="an earlier sentence"
    )
    parser.add_argument(
        "-n",
        type=int,
        default=INFERENCES,
        help="inferences for each relation (default: %(default)s)",
    )
    parser.model_option("--model", "knowledge")


def _explain_options(parser: Parser) -> None:
    parser.add_argument("-n", type=int, default=SENTENCES, help="sentences (default: %(default)s)")
    parser.add_argument(
        "--corpus",
        action="append",
        metavar="NAME|FILE",
        help="an added corpus or a file (default: every added corpus that is not private)",
    )
    parser.add_argument(
        "--style", choices=STYLES, default=STYLES[0], help="whole sentences, or captions too"
    )
    parser.add_argument("--seed", type=int, default=SEED, help="another seed gives another set")
    parser.add_argument(
        "--decoding",
        choices=DECODINGS,
        default=DECODINGS[0],
        help="choose a set among samples, or take each expert's one likeliest sentence",
    )
    parser.add_argument(
        "--top-up",
        action=BooleanOptionalAction,
        help="make up contexts where a corpus has few (default: as the model was trained)",
    )
    parser.model_option("--model", "generator")
    parser.model_option("--retriever", "retriever")


_VERBS: dict[str, tuple[str, Callable[[Parser], None]]] = {
    "summarize": ("summarise a conversation, and show what it leaves unsaid", _summarize_options),
    "infer": ("give commonsense inferences about an event or an utterance", _infer_options),
    "explain": ("write different sentences on how two concepts relate", _explain_options),
}


def _add_verbs(commands: Commands) -> None:
    parsers = {}
    for name, (purpose, add_options) in _VERBS.items():
        parsers[name] = _command(commands, name, purpose, f"verbs.{name}")
        add_options(parsers[name])
    parsers["read"] = _command(commands, "read", "show a conversation's turns", "reading.read")
    for name in ("summarize", "read"):
        _reading_options(parsers[name])
    parsers["infer"].add_argument("text", metavar="TEXT", help='such as "Ana lost her keys"')
    parsers["explain"].add_argument("first", metavar="A", help="a concept, such as dog")
    parsers["explain"].add_argument("second", metavar="B", help="another, such as sheep")
    parsers["explain"].add_argument(
        "--contexts", action="store_true", help="print each sentence's contexts under it"
    )
    for parser in parsers.values():
        parser.json_option()
    parsers["summarize"].add_argument(
        "--markdown", action="store_true", help="print Markdown, with each sentence's turns"
    )


def _batch_files(parser: Parser, folder: str = "") -> None:
    parser.add_argument(
        "input", type=Path, metavar="IN", help=f".jsonl, .csv, .tsv, .parquet{folder} or -"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help=".jsonl, .csv or -"
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace an OUT that this command did not make"
    )
    parser.add_argument(
        "--ray",
        nargs="?",
        const="local",
        metavar="ADDRESS",
        help="run on Ray: on this machine, or on the cluster at HOST:PORT or auto",
    )
    parser.add_argument(
        "--actors", type=int, metavar="N", help="with --ray (default: one a GPU, or else a core)"
    )


def _add_batch(commands: Commands) -> None:
    verbs = _command(commands, "batch", "run a verb on each row; run it again to resume").commands()
    for name, (purpose, add_options) in _VERBS.items():
        parser = _command(verbs, name, purpose, f"batch.{name}")
        _batch_files(parser, ", a folder of conversations" if name == "summarize" else "")
        add_options(parser)


def _add_serve(commands: Commands) -> None:
    parser = _command(commands, "serve", "run the web page and the HTTP API", "serve.serve")
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="any but loopback needs CONNOTE_TOKEN to be set")
    add(
        "--port",
        type=int,
        default=PORT,
        metavar="N",
        help="0 is any free one (default: %(default)s)",
    )
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name it is reached by")
    add(
        "--queue", type=int, default=QUEUE, metavar="N", help="requests held (default: %(default)s)"
    )
    add(
        "--max-megabytes",
        type=int,
        default=BODY_MEGABYTES,
        metavar="N",
        help="of a request (default: %(default)s)",
    )
    _summarize_options(parser)
    parser.model_option("--infer-model", "knowledge")
    parser.model_option("--explain-model", "generator")
    parser.model_option("--retriever", "retriever")
    add("--corpus", action="append", metavar="NAME|FILE", help="as for explain")


def _add_data(commands: Commands) -> None:
    actions = _command(commands, "data", "get data to train and evaluate on").commands()
    _command(actions, "list", "show the public sets and their licences", "data.show")
    download = _command(actions, "download", "fetch public sets from the hub", "data.download")
    download.add_argument("names", nargs="+", metavar="NAME", help="as `connote data list` has it")
    download.add_argument(
        "-o", "--output", type=Path, default=Path("data"), metavar="DIR", help="default: data"
    )
    purpose = "build DimonGen from CommonGen and ConceptNet, and print its statistics"
    add = _command(actions, "dimongen", purpose, "data.dimongen").add_argument
    add("commongen", type=Path, nargs="+", metavar="FILE", help="CommonGen's train and validation")
    add("--conceptnet", type=Path, required=True, metavar="FILE", help="its assertions file")
    add("--hops", type=int, choices=(1, 2), default=2, help="edges in a link (default: 2)")
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    purpose = "add inferences to each dialogue, for training; run it again to resume"
    commonsense = _command(actions, "commonsense", purpose, "batch.commonsense")
    _batch_files(commonsense)
    _commonsense_options(commonsense)


def _add_corpus(commands: Commands) -> None:
    actions = _command(commands, "corpus", "keep the corpora that `explain` draws on").commands()
    add = _command(actions, "add", "index text, rows, conversations or public sets", "corpus.add")
    add.add_argument(
        "files", type=Path, nargs="+", metavar="FILE", help="a file, a chat export, snli or mnli"
    )
    add.add_argument("--name", help="default: the first file's name")
    add.add_argument("--replace", action="store_true", help="update the corpus of that name")
    add.add_argument("--private", action="store_true", help="use it only when it is named")
    kind = add.add_mutually_exclusive_group()
    kind.add_argument("--text", action="store_true", help="read text, even if it is like a chat")
    kind.add_argument("--field", metavar="KEY", help="read rows, whose text has this key")
    _reading_options(add, with_path=False)
    add.add_argument(
        "--without",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help='leave out the "references" in this JSON Lines file, for a fair evaluation',
    )
    _command(actions, "list", "show the added corpora", "corpus.show")
    _command(actions, "remove", "delete an index", "corpus.remove").add_argument(
        "name", metavar="NAME"
    )


def _add_models(commands: Commands) -> None:
    actions = _command(commands, "models", "keep the downloaded models").commands()
    _command(actions, "list", "show the models and the space that they take", "models.show")
    download = _command(actions, "download", "get models ready for offline use", "models.download")
    download.add_argument(
        "names", nargs="*", metavar="NAME", help="default: all that the verbs use"
    )
    remove = _command(actions, "remove", "delete models from the cache", "models.remove")
    remove.add_argument(
        "names", nargs="+", metavar="NAME", help="as `connote models list` shows it"
    )


def _add_train(commands: Commands) -> None:
    parser = _command(commands, "train", "train a model; run it again to resume", "research.train")
    parser.add_argument("recipe", type=Path, metavar="RECIPE.toml")
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="where data paths start (default: the recipe's folder)",
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="the model folder (default: runs/RECIPE)"
    )


def _add_evaluate(commands: Commands) -> None:
    tasks = _command(commands, "evaluate", "score saved predictions").commands()
    purposes = {
        "summaries": "ROUGE-1, ROUGE-2, ROUGE-L, ROUGE-Lsum and BERTScore",
        "inferences": "ROUGE-L of the first inference against its best reference",
        "explanations": "DimonGen's seven measures",
    }
    parsers = {
        name: _command(tasks, name, text, f"research.{name}") for name, text in purposes.items()
    }
    for parser in parsers.values():
        parser.add_argument("predictions", type=Path, metavar="PREDICTIONS", help="batch output")
        parser.add_argument("--references", type=Path, required=True, metavar="FILE")
        parser.add_argument(
            "--against", type=Path, metavar="FILE", help="another system, for a paired comparison"
        )
        parser.add_argument("--seed", type=int, default=SEED, help="seeds the 95%% intervals")
        parser.json_option()
    parsers["summaries"].add_argument(
        "--bertscore", action="store_true", help="add BERTScore, which downloads 440 MB"
    )
    parsers["inferences"].add_argument(
        "--relation",
        action="append",
        default=[],
        help="score this relation (default: SICK's eight)",
    )
