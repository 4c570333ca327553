"""Call a learner's function once, so that nothing it does can take the check down with it."""

import contextlib
import copy
import io
import linecache
import sys
import warnings
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from types import CodeType, TracebackType
from typing import Any

from minbpe_course.checking.exercise import MAX_STEPS
from minbpe_course.checking.showing import is_any_tokenizer
from minbpe_course.checking.watching import OverTime as OverTime
from minbpe_course.checking.watching import Watch, library_of

WALL_SECONDS = 10.0  # for a loop that waits instead of computing
MAX_PRINTED = 600
CHECKS_MODULE = "<run_path>"  # what `runpy` calls a file of checks, which may hold toy models


@dataclass
class Trial:
    result: Any = None  # or the exception raised
    shown: Any = None  # the result as the function returned it, before tidying
    line: str = ""  # the learner's line that raised, or else the last that the function ran
    printed: str = ""
    borrowed: str = ""  # the off-limits function that was called
    steps: int = 0
    work: int = 0  # the steps, and what libraries did beyond the steps that they were charged
    arguments: tuple[Any, ...] = ()  # as the function left them


class _Capped(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)


def run(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    tidy: Callable[[Any], Any],
    off_limits: Collection[CodeType | str] = (),
    max_steps: int = MAX_STEPS,
) -> Trial:
    """Call the function on a copy of the arguments, keeping what it returns, raises and prints."""
    trial, printed = Trial(arguments=_copied(arguments)), _Capped()
    watch, debugger = Watch(max_steps, WALL_SECONDS, off_limits), sys.gettrace()
    with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
        try:
            try:
                sys.settrace(watch.on_call)
                returned = function(*trial.arguments)
                trial.shown = list(returned) if hasattr(returned, "__next__") else returned
            finally:
                sys.settrace(debugger)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            trial.result = trial.shown = error
            trial.line = failing_line(error)
        else:
            trial.result = tidied(trial.shown, tidy)
            if frame := watch.first_frame:
                trial.line = _text(frame.f_code, frame.f_lineno)
    trial.printed, trial.borrowed, trial.steps = printed.getvalue(), watch.borrowed, watch.steps
    trial.work = watch.steps + watch.uncharged_steps
    return trial


def _copied(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """A tokenizer takes longer to copy than a case takes to run, so it is passed as it is."""
    shared = {id(value): value for value in arguments if is_any_tokenizer(value)}
    return copy.deepcopy(arguments, shared)


def tidied(value: Any, tidy: Callable[[Any], Any]) -> Any:
    """A value of the wrong shape can't be tidied. It stays as it is, and compares as wrong."""
    try:
        return tidy(value)
    except Exception:
        return value


def holds(test: Callable[..., Any], *arguments: Any) -> bool:
    """Apply a test to a value that may have any shape at all."""
    try:
        return bool(test(*arguments))
    except Exception:
        return False


def own_calls(error: BaseException) -> Iterator[TracebackType]:
    """The parts of an error's traceback that are in the learner's code, from the outside in."""
    call = error.__traceback__
    while call:
        is_from_checks = call.tb_frame.f_globals.get("__name__") == CHECKS_MODULE
        if not library_of(call.tb_frame) and not is_from_checks:
            yield call
        call = call.tb_next


def failing_line(error: BaseException) -> str:
    calls = list(own_calls(error))
    return _text(calls[-1].tb_frame.f_code, calls[-1].tb_lineno) if calls else ""


def _text(code: CodeType, number: int | None) -> str:
    return linecache.getline(code.co_filename, number or 0).strip()
