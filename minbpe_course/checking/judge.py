"""Decide whether an answer is right and, if it is not, say what is wrong with it."""

import copy
from dataclasses import replace
from typing import Any

from minbpe_course.checking import calling
from minbpe_course.checking.cases import Outcome, attempt, passes
from minbpe_course.checking.diagnosis import ENDLESS as ENDLESS
from minbpe_course.checking.diagnosis import diagnose
from minbpe_course.checking.exercise import Code, Exercise, Pencil, Verdict, Written, plain
from minbpe_course.checking.pencil import judge_pencil
from minbpe_course.checking.showing import MAX_SHOWN as MAX_SHOWN
from minbpe_course.checking.showing import show
from minbpe_course.checking.symptoms import NO_RETURN as NO_RETURN

MAX_WRITTEN = 5000
BORROWED = "calls the helper's version"


def judge(exercise: Exercise, answer: Any) -> Verdict:
    verdict = _judge(exercise, answer)
    if verdict.status == "wrong" and not verdict.cause:
        verdict = replace(verdict, cause="result")
    return replace(verdict, draw=exercise.draw)


def _judge(exercise: Exercise, answer: Any) -> Verdict:
    if _is_blank(answer):
        return Verdict(exercise, "not attempted", "Replace `...` with your answer, and run again.")
    if verdict := exercise.assess(answer):
        return verdict
    if isinstance(exercise, Written):
        return _judge_written(exercise, answer)
    if isinstance(exercise, Code):
        return _judge_code(exercise, answer)
    assert isinstance(exercise, Pencil)
    return judge_pencil(exercise, answer)


def _is_blank(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return bool(value) and all(item is ... for item in value)
    return value is ... or type(value) is NotImplementedError  # input() may raise a subclass


def _judge_written(exercise: Written, answer: Any) -> Verdict:
    if not isinstance(answer, str) or not answer.strip():
        return Verdict(exercise, "not attempted", "Write your answer as text, between quotes.")
    message = "A person will read this answer and score it."
    return Verdict(exercise, "written", message, yours=answer.strip()[:MAX_WRITTEN])


def _judge_code(exercise: Code, answer: Any) -> Verdict:
    if not callable(answer):
        advice = f"The answer should be the function `{exercise.variable}` itself, not a result."
        return Verdict(exercise, "wrong", advice, expected="a function", yours=show(answer))
    outcomes: list[Outcome] = []
    max_steps = exercise.max_steps
    originals = sorted(exercise.cases(), key=lambda arguments: len(repr(arguments)))
    cases = copy.deepcopy(originals)  # so that what is done to a tokenizer ends with this check
    for original, arguments in zip(originals, cases):
        trial = attempt(exercise, answer, arguments, max_steps)
        if _is_blank(trial.shown):
            return _judge(exercise, ...)
        if trial.borrowed:
            advice = f"This exercise asks you to write it, so `{trial.borrowed}` is off limits."
            return Verdict(exercise, "wrong", advice, BORROWED, cause="off limits")
        expected = exercise.reference(*original)
        outcomes.append(Outcome(arguments, expected, trial, passes(exercise, expected, trial)))
        if isinstance(trial.result, calling.OverTime):
            break
        if not outcomes[-1].is_right:  # the verdict is settled, and the rest is only evidence
            max_steps = exercise.max_steps // 10
    if not all(outcome.is_right for outcome in outcomes):
        return diagnose(exercise, answer, cases, outcomes)
    message = f"It passes all {len(outcomes)} cases."
    if name := _changed_argument(exercise, outcomes):
        message += (
            f" But it changes `{name}`, which belongs to the caller, who may need it again. "
            "Work on a copy, or build something new."
        )
    return Verdict(exercise, "right", message)


def _changed_argument(exercise: Code, outcomes: list[Outcome]) -> str:
    for outcome in outcomes:
        both = zip(exercise.parameters, outcome.arguments, outcome.trial.arguments)
        for name, before, after in both:
            if name not in exercise.may_change and _contents(before) != _contents(after):
                return name
    return ""


def _contents(value: Any) -> Any:
    """The data in a value, leaving out objects, since a copy of one need not equal it."""
    value = plain(value)
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list):
        return [_contents(item) for item in value]
    return value if isinstance(value, str | bytes | int | float | set) else None
