"""JSON as Connote writes it."""

import json
import re

# What a terminal or a line reader would act on, and what UTF-8 cannot hold.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def to_json(value: object, indent: int | None = None) -> str:
    """Results become objects, and names stay readable."""
    text = json.dumps(value, ensure_ascii=False, indent=indent, default=vars)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
