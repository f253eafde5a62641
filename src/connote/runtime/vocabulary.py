"""A model's tokenizer, used alike by training and inference."""

import json
from collections.abc import Iterable
from pathlib import Path

from tokenizers import Tokenizer

from connote.errors import ModelError

Ids = list[int]

# SICK's <I> and </I>, or spare tokens that the base already has, so that no embedding is added.
_MARKER_PAIRS = (
    ("<I>", "</I>"),
    ("<extra_id_98>", "<extra_id_99>"),
    ("madeupword0000", "madeupword0001"),
)
_LONGEST_WINDOW = 1024


class Vocabulary:
    def __init__(self, tokenizer_file: Path, config_file: Path) -> None:
        config = json.loads(config_file.read_bytes())
        self.family: str = config["model_type"]
        positions = config.get("max_position_embeddings", _LONGEST_WINDOW)
        self.window: int = min(positions - 2 * (self.family == "roberta"), _LONGEST_WINDOW)

        try:
            self._tokenizer = tokenizer = Tokenizer.from_file(str(tokenizer_file))
        except Exception as error:  # the library raises nothing narrower
            raise ModelError(f"cannot read {tokenizer_file}: {error}") from error
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        *self.start, self.end = tokenizer.encode("").ids
        self.padding: int = config.get("pad_token_id") or 0

        pairs = [[tokenizer.token_to_id(token) for token in pair] for pair in _MARKER_PAIRS]
        known = [[token for token in pair if token is not None] for pair in pairs]
        self._markers = next((pair for pair in known if len(pair) == 2), [])
        added = tokenizer.get_added_tokens_decoder()
        self.reserved = {token for token in added if added[token].special} | set(self._markers)
        self.size: int = tokenizer.get_vocab_size()

    @classmethod
    def of_base(cls, folder: Path) -> "Vocabulary":
        return cls(folder / "tokenizer.json", folder / "config.json")

    def encode(self, text: str) -> Ids:
        """Encode text as text: nothing that it spells becomes a control token or a marker."""
        ids: Ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        if self.reserved.isdisjoint(ids):
            return ids
        # T5's unigram model matches "</s>" by itself, unless the spelling is broken.
        return self._tokenizer.encode(text.replace("<", "< "), add_special_tokens=False).ids

    def decode(self, ids: Iterable[int]) -> str:
        text: str = self._tokenizer.decode([token for token in ids if token not in self.reserved])
        # U+FFFD stands for half a character, which byte-level models can emit.
        return " ".join(text.replace("\ufffd", "").split())

    def frame(self, *segments: Ids) -> Ids:
        """Put the start token first and the end token after each segment."""
        return [*self.start, *(token for segment in segments for token in (*segment, self.end))]

    def mark(self, ids: Ids) -> Ids:
        """Wrap an inference in SICK's <I> and </I>."""
        if not self._markers:
            raise ModelError("the model has no tokens to mark commonsense; use --no-commonsense")
        return [self._markers[0], *ids, self._markers[1]]
