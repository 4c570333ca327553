"""What can be said of any wrong function from its results and its source.

Each piece of advice here states only what was seen, so that it holds whatever the cause was.
"""

import ast
import math
import re
from collections.abc import Callable
from itertools import chain
from typing import Any

from minbpe_course.checking import calling
from minbpe_course.checking.cases import EVIDENCE, Outcome, spread
from minbpe_course.checking.exercise import Code, Mistake, plain
from minbpe_course.checking.program import Program
from minbpe_course.checking.showing import kind, show

NO_RETURN = "returns nothing"

Symptoms = list[tuple[str, str, Callable[[Any, Any], Any]]]  # name, advice, test(yours, ours)


def _flat(items: list[Any]) -> list[Any]:
    return [*chain.from_iterable(item if isinstance(item, list) else [item] for item in items)]


def _joined(pieces: list[Any]) -> list[Any]:
    return [*chain.from_iterable(pieces)]


def _is_part_of(part: Any, whole: Any) -> bool:
    """Whether leaving some items out of the whole gives the part."""
    if isinstance(whole, dict):
        return all(whole.get(key) == value for key, value in part.items())
    rest = iter(whole)
    return all(item in rest for item in part)


def _numbers(yours: Any, ours: Any) -> list[tuple[float, float]]:
    """The numbers in two results of the same shape, side by side."""
    if isinstance(ours, dict) and yours.keys() == ours.keys():
        return [(yours[key], ours[key]) for key in ours]
    return list(zip(yours, ours, strict=True)) if isinstance(ours, list) else [(yours, ours)]


def _each_number(test: Callable[[float, float], bool]) -> Callable[[Any, Any], bool]:
    def holds(yours: Any, ours: Any) -> bool:
        pairs = _numbers(yours, ours)
        return bool(pairs) and all(test(*pair) for pair in pairs)

    return holds


WRAPPED: Symptoms = [
    (
        "the answer wrapped in something else",
        "The right answer is inside what you return. Return it alone.",
        lambda yours, ours: isinstance(yours, list) and ours in yours,
    ),
]

# Small inputs have small answers, which are often 1 apart by chance. So these are tried on all.
ONE_OUT: Symptoms = [
    ("off by one", "Your numbers are 1 too high.", _each_number(lambda a, b: a == b + 1)),
    ("off by one", "Your numbers are 1 too low.", _each_number(lambda a, b: a == b - 1)),
]

# From the most telling to the least.
RESULTS: Symptoms = [
    (
        "a list inside the list",
        "The items are right, but some are in lists of their own. One flat list is wanted.",
        lambda yours, ours: _flat(yours) == ours,
    ),
    (
        "a level of lists missing",
        "The items are right, but they should be grouped into lists, and yours are in one.",
        lambda yours, ours: yours == _flat(ours),
    ),
    (
        "the wrong shape",
        "The items are right, but your rows should be the columns.",
        lambda yours, ours: ours and plain(zip(*yours, strict=True)) == ours,
    ),
    (
        "keys and values swapped",
        "Your dict goes the other way: its values should be the keys.",
        lambda yours, ours: yours == {value: key for key, value in ours.items()},
    ),
    ("the wrong sign", "Your numbers have the wrong sign.", _each_number(lambda a, b: a == -b)),
    (
        "a ratio upside down",
        "Your result is 1 divided by the right one.",
        _each_number(lambda a, b: math.isclose(a * b, 1)),
    ),
    (
        "the result rounded",
        "Your numbers are the right ones, rounded. Return them as they are.",
        _each_number(lambda a, b: any(a == round(b, digits) for digits in range(1, 7))),
    ),
]

# For results that are further off. These say where to look rather than what happened.
ROUGHLY: Symptoms = [
    (
        "an empty item",
        "Apart from its empty items, your result is right.",
        lambda yours, ours: [item for item in yours if item not in ("", b"", [], None)] == ours,
    ),
    (
        "the last item lost",
        "Your result is right but for its last item, which is missing.",
        lambda yours, ours: yours == ours[:-1],
    ),
    (
        "the wrong order",
        "These are the right items, in another order.",
        lambda yours, ours: (
            isinstance(ours, list)
            and isinstance(yours, list)
            and sorted(map(repr, yours)) == sorted(map(repr, ours))
        ),
    ),
    (
        "the right keys with wrong values",
        "Your dict has the right keys, so look at how you work out their values.",
        lambda yours, ours: yours.keys() == ours.keys(),
    ),
    (
        "cut in other places",
        "Joined up, your pieces give the right text, so look at when you join or cut them.",
        lambda yours, ours: isinstance(ours, list) and _joined(yours) == _joined(ours),
    ),
    (
        "something left out",
        "All that your result has is right, but some of the expected one is missing from it.",
        lambda yours, ours: _is_part_of(yours, ours),
    ),
    (
        "something that does not belong",
        "Your result has all of the expected one, and more besides.",
        lambda yours, ours: _is_part_of(ours, yours),
    ),
]


