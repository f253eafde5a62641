"""A data set's dialogue in the form that the models read."""

from connote.conversation.reading import parse
from connote.datasets.rows import InferencesRow, JudgedRow, SummariesRow
from connote.errors import InputError
from connote.summary.script import Script


def script_of(row: SummariesRow | InferencesRow | JudgedRow, split: str) -> Script:
    try:
        script = Script(parse(row.dialogue))
        script.tails(row.inferences or [])
    except InputError as error:
        raise InputError(f"{split} row {row.id or row.dialogue[:30]!r}: {error}") from error
    return script
