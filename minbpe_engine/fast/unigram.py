"""The textbook's Unigram training, with its three slow parts done another way.

1. Seeding counts the longest substrings, and gets the shorter ones by trimming those.
2. Words that begin alike share the start of their lattices. The corpus becomes one lattice in the
   shape of a tree, built once, from which pruning only removes edges.
3. Pieces that begin alike share the start of their Viterbi tables.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache, partial
from itertools import compress, repeat
from math import exp, inf, log1p
from operator import mul
from os.path import commonprefix
from typing import NamedTuple

from minbpe import unigram
from minbpe.lattice import Model, Pieces
from minbpe.unigram import KEEP, MAX_LENGTH, SEEDS_PER_PIECE, Counts, Step


class Tree(NamedTuple):
    """The corpus's lattice, with a node for each beginning of a word. Edges go in order of end."""

    starts: list[int]
    ends: list[int]
    pieces: list[str]
    word_ends: list[int]  # for each node, how many words end there


def train(
    word_counts: Mapping[str, int],
    vocab_size: int,
    keep: float = KEEP,
    em_passes: int = 2,
    seed_size: int | None = None,
    max_length: int = MAX_LENGTH,
    reserved: Collection[str] = (),
) -> Iterator[Step]:
    """The rounds of `unigram.steps`. The last one's model is the result.

    A `reserved` spelling, of two characters or more, never becomes a piece.

    >>> *_, last = train({"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}, 9)
    >>> unigram.viterbi("hugs", last.model)
    ('hug', 's')
    """
    unigram.check(word_counts, vocab_size, keep, em_passes, seed_size, max_length)
    size = SEEDS_PER_PIECE * vocab_size if seed_size is None else seed_size
    counts = {p: n for p, n in seed(word_counts, size, max_length).items() if p not in reserved}
    e_step = partial(expect, grow_tree(word_counts, counts))
    return unigram.rounds(counts, vocab_size, keep, em_passes, e_step, respell)


def seed(word_counts: Mapping[str, int], size: int, max_length: int = MAX_LENGTH) -> Counts:
    """The same as `unigram.seed`, without ever holding all the substrings."""
    by_length: list[dict[str, int]] = [defaultdict(int) for _ in range(max_length + 1)]
    for word, count in word_counts.items():
        for start in range(len(word)):
            piece = word[start : start + max_length]
            by_length[len(piece)][piece] += count
    best: list[tuple[int, str, int]] = []  # minus the text covered, the piece, its count
    for length in range(max_length, 1, -1):
        counts = by_length.pop()
        shorter = by_length[-1]
        least = 2
        if best and len(best) == size:  # a piece must now cover as much as the last of the best
            least = max(2, -best[-1][0] // length)
        for piece, count in counts.items():
            shorter[piece[:-1]] += count
            if count >= least:
                best.append((-count * length, piece, count))
        best = sorted(best)[:size]
    characters = {c: by_length[1][c] for c in dict.fromkeys("".join(word_counts))}
    # Fresh copies lie together in memory, which saves a fifth of the time of a large job.
    return characters | {piece[0] + piece[1:]: count for _, piece, count in best}


def grow_tree(word_counts: Mapping[str, int], pieces: Counts) -> Tree:
    """Lay out the lattices of all the words. Every character must be a piece.

    >>> tuple(grow_tree({"to": 3, "top": 1}, {"t": 4, "o": 4, "p": 1, "to": 4}))
    ([0, 1, 0, 2], [1, 2, 2, 3], ['t', 'o', 'to', 'p'], [0, 0, 3, 1])
    """
    # Every ending of a piece, so that a search leftwards can stop; "" if it is no piece itself.
    endings = {piece[i:]: "" for piece in pieces for i in range(1, len(piece))}
    endings |= {piece: piece for piece in pieces}
    starts, ends, spelled, word_ends = tree = Tree([], [], [], [0])
    path = [0]  # the nodes of the word before, with which the next in order shares the most
    word_before = ""
    for word in sorted(word_counts):
        del path[len(commonprefix([word_before, word])) + 1 :]
        for end in range(len(path), len(word) + 1):
            node = len(word_ends)
            word_ends.append(0)
            start = end - 1
            while start >= 0 and (piece := endings.get(word[start:end])) is not None:
                if piece:
                    starts.append(path[start])
                    ends.append(node)
                    spelled.append(piece)
                start -= 1
            path.append(node)
        word_ends[path[-1]] += word_counts[word]
        word_before = word
    return tree


def expect(tree: Tree, model: Model) -> tuple[Counts, float]:
    """The E step, which first cuts the edges of pruned pieces out of the tree, for good."""
    starts, ends, pieces, word_ends = tree
    # Arrays by piece number stay in the processor's cache, where a large dict would not.
    number_of = {piece: number for number, piece in enumerate(model.log_probs, 1)}
    log_probs = array("d", [0.0, *model.log_probs.values()])
    numbers = array("i", map(number_of.get, pieces, repeat(0)))  # 0 for a pruned piece
    if not all(numbers):
        starts[:] = compress(starts, numbers)
        ends[:] = compress(ends, numbers)
        pieces[:] = compress(pieces, numbers)
        numbers = array("i", filter(None, numbers))

    sums = [0.0] * len(word_ends)
    scores = array("d")
    node, total = 0, 0.0
    for start, end, number in zip(starts, ends, numbers):
        score = sums[start] + log_probs[number]
        scores.append(score)
        if end != node:
            node, total = end, score
        elif score > total:
            total = score + log1p(exp(total - score))
        else:
            total += log1p(exp(score - total))
        sums[end] = total

    # Words flow back from their ends, dividing at each node as its forward sum did.
    counts = array("d", [0.0]) * len(log_probs)
    flow = list(map(float, word_ends))
    backwards = zip(reversed(starts), reversed(ends), reversed(numbers), reversed(scores))
    for start, end, number, score in backwards:
        share = flow[end] * exp(score - sums[end])
        flow[start] += share
        counts[number] += share
    return dict(zip(number_of, counts[1:])), sum(map(mul, word_ends, sums))


def respell(model: Model) -> dict[str, Pieces]:
    """The same as `unigram.respell`, solving each beginning of a piece once."""
    log_probs = model.log_probs.copy()

    @cache
    def best_in_parts(text: str) -> tuple[float, Pieces]:
        top = -inf
        spelling: Pieces = ()
        for cut in range(1, len(text)):
            if (last := text[cut:]) in log_probs:
                score, parts = best(text[:cut])
                score += log_probs[last]
                if score > top:
                    top, spelling = score, (*parts, last)
        return top, spelling

    @cache
    def best(text: str) -> tuple[float, Pieces]:
        whole, in_parts = log_probs.get(text, -inf), best_in_parts(text)
        return (whole, (text,)) if whole >= in_parts[0] else in_parts

    spellings = {piece: best_in_parts(piece)[1] for piece in log_probs if len(piece) > 1}
    best.cache_clear()  # the two refer to each other, so their caches would outlive the call
    best_in_parts.cache_clear()
    return spellings
