"""Name what is wrong with a function, on the strongest evidence that there is, or not at all."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from minbpe_course.checking import calling, errors, program, resemblance, rules, state, symptoms
from minbpe_course.checking.cases import Outcome, spread
from minbpe_course.checking.exercise import Code, Mistake, Verdict
from minbpe_course.checking.repair import Search
from minbpe_course.checking.showing import MAX_SHOWN, show
from minbpe_course.checking.slips.table import OVERSIGHTS, PITFALLS

ENDLESS = "does not finish"
UNEXPLAINED = "Here is the smallest input that it gets wrong. Try it by hand, then in a new cell."


def diagnose(
    exercise: Code,
    answer: Callable[..., Any],
    cases: list[tuple[Any, ...]],
    outcomes: list[Outcome],
) -> Verdict:
    """The verdict on a function that failed some of these cases, which go from small to large."""
    search = Search(exercise, program.read(answer), cases, outcomes)
    finished = [case for case in outcomes if not isinstance(case.trial.result, calling.OverTime)]
    failures = [case for case in finished if not case.is_right]
    if not failures:
        return _endless(exercise, search, outcomes[-1])
    if mistake := next(filter(None, _suspects(exercise, answer, search, finished)), None):
        return _showing(exercise, failures[0], mistake)
    for failure in spread(failures):  # two mistakes may blur each other in the smallest
        if mistake := rules.at_stake(exercise, finished, failure).in_most:
            return _showing(exercise, failure, mistake)
    in_some = rules.at_stake(exercise, finished, failures[0]).in_some
    return _showing(exercise, failures[0], in_some or symptoms.where_to_look(finished))


def _suspects(
    exercise: Code, answer: Callable[..., Any], search: Search, outcomes: list[Outcome]
) -> Iterator[Mistake | None]:
    """From the strongest evidence to the weakest. Each is looked for only if it is needed."""
    smallest = next(outcome for outcome in outcomes if not outcome.is_right)
    if search.source:
        yield state.kept(exercise, search.source, smallest)
    yield search.whole_repair(PITFALLS)
    listed = resemblance.find(exercise, outcomes)
    yield listed.certain
    rule = rules.at_stake(exercise, outcomes, smallest)
    if slip := search.whole_repair(OVERSIGHTS):
        yield _with_rule(slip, rule.in_all or rule.in_most)
    yield listed.likely
    if isinstance(smallest.trial.result, BaseException):
        yield _with_rule(errors.explain(exercise, answer, smallest.trial.result), rule.in_all)
    yield symptoms.plain_to_see(exercise, search.source, outcomes)
    yield rule.in_all
    yield _with_rule(search.part_repair(), rule.in_most)
    yield listed.in_part


def _with_rule(cause: Mistake | None, rule: Mistake | None) -> Mistake | None:
    """A cause in the code says where to look, and a rule of the statement may say why."""
    if cause and rule:
        return Mistake(cause.name or rule.name, f"{rule.advice} {cause.advice}")
    return cause or rule


def _showing(exercise: Code, failure: Outcome, mistake: Mistake | None) -> Verdict:
    def described(result: Any) -> str:
        if exercise.describe and calling.holds(exercise.describe, result, *failure.arguments):
            return exercise.describe(result, *failure.arguments)[:MAX_SHOWN]
        return show(result)

    return Verdict(
        exercise,
        "wrong",
        mistake.advice if mistake else UNEXPLAINED,
        mistake.name if mistake else "",
        given=tuple(zip(exercise.parameters, map(show, failure.arguments))),
        expected=described(failure.expected),
        yours=described(failure.trial.shown),
        printed=failure.trial.printed,
        cause="error" if isinstance(failure.trial.result, BaseException) else "result",
    )


def _endless(exercise: Code, search: Search, failure: Outcome) -> Verdict:
    advice = exercise.if_endless
    if slip := search.whole_repair([*PITFALLS, *OVERSIGHTS]):
        advice = slip.advice
    elif failure.trial.line:
        advice = f"It had got to `{failure.trial.line}`. {advice}"
    message = f"It did far more work than this input needs, and was stopped. {advice}"
    verdict = _showing(exercise, failure, Mistake(ENDLESS, message))
    return replace(verdict, yours="(still running)", cause="endless")