def plain_to_see(exercise: Code, source: Program | None, outcomes: list[Outcome]) -> Mistake | None:
    """What the smallest failures, of which the first is shown to the learner, have in common."""
    failures = [outcome for outcome in outcomes if not outcome.is_right]
    trial = failures[0].trial
    if trial.shown is None and not re.search(r"\breturn\b", trial.line):
        return _no_return(failures[0])
    return (
        _first_that_holds(WRAPPED, failures)
        or _wrong_kind(trial.shown, failures[0].expected)
        or (_return_in_first_round(source) if source else None)
        or (_first_that_holds(RESULTS, failures) if _order_matters(exercise, failures) else None)
        or _first_that_holds(ONE_OUT, outcomes)
        or _wrong_kind_inside(trial.shown, failures[0].expected)
        or (_misused_parameter(source) if source else None)
    )


def where_to_look(outcomes: list[Outcome]) -> Mistake | None:
    """For a function that is further off: what part of its results is wrong."""
    failures = [outcome for outcome in outcomes if not outcome.is_right]
    if all(failure.expected is None for failure in failures[:EVIDENCE]):
        advice = "The answer for this input is `None`. See what the exercise says about when it is."
        return Mistake("the case with no answer missed", advice)
    return _same_every_time(outcomes) or _first_that_holds(ROUGHLY, failures)


def _first_that_holds(table: Symptoms, cases: list[Outcome]) -> Mistake | None:
    pairs = [(calling.tidied(c.trial.shown, plain), plain(c.expected)) for c in spread(cases)]
    for name, advice, test in table:
        if all(calling.holds(test, yours, ours) for yours, ours in pairs):
            return Mistake(name, advice)
    return None


def _order_matters(exercise: Code, failures: list[Outcome]) -> bool:
    def passes_reversed(items: Any) -> bool:
        return items != items[::-1] and exercise.same(
            exercise.tidy(items), exercise.tidy(items[::-1])
        )

    return not any(calling.holds(passes_reversed, failure.expected) for failure in failures)


def _return_in_first_round(source: Program) -> Mistake | None:
    for loop in ast.walk(source.tree):
        if not isinstance(loop, ast.For | ast.While) or not isinstance(loop.body[-1], ast.Return):
            continue
        if not any(isinstance(node, ast.Continue) for node in ast.walk(loop)):
            line = source.lines[loop.body[-1].lineno - 1].strip()
            advice = f"`{line}` is inside a loop, which therefore never gets past its first round."
            return Mistake("a return inside the loop", advice)
    return None


def _wrong_kind(yours: Any, ours: Any) -> Mistake | None:
    if yours is None or ours is None or _is_like(yours, ours):
        return None
    wanted = "a whole number" if type(ours) is int else kind(ours)
    advice = f"It should return {wanted}, and `{show(yours, 60)}` is not one."
    return Mistake("the wrong kind of value", advice)


def _wrong_kind_inside(yours: Any, ours: Any) -> Mistake | None:
    if not isinstance(plain(ours), list | dict) or not _is_like(yours, ours) or not len(ours):
        return None
    part = "key" if isinstance(ours, dict) else "item"
    for item in yours:
        if not any(_is_like(item, model) for model in ours):
            model = next(iter(ours))
            advice = (
                f"The {part} `{show(item, 60)}` is {kind(item)}, where {kind(model)} such as "
                f"`{show(model, 60)}` is wanted."
            )
            return Mistake(f"the wrong kind of {part}", advice)
    return None


def _is_like(yours: Any, ours: Any) -> bool:
    if type(ours) is int and isinstance(yours, float) and ours != 0:  # 0 may stand for 0.0
        return yours.is_integer()
    return kind(yours) == kind(ours)


def _words(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _misused_parameter(source: Program) -> Mistake | None:
    function: Any = source.tree.body[0]
    loops = [node for node in ast.walk(function) if isinstance(node, ast.For)]
    for name in (parameter.arg for parameter in function.args.args):
        if name not in _words(function):
            return Mistake("an argument never used", f"Your function never looks at `{name}`.")
        for loop in loops:
            if name in _words(loop.target) and name not in _words(loop.iter):
                advice = f"A loop's variable is also called `{name}`, so the argument is lost."
                return Mistake("an argument overwritten", advice)
            changing = rf"\b{name}\.(remove|pop|insert|append)\(|\bdel {name}\["
            over_it = ast.unparse(loop.iter) in (name, f"enumerate({name})")
            if over_it and re.search(changing, ast.unparse(loop)):
                advice = (
                    f"The loop changes `{name}` while going through it, and so loses its place."
                )
                return Mistake("changed while looping over it", advice)
    return None


def _same_every_time(outcomes: list[Outcome]) -> Mistake | None:
    results = {show(outcome.trial.shown, 60) for outcome in outcomes}
    if len(results) > 1:
        return None
    advice = f"It returns `{results.pop()}` for every input. Follow the one below, line by line."
    return Mistake("always the same result", advice)


def _no_return(failure: Outcome) -> Mistake:
    advice = "It gave back `None`. Either it ends without a `return`, or it reaches one that gives `None`."
    if any(
        calling.holds(lambda a: plain(a) == plain(failure.expected), a)
        for a in failure.trial.arguments
    ):
        advice += " The answer is in one of its arguments, but the caller looks at what it returns."
    elif failure.trial.printed:
        advice += " Printing a result does not return it."
    return Mistake(NO_RETURN, advice)
