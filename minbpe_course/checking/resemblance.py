"""Find the listed mistake whose results are most like those of a wrong function."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from minbpe_course.checking import calling
from minbpe_course.checking.cases import EVIDENCE, Outcome, passes, spread
from minbpe_course.checking.exercise import Code, Mistake
from minbpe_course.checking.showing import show

LEAST_SHARE = 0.9  # where few results are possible, many agree by chance


@dataclass(frozen=True)
class Resemblance:
    """Each is the best mistake for which there is that much evidence, if there is one."""

    certain: Mistake | None = None  # its `like` gives the same result on every case
    likely: Mistake | None = None  # it explains the smallest failures
    in_part: Mistake | None = None  # it explains some, and another mistake hides it in the rest


def find(exercise: Code, outcomes: list[Outcome]) -> Resemblance:
    failures = [outcome for outcome in outcomes if not outcome.is_right]
    # Many causes give one and the same result for every input, so that resemblance proves little.
    varies = len({show(outcome.trial.shown) for outcome in outcomes}) > 1
    runs: list[tuple[float, Mistake]] = []
    shares = []
    for mistake in exercise.mistakes:
        explained = _leading(_explains(exercise, mistake, failure) for failure in failures)
        is_like = explained > 0 and not _is_ruled_out(exercise, mistake, outcomes)
        explains_all = is_like and explained == len(failures)
        if explains_all and varies and _is_exact(exercise, mistake, failures):
            return Resemblance(certain=mistake)
        share = _share_explained(exercise, mistake, failures) if is_like else 0
        if mistake.when or explains_all or share >= 0.5:
            runs.append((explained, mistake))
        if varies:
            shares.append((share, mistake))
    return Resemblance(None, _best(runs, min(EVIDENCE, len(failures))), _best(shares, LEAST_SHARE))


def _share_explained(exercise: Code, mistake: Mistake, failures: list[Outcome]) -> float:
    """Of the cases that the mistake spoils, the share with the same result. One alone is no evidence."""
    spoiled = [case for case in spread(failures) if not _passes(exercise, mistake, case)]
    explained = sum(_same_result(exercise, mistake, case) for case in spoiled)
    return explained / len(spoiled) if explained > 1 else 0


def _leading(answers: Iterable[bool]) -> int:
    return sum(takewhile(bool, answers))


def _best(scored: list[tuple[float, Mistake]], least: float) -> Mistake | None:
    score, mistake = max(scored, key=lambda pair: pair[0], default=(0, None))
    return mistake if score >= least else None


def _explains(exercise: Code, mistake: Mistake, failure: Outcome) -> bool:
    if mistake.when:
        return calling.holds(mistake.when, failure.trial.result, *failure.arguments)
    return _same_result(exercise, mistake, failure)


def _is_exact(exercise: Code, mistake: Mistake, explained: list[Outcome]) -> bool:
    """Whether the `like` itself gives these results, where `when` may take others too."""
    return not mistake.when or all(_same_result(exercise, mistake, case) for case in explained)


def _same_result(exercise: Code, mistake: Mistake, failure: Outcome) -> bool:
    yours = failure.trial.result
    theirs = calling.run(mistake.like, failure.arguments, exercise.tidy).result
    if isinstance(theirs, BaseException):  # many causes share a type of error
        return type(theirs) is type(yours) and str(theirs) == str(yours)
    return calling.holds(exercise.same, theirs, yours)


def _passes(exercise: Code, mistake: Mistake, case: Outcome) -> bool:
    return passes(exercise, case.expected, calling.run(mistake.like, case.arguments, exercise.tidy))


def _is_ruled_out(exercise: Code, mistake: Mistake, outcomes: list[Outcome]) -> bool:
    """An answer that passes a case on which the mistake fails has not made that mistake."""
    return not all(_passes(exercise, mistake, case) for case in outcomes if case.is_right)
