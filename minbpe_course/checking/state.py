"""Tell whether a function fails only because of what its earlier calls left behind."""

import ast
import re
from itertools import islice
from typing import Any

from minbpe_course.checking import program
from minbpe_course.checking.cases import Outcome, attempt, passes
from minbpe_course.checking.exercise import Code, Mistake

STATE = "state left between calls"


def kept(exercise: Code, source: program.Program, failure: Outcome) -> Mistake | None:
    remedy = "Create it inside the function, so that each call starts afresh."

    def is_mended(start: dict[str, Any]) -> bool:
        trial = attempt(exercise, source.build(start), failure.arguments, exercise.max_steps // 10)
        return passes(exercise, failure.expected, trial)

    defaults = _mutable_defaults(source)
    if defaults and is_mended({}):
        return Mistake(
            STATE,
            f"This input passes when it is tried first. The default value of `{defaults[0]}` is "
            f"made only once, so it still holds what earlier calls put in it. {remedy}",
        )
    written = _written_outside(source)
    for kept in (0, 1) if written else ():  # a table may start with one entry, such as {0: 0}
        if is_mended({name: _as_new(source.outside[name], kept) for name in written}):
            return Mistake(
                STATE,
                f"This input passes when it is tried first. `{written[0]}` lives outside the "
                f"function, so it still holds what earlier calls put in it. {remedy}",
            )
    if "cache" in "".join(source.lines) and is_mended({}):
        return Mistake(
            STATE,
            "This input passes when it is tried first. A cache remembers results by their "
            "arguments alone, and yours hands back those of earlier calls.",
        )
    return None


def _mutable_defaults(source: program.Program) -> list[str]:
    found = []
    for node in ast.walk(source.tree):
        if isinstance(node, ast.arguments):
            for parameter, default in zip(reversed(node.args), reversed(node.defaults)):
                if isinstance(default, ast.List | ast.Dict | ast.Set | ast.Call):
                    found.append(parameter.arg)
    return found


def _written_outside(source: program.Program) -> list[str]:
    """The notebook's variables that the functions add to."""
    text = ast.unparse(source.tree)
    adding = r"(\[.*\] [-+]?= |\.(append|extend|add|update|setdefault|insert)\()"
    return [
        name
        for name, value in source.outside.items()
        if isinstance(value, list | dict | set | int | float | str | bytes)
        and re.search(rf"\b{name}{adding}|\bglobal .*\b{name}\b", text)
    ]


def _as_new(value: Any, kept: int) -> Any:
    if isinstance(value, dict):
        new = value.copy()  # which keeps a defaultdict's factory
        for key in islice(value, kept, None):
            del new[key]
        return new
    return value[:kept] if isinstance(value, list) else type(value)()
