"""Judge a value that was worked out by hand. Nothing here ever shows the expected value."""

from dataclasses import replace
from typing import Any

from minbpe_course.checking.calling import holds, tidied
from minbpe_course.checking.exercise import Mistake, Pencil, Verdict, plain
from minbpe_course.checking.showing import kind, show


def judge_pencil(exercise: Pencil, answer: Any) -> Verdict:
    expected, yours = plain(exercise.expected), tidied(answer, plain)
    if hasattr(answer, "__next__"):
        answer = yours  # a generator can be read only once
    total = len(expected) if _has_entries(exercise) else 1
    if _agree(exercise, exercise.expected, answer):
        return Verdict(exercise, "right", right_entries=total, total_entries=total)

    verdict = Verdict(exercise, "wrong", "That is not the answer.", total_entries=total)
    if _has_entries(exercise) and type(yours) is type(expected):
        verdict = _mark_entries(exercise, verdict, answer)
    if not verdict.entries:
        verdict = replace(verdict, yours=show(answer))
    known = (mistake for mistake in exercise.mistakes if _shows(exercise, mistake, answer))
    if mistake := next(known, None) or _in_part(exercise, answer) or _slip_of_form(exercise, yours):
        return replace(verdict, mistake=mistake.name, message=mistake.advice)
    return verdict


def _agree(exercise: Pencil, ours: Any, yours: Any) -> bool:
    return holds(exercise.same, tidied(ours, exercise.tidy), tidied(yours, exercise.tidy))


def _has_entries(exercise: Pencil) -> bool:
    """Whether each entry can be marked alone. Those of a list in any order can't."""
    expected = plain(exercise.expected)
    if not isinstance(expected, list):
        return isinstance(expected, dict)
    return expected == expected[::-1] or not _agree(exercise, expected, expected[::-1])


def _by_key(value: Any) -> dict[Any, Any]:
    return dict(value) if hasattr(value, "keys") else dict(enumerate(value))


def _entry_agrees(exercise: Pencil, key: Any, ours: Any, yours: Any) -> bool:
    """Compare two entries within an otherwise right answer, which `tidy` and `same` can take."""
    first, second = plain(exercise.expected), plain(exercise.expected)
    first[key], second[key] = ours, yours
    return _agree(exercise, first, second)


def _mark_entries(exercise: Pencil, verdict: Verdict, answer: Any) -> Verdict:
    expected, yours = _by_key(plain(exercise.expected)), _by_key(answer)
    is_dict = hasattr(answer, "keys")
    entries = []
    for key in expected | yours if is_dict else yours:
        value = yours.get(key, ...)
        if value is ...:
            state = "blank"
        elif key in expected and _entry_agrees(exercise, key, expected[key], value):
            state = "right"
        else:
            state = "wrong"
        entries.append((_label(exercise, key), show(value), state))

    states = [state for _, _, state in entries]
    message = f"Right so far: {states.count('right')} of these {len(states)}."
    if "wrong" not in states and "blank" in states:
        message += " Fill in the rest."
    return replace(
        verdict,
        message=message,
        entries=tuple(entries) if exercise.reveal else (),
        right_entries=states.count("right"),
        total_entries=len(expected | yours),
    )


def _shows(exercise: Pencil, mistake: Mistake, answer: Any) -> bool:
    if mistake.when:
        return holds(mistake.when, tidied(answer, exercise.tidy))
    if _agree(exercise, mistake.like, answer):
        return True
    # In a dict, the entries that the mistake spoils are enough to tell it by.
    spoiled = _spoiled(exercise, mistake)
    is_dict = isinstance(answer, dict)
    return is_dict and bool(spoiled) and _shared(exercise, spoiled, answer) == list(spoiled)


def _in_part(exercise: Pencil, answer: Any) -> Mistake | None:
    """The mistake that explains the most wrong entries, where something else explains the rest."""
    is_marked = exercise.reveal and _has_entries(exercise)
    if not is_marked or kind(answer) != kind(exercise.expected):
        return None
    best, most = None, 0
    expected = _by_key(plain(exercise.expected))
    for mistake in exercise.mistakes:
        spoiled = _spoiled(exercise, mistake)
        shared = _shared(exercise, spoiled, answer)
        avoided = _shared(exercise, {key: expected[key] for key in spoiled}, answer)
        if not avoided and 2 * len(shared) >= len(spoiled) and len(shared) > most:
            labels = ", ".join(f"`{_label(exercise, key)}`" for key in shared)
            best = Mistake(mistake.name, f"This is about {labels}. {mistake.advice}")
            most = len(shared)
    return best


def _spoiled(exercise: Pencil, mistake: Mistake) -> dict[Any, Any]:
    """The entries that a mistake gets wrong."""
    if not _has_entries(exercise) or kind(mistake.like) != kind(exercise.expected):
        return {}
    expected = _by_key(plain(exercise.expected))
    return {
        key: value
        for key, value in _by_key(mistake.like).items()
        if key in expected and not _entry_agrees(exercise, key, expected[key], value)
    }


def _shared(exercise: Pencil, entries: dict[Any, Any], answer: Any) -> list[Any]:
    """The keys at which the answer has these same entries."""
    yours = _by_key(answer) if entries else {}
    return [
        key
        for key, value in entries.items()
        if key in yours and _entry_agrees(exercise, key, value, yours[key])
    ]


def _label(exercise: Pencil, key: Any) -> str:
    is_dict = isinstance(plain(exercise.expected), dict)
    return show(key) if is_dict else f"{exercise.entry} {key + 1}"


def _slip_of_form(exercise: Pencil, yours: Any) -> Mistake | None:
    """What is wrong with how the answer is written, whatever the exercise."""
    expected = plain(exercise.expected)
    if kind(yours) != kind(expected):
        advice = f"The answer should be {kind(expected)}, and yours is {kind(yours)}."
        return Mistake("the wrong kind of value", advice)
    if not _has_entries(exercise):
        return None
    if isinstance(expected, dict) and yours.keys() != expected.keys():
        keys = ", ".join(f"`{show(key)}`" for key in expected)
        return Mistake("other keys than the sheet's", f"The keys should be {keys}.")

    ours = _by_key(expected)
    for key, value in _by_key(yours).items():
        if key not in ours or value is ... or kind(value) == kind(ours[key]):
            continue
        if not _entry_agrees(exercise, key, ours[key], value):
            advice = f"`{show(value)}` is {kind(value)}, where {kind(ours[key])} is wanted."
            return Mistake("the wrong kind of value", advice)
    wrong = {key: value for key, value in _by_key(yours).items() if value != ours.get(key)}
    negated = [holds(lambda k: -wrong[k] == ours[k], key) for key in wrong]
    if exercise.reveal and len(wrong) > 1 and all(negated):
        return Mistake("the wrong sign", "Think again about which of these are below zero.")
    if isinstance(expected, dict) or not exercise.reveal:
        return None
    if len(yours) < len(expected):
        return Mistake("too few entries", "The whole answer is longer than yours.")
    if len(yours) > len(expected):
        return Mistake("too many entries", "The whole answer is shorter than yours.")
    if sorted(map(repr, yours)) == sorted(map(repr, expected)):
        return Mistake("the wrong order", "These are the right entries, in another order.")
    return None
