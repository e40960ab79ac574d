"""Python's values as the binary reads them."""

import json
import math
from collections.abc import Mapping
from decimal import Decimal


def encode(value: object) -> str:
    """Returns one line of JSON. A float is written with the fewest digits that give it back."""
    return json.dumps(_plain(value), ensure_ascii=False, allow_nan=False)


def _plain(value: object) -> object:
    """Turns what JSON cannot hold into something that the binary refuses by its field's name."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal) or (isinstance(value, float) and not math.isfinite(value)):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    return {"unreadable": type(value).__name__}


def is_empty(value: object) -> bool:
    """Tells whether a setting was left out."""
    return value is None or (isinstance(value, str) and not value.strip())


def text_of(value: object) -> str:
    """Returns a setting or an id as text, which is empty if it was left out."""
    return "" if value is None else str(value).strip()
