"""Time the checks on every solution, and on the wrong drafts that the tests keep.

    python benchmarks/checks.py

The times are of the processor. Each answer is judged once before it is timed, which leaves out the
import of a library such as `transformers`.
"""

import statistics
import sys
import time

from minbpe_course import catalog
from minbpe_course.checking.judge import judge

sys.path.insert(0, str(catalog.ROOT / "tests"))
from sheets import EXERCISES, answered, drafted, drafts

SLOWEST_SHOWN = 5


def seconds(exercise, answer):
    judge(exercise, answer)
    started = time.process_time()
    judge(exercise, answer)
    return time.process_time() - started


def report(title, answers):
    times = [(seconds(exercise, answer), exercise.id) for exercise, answer in answers]
    median = statistics.median(taken for taken, _ in times)
    print(f"{len(times)} {title}: median {median:.2f} s")
    for taken, exercise_id in sorted(times, reverse=True)[:SLOWEST_SHOWN]:
        print(f"  {taken:.2f} s  {exercise_id}")


if __name__ == "__main__":
    report("solutions", [answered(exercise.id) for exercise in EXERCISES])
    report("wrong drafts", [drafted(exercise_id, cell) for exercise_id, _, cell in drafts()])
