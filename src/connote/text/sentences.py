"""Splitting text into sentences, and into parts of a bounded size."""

import regex

_SENTENCE_END = regex.compile(
    r"""(?<!\b(?:Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e|\p{Lu})\.)
        (?<=[.!?…]["'”’)]?)[ \t]+(?=[^\p{Ll}\s])
        |[\r\n]""",
    regex.VERBOSE,
)


def split_sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def split_to_fit(text: str, max_bytes: int) -> list[str]:
    """Split at sentences, else at words, else anywhere. Only white space is lost."""
    parts: list[str] = []
    for unit in _units(text, max_bytes):
        if parts and len(joined := f"{parts[-1]} {unit}".encode()) <= max_bytes:
            parts[-1] = joined.decode()
        else:
            parts.append(unit)
    return parts


def _units(text: str, max_bytes: int) -> list[str]:
    units = []
    for sentence in split_sentences(text):
        words = sentence.split()
        if len(sentence.encode()) <= max_bytes:
            units.append(" ".join(words))
            continue
        for word in words:
            step = max_bytes if len(word.encode()) <= max_bytes else max_bytes // 4
            units += [word[start : start + step] for start in range(0, len(word), step)]
    return units


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
