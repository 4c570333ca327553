"""Write values and their kinds as a learner would."""

import re
from collections.abc import Mapping, Set
from numbers import Number
from typing import Any

from minbpe_course.checking.exercise import plain

MAX_SHOWN = 400
KINDS = {
    type(None): "`None`",
    bool: "`True` or `False`",
    str: "a string",
    bytes: "a `bytes`",
    Number: "a number",
    Mapping: "a dict",
    list: "a list or tuple",
    Set: "a set",
}


def is_tokenizer(value: Any) -> bool:
    """Whether this is one of our tokenizers, without the cost of importing their class."""
    return hasattr(value, "token_bytes") and hasattr(value, "name")


def is_any_tokenizer(value: Any) -> bool:
    """Whether this is one of our tokenizers, or one of `transformers`."""
    return is_tokenizer(value) or hasattr(value, "name_or_path")


def show(value: Any, limit: int = MAX_SHOWN) -> str:
    if value is ...:
        text = "..."
    elif isinstance(value, SyntaxError):  # its own text names a temporary file
        text = f"SyntaxError: {value.msg}, in {(value.text or '').strip()}"
    elif isinstance(value, BaseException):
        text = f"{type(value).__name__}: {value}"
    elif is_tokenizer(value):
        text = str(value.name)
    elif is_any_tokenizer(value):  # its repr is a page long
        text = str(value.name_or_path or type(value).__name__)
    elif isinstance(value, set) and value:
        text = "{" + ", ".join(sorted(map(repr, value))) + "}"
    else:
        text = repr(dict(value) if isinstance(value, dict) else value)
        text = re.sub(r"\bnp\.(?:int|float)\d+\(([^()]*)\)", r"\1", text)  # NumPy's 1 is just 1
    return text if len(text) <= limit else text[:limit] + " …"


def kind(value: Any) -> str:
    """What sort of value this is, such as "a string"."""
    value = plain(value)
    for sort, name in KINDS.items():
        if isinstance(value, sort):
            return name
    return "a function" if callable(value) else f"a `{type(value).__name__}`"
