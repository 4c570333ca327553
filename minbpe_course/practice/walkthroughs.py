"""What "Show me" opens: the lesson's widget, set to a problem's `facts`."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import ipywidgets as w

from minbpe import bytelevel
from minbpe.bpe import Pair
from minbpe_course.practice.skills.in_use import SPECIALS
from minbpe_course.widgets import html
from minbpe_course.widgets.alignment import line_up
from minbpe_course.widgets.costs import budget
from minbpe_course.widgets.encoding import explorer
from minbpe_course.widgets.forward_backward import forward_backward
from minbpe_course.widgets.lattice import viterbi_stepper
from minbpe_course.widgets.live import Live, show_only
from minbpe_course.widgets.side_by_side import side_by_side
from minbpe_course.widgets.training import stepper
from minbpe_course.widgets.wordpiece import scan
from minbpe_engine import Tokenizer
from minbpe_engine.stages import models
from minbpe_engine.training import recipes

TOY = "this problem"
STEPS = ["Back", "Next", "Apply next merge", "Finish"]

Walkthrough = tuple[str, w.Widget]  # what to look at, and the widget


def _toy(ranks: Mapping[Pair, int], pattern: str = "", words: Iterable[str] = ()) -> Tokenizer:
    """A byte-level tokenizer with these merges, and a token for each of these words."""
    whole = [bytelevel.spell(word) for word in words]
    pieces = dict.fromkeys([*bytelevel.ALPHABET, *map("".join, ranks), *whole])
    vocab = {piece: token_id for token_id, piece in enumerate(pieces)}
    model = models.BPE(vocab, ranks, ignore_merges=bool(whole))
    return replace(recipes.stages("byte-bpe", pattern=pattern), model=model)


def _with_only(labels: Collection[str], widget: Live) -> Live:
    """Hide the controls that would lead away from the problem, such as the lesson's examples."""
    wanted = [control for control in widget.controls if control.description in labels]
    show_only(wanted, among=widget.controls)
    return widget


def _pair_counts(corpus: Mapping[str, int], **_: Any) -> Walkthrough:
    guide = "Here is the count of every pair, before any merge."
    return guide, _with_only([], stepper(corpus, start=0))


def _merges(corpus: Mapping[str, int], rule: str) -> Walkthrough:
    return "Press **Next** for merges 2 and 3.", _with_only(STEPS, stepper(corpus, rule))


def _encoding(ranks: Mapping[Pair, int], words: Sequence[str]) -> Walkthrough:
    widget = explorer(_toy(ranks), words[0], {word: word for word in words})
    guide = "Press **Apply next merge** until the word is done. Each word has a button."
    return guide, _with_only([*words, *STEPS], widget)


def _bytes(text: str, ranks: Mapping[Pair, int]) -> Walkthrough:
    guide = "A character appears with the token that holds its last byte."
    return guide, _with_only([], line_up({TOY: _toy(ranks)}, text))


def _chunks(text: str) -> Walkthrough:
    toys = {pattern: _toy({}, pattern) for pattern in ["gpt2", "cl100k"]}
    guide = "Read the row of chunks, and then choose cl100k. Neither toy has merges."
    return guide, _with_only(["Vocabulary"], line_up(toys, text))


def _longest_match(vocab: Sequence[str], words: Sequence[str]) -> Walkthrough:
    guide = "Press **Next** for each look-up. Each word has a button."
    return guide, _with_only([*words, *STEPS], scan({TOY: vocab}, words))


def _scores(corpus: Mapping[str, int], **_: Any) -> Walkthrough:
    return "WordPiece's side has the working for each score.", _with_only([], side_by_side(corpus))


def _viterbi(word: str, log_probs: Mapping[str, float]) -> Walkthrough:
    widget = viterbi_stepper({TOY: log_probs}, [word])
    return "Press **Next** for each letter.", _with_only(STEPS, widget)


def _e_step(word: str, probs: Mapping[str, Fraction], count: int, **_: Any) -> Walkthrough:
    widget = forward_backward(word, {piece: float(p) for piece, p in probs.items()})
    guide = f"Press **Next** to the end. Its counts are for one word, so multiply them by {count}."
    return guide, _with_only([*STEPS, "Step"], widget)


def _batch(lengths: Sequence[int], max_length: int) -> Walkthrough:
    room = max_length - SPECIALS
    rows = []
    for length in lengths:
        kept = min(length, room)
        read = ["[CLS]", *map(str, range(1, kept + 1)), "[SEP]"]
        drawn = [html.chip(piece, "token", 1) for piece in read]
        drawn += [html.chip("[PAD]", "plain", 0)] * (room - kept)
        rows.append([*drawn, f"{length - kept}&nbsp;lost"])
    guide = "Here is the batch, with each text's tokens numbered and the mask underneath."
    return guide, w.HTML(html.frame(html.grid(rows)))


def _budget(text: str, price: int, requests: int, room: int) -> Walkthrough:
    english = [chunk for chunk in bytelevel.chunks(text, "gpt2") if chunk.isascii()]
    widget = budget({TOY: _toy({}, "gpt2", english)}, price, room, requests)
    widget["Text"].value = text
    guide = f"The window is set to the {room} tokens that the reply leaves for the text."
    return guide, _with_only([], widget)


def _healing(probs: Mapping[str, Fraction], ids: Mapping[str, int], last: str) -> Walkthrough:
    total = sum(p for piece, p in probs.items() if piece.startswith(last))
    rows = []
    for piece, p in probs.items():
        if piece.startswith(last):
            kind, healed = "good", f"✓ {float(p):g} / {float(total):g} = {float(p / total):.3f}"
        else:
            kind, healed = "bad", "✗ ruled out"
        rows.append([str(ids[piece]), html.chip(piece, kind), f"{float(p):.2f}", healed])
    table = html.grid(rows, ["id", "token", "probability", "after healing"])
    guide = "A token is allowed if it starts with all that was taken back, the space included."
    return guide, w.HTML(html.frame(table))


WALKTHROUGHS: dict[str, Callable[..., Walkthrough]] = {
    "pair-counts": _pair_counts,
    "merges": _merges,
    "encoding": _encoding,
    "bytes": _bytes,
    "chunks": _chunks,
    "longest-match": _longest_match,
    "wordpiece-scores": _scores,
    "viterbi": _viterbi,
    "e-step": _e_step,
    "batch": _batch,
    "budget": _budget,
    "healing": _healing,
}
