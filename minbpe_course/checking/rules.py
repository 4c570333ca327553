"""Find the rule of the statement that is at stake where a function goes wrong."""

import math
from collections.abc import Sized
from dataclasses import dataclass

from minbpe_course.checking import calling
from minbpe_course.checking.cases import Outcome, spread
from minbpe_course.checking.exercise import Code, Mistake, Rule

COINCIDENCE = 0.1  # how unlikely a pattern among the failing inputs must be, to be mentioned


@dataclass(frozen=True)
class AtStake:
    """Each is the first rule for which there is that much evidence, if there is one."""

    in_all: Mistake | None = None  # every failing input is one that it bears on
    in_most: Mistake | None = None  # most of the wrong results break it
    in_some: Mistake | None = None  # it explains the case shown, but other failures differ


def at_stake(exercise: Code, outcomes: list[Outcome], shown: Outcome) -> AtStake:
    failures = [outcome for outcome in outcomes if not outcome.is_right]
    sample = spread(failures)
    in_some = None
    for rule in [*exercise.rules, *_of_any_exercise(exercise)]:
        if _is_broken(exercise, rule, shown):
            if 2 * sum(_is_broken(exercise, rule, failure) for failure in sample) > len(sample):
                return AtStake(in_most=Mistake(rule.name, rule.advice))
            in_some = in_some or Mistake(rule.name, rule.advice)
        elif _is_on(rule, shown):
            picked = [outcome.is_right for outcome in outcomes if _is_on(rule, outcome)]
            if _is_telling(picked, len(failures), len(outcomes)):
                advice = f"{rule.advice} Only inputs of this kind go wrong."
                return AtStake(in_all=Mistake(rule.name, advice))
            if rule in exercise.rules and _mostly_fail(picked, len(failures), len(outcomes)):
                advice = f"{rule.advice} Most inputs of this kind go wrong."
                in_some = in_some or Mistake(rule.name, advice)
    return AtStake(in_some=in_some)


def _is_on(rule: Rule, outcome: Outcome) -> bool:
    return rule.on is not None and calling.holds(rule.on, *outcome.arguments)


def _is_broken(exercise: Code, rule: Rule, outcome: Outcome) -> bool:
    yours, right = outcome.trial.result, exercise.tidy(outcome.expected)
    if rule.broken is None or isinstance(yours, BaseException):
        return False
    return calling.holds(rule.broken, yours, right, *outcome.arguments)


def _is_telling(picked: list[bool], failures: int, cases: int) -> bool:
    """Whether the picked cases hold every failure, and are too few for that to be chance."""
    chance = math.comb(len(picked), failures) / math.comb(cases, failures)
    return picked.count(False) == failures and chance <= COINCIDENCE


def _mostly_fail(picked: list[bool], failures: int, cases: int) -> bool:
    """Whether nearly all the picked cases fail, while most of the others pass."""
    other_failures = failures - picked.count(False)
    return picked.count(True) <= len(picked) // 5 and 2 * other_failures < cases - len(picked)


def _of_any_exercise(exercise: Code) -> list[Rule]:
    places = enumerate(exercise.parameters)
    return [rule for place, name in places for rule in _of_a_parameter(place, name)]


def _of_a_parameter(place: int, name: str) -> list[Rule]:
    return [
        Rule(
            "the empty case",
            f"Here `{name}` is empty, which needs to be allowed for.",
            on=lambda *case: isinstance(case[place], Sized) and len(case[place]) == 0,
        ),
        Rule(
            "the case of zero",
            f"Here `{name}` is 0, which needs to be allowed for.",
            on=lambda *case: isinstance(case[place], int) and case[place] == 0,
        ),
        Rule(
            "characters of several bytes",
            f"Here `{name}` holds a character that takes more than one byte, so a count of "
            "characters is not a count of bytes. Check which each length and index needs.",
            on=lambda *case: not case[place].isascii(),
        ),
    ]
