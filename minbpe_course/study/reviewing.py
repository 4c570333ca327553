"""Spaced review: the flashcards that are due, and the quiz questions that were missed."""

import math
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from functools import partial
from string import ascii_uppercase as LETTERS

from minbpe_course.study import memory, schedule
from minbpe_course.study.questions import Question
from minbpe_course.study.quizzes import Pile, card_box, question_picture
from minbpe_course.widgets import html
from minbpe_course.widgets.live import Live, button, show_only

NOTHING_YET = (
    "Once you have answered a quiz question, a flashcard or an exercise in your workspace, "
    "run this cell to review that lesson."
)


def _ending(asked: Collection[str]) -> str:
    """The memory is read again, since another notebook may have added to it meanwhile."""
    scheduled, now = schedule.items(memory.read()), datetime.now(UTC)
    if any(item.key not in asked for item in schedule.due(scheduled, now)):
        return card_box("More has fallen due meanwhile. Run this cell again to be asked.", "token")
    times = [item.due for item in scheduled if item.due]
    if not times:
        return html.note(NOTHING_YET)
    days = math.ceil((min(times) - now) / timedelta(days=1))
    when = f"in {days} days" if days > 1 else "within a day"
    return card_box(f"✓ Nothing more is due. The next card will be due {when}.", "good")


def review() -> Live:
    """Ask what is due from all the lessons that you have begun."""
    due = schedule.due(schedule.items(memory.read()), datetime.now(UTC))
    items = {item.key: item for item in due}
    pile = Pile(items)
    picks: list[str] = []  # the options tried for the question on top

    def question() -> Question | None:
        content = items[pile.keys[0]].content if pile.keys else None
        return content if isinstance(content, Question) else None

    def pick(place: int) -> None:
        if asked := question():
            option = asked.options[place]
            if not picks:
                pile.record(option.is_right)
            picks.append(option.text)

    def go_on() -> None:
        if picks and (asked := question()):
            pile.put_away(knew=picks[0] == asked.answer)
            picks.clear()

    sizes = [len(item.content.options) for item in due if isinstance(item.content, Question)]
    letters = LETTERS[: max(sizes, default=0)]
    answers = [button(f"Answer {x}", partial(pick, i), True) for i, x in enumerate(letters)]
    onward = button("Next", go_on)
    controls = [*answers, onward, *pile.controls]

    def draw() -> str:
        if not pile.keys:
            show_only([], among=controls)
            return _ending(items) + html.remark(pile.trouble)
        item = items[pile.keys[0]]
        if isinstance(item.content, Question):
            show_only([*answers[: len(item.content.options)], onward], among=controls)
            onward.disabled = not picks
            body = question_picture(item.content, picks)
        else:
            show_only(pile.controls, among=controls)
            pile.enable_controls()
            body = pile.face(*item.content)
        title = f"From lesson {item.lesson[:2]} · {len(pile.keys)} to go"
        return html.panel(title, body) + html.remark(pile.trouble)

    return Live("Review", [controls], draw)
