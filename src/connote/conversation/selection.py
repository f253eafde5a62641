"""Choosing a chat, and the turns and names that the user asked for."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter

from connote.conversation.chat import Chat, unmarked
from connote.conversation.options import ReadOptions
from connote.conversation.times import clock_time, is_ambiguous, settle
from connote.conversation.turns import Turn
from connote.errors import InputError, SeveralChatsError

_MOST_LISTED = 100
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?P<minute>[T ]\d\d:\d\d(?P<second>:\d\d)?\S*)?")
_CLOCK = re.compile(r"(?P<minute>\d{1,2}:\d\d)(?P<second>:\d\d)?")
# Times with no date are compared as times of this day.
_NO_DAY = "0001-01-01"


def choose(names: list[str], wanted: str | None) -> int:
    """The place of the chat whose name is `wanted`, or else holds it."""
    seen: Counter[str] = Counter()
    listed = []
    for name in map(unmarked, names):
        seen[name] += 1
        listed.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    if wanted is None and len(names) > 1:
        error = SeveralChatsError(
            f"choose one of its {len(names)} chats with --chat: {_listing(listed)}"
        )
        error.chats = tuple(listed)
        raise error
    part = (wanted or "").removeprefix("#").casefold()
    found = (
        [name for name in listed if name == wanted]
        or [name for name in listed if name.casefold() == part]
        or [name for name in listed if part in name.casefold()]
    )
    if not found:
        raise InputError(f'no chat is called "{wanted}"; it has {_listing(listed)}')
    if len(found) > 1:
        raise InputError(f'--chat "{wanted}" fits {len(found)} chats: {_listing(found)}')
    return listed.index(found[0])


def select(chat: Chat, options: ReadOptions) -> list[Turn]:
    turns = list(chat.turns)
    # A notice or a photo has no text, but its date may settle the order of day and month.
    times = settle((turn.time for turn in turns if turn.time), options.date_order)
    turns = [_at(turn, times.get(turn.time or "")) for turn in turns if turn.text]
    if not turns:
        read_as = f" when it is read as {options.format}" if options.format else ""
        raise InputError(f"it has no message with any text{read_as}")
    if options.rename:
        turns = _renamed(turns, options.rename)
    if options.since is not None or options.until is not None:
        turns = _between(turns, options)
    if chat.spoken:
        turns = _joined(turns)
    return turns[-options.last :] if options.last else turns


def _at(turn: Turn, time: str | None) -> Turn:
    return turn if time == turn.time else Turn(turn.speaker, turn.text, time)


def _listing(names: Iterable[str]) -> str:
    quoted = [f'"{" ".join(name.split())}"' for name in names]
    more = f" and {len(quoted) - _MOST_LISTED} more" if len(quoted) > _MOST_LISTED else ""
    return (", ".join(quoted[:_MOST_LISTED]) or "none") + more


def _renamed(turns: list[Turn], names: Mapping[str, str]) -> list[Turn]:
    speakers = dict.fromkeys(turn.speaker for turn in turns if turn.speaker)
    for old in names:
        if old not in speakers:
            raise InputError(f'--rename finds no "{old}"; the speakers are {_listing(speakers)}')
    # Longest first, so that renaming Ana leaves a mention of Ana Maria alone.
    related = [name for name in speakers if name.startswith(tuple(names))]
    choices = "|".join(map(re.escape, sorted(related, key=len, reverse=True)))
    mention = re.compile(rf"(?<=@)(?<!\w@)(?:{choices})(?!\w)")
    return [
        Turn(
            turn.speaker and names.get(turn.speaker, turn.speaker),
            mention.sub(lambda match: names.get(match[0], match[0]), turn.text),
            turn.time,
        )
        for turn in turns
    ]


def _joined(cues: list[Turn]) -> list[Turn]:
    runs = (list(run) for _, run in groupby(cues, attrgetter("speaker")))
    return [
        Turn(run[0].speaker, " ".join(" ".join(cue.text for cue in run).split()), run[0].time)
        for run in runs
    ]


def _between(turns: list[Turn], options: ReadOptions) -> list[Turn]:
    times = [turn.time for turn in turns if turn.time]
    if not times:
        raise InputError("it has no times for --since or --until to go by")
    moments = {time: _moment(time) for time in times}
    since = options.since is not None and _bound("--since", str(options.since), times[0])
    until = options.until is not None and _bound("--until", str(options.until), times[0])
    if len({bool(_ISO.fullmatch(time)) for time in moments}) > 1:
        raise InputError("--since and --until need a date on every time, or on none")
    kept, time = [], times[0]
    for turn in turns:
        # A turn with no time goes with the one before it.
        time = turn.time or time
        early = since and _elapsed(since[0], moments[time]) < timedelta()
        late = until and _elapsed(until[0], moments[time]) >= until[1]
        if not early and not late:
            kept.append(turn)
    if not kept:
        first, last = times[0], times[-1]
        raise InputError(f"--since and --until leave no turn of those from {first} to {last}")
    return kept


def _elapsed(start: datetime, end: datetime) -> timedelta:
    """Unless both have a zone, they are compared as they are shown."""
    if start.tzinfo and end.tzinfo:
        return end - start
    return end.replace(tzinfo=None) - start.replace(tzinfo=None)


def _parsed(time: str) -> datetime | None:
    try:
        return datetime.fromisoformat(
            time if _ISO.fullmatch(time) else f"{_NO_DAY}T{clock_time(time)}"
        )
    except ValueError:
        return None


def _moment(time: str) -> datetime:
    if moment := _parsed(time):
        return moment
    if is_ambiguous(time):
        raise InputError(
            f'day and month cannot be told apart in "{time}", and --since and --until depend on '
            "it: add --date-order dmy or --date-order mdy"
        )
    raise InputError(f'--since and --until cannot place the time "{time}"; use --last')


def _bound(flag: str, written: str, example: str) -> tuple[datetime, timedelta]:
    """The day, minute or second that the user means, as its start and its length."""
    dated = bool(_ISO.fullmatch(example))
    match, start = (_ISO if dated else _CLOCK).fullmatch(written), _parsed(written)
    # In a recording, 1:30 could be an hour and a half or a minute and a half.
    if not match or not start or (not dated and example.count(":") > written.count(":")):
        form = "2025-03-14 or 2025-03-14T09:30" if dated else "HH:MM:SS"
        raise InputError(
            f'its times are like {example}, so write {flag} as {form}, not "{written}"'
        )
    return start, timedelta(seconds=1 if match["second"] else 60 if match["minute"] else 86_400)
