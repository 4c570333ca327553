"""Judge an answer to an exercise, and say what is wrong with it."""

from minbpe_course.checking.exercise import (
    Code,
    Exercise,
    Mistake,
    Pencil,
    Rule,
    Verdict,
    Written,
    differ,
    plain,
)

__all__ = ["Code", "Exercise", "Mistake", "Pencil", "Rule", "Verdict", "Written", "differ", "plain"]
