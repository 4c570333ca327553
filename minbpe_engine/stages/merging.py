"""BPE encoding for real vocabularies: the result of `bpe.encode`, in near-linear time.

The textbook loop reads the whole word again after every merge. Here only the two pairs beside a
merge are looked up anew, and a heap finds the best one.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from heapq import heapify, heappop, heappush
from itertools import pairwise
from operator import add
from typing import Any

from minbpe import bpe
from minbpe.bpe import Pair

LONG = 256  # up to this many symbols, dropout can afford the textbook's loop


class JoinedRanks(Mapping[Pair, int]):
    """The ranks of a tiktoken file, which lists no merges: two pieces merge if they make a third.

    The 256 bytes come first, so the piece with id 256 has rank 0.

    >>> JoinedRanks({"a": 64, "b": 65, "ab": 256})["a", "b"]
    0
    """

    def __init__(self, vocab: Mapping[str, int]) -> None:
        self.vocab = vocab

    def __getitem__(self, pair: Pair) -> int:
        left, right = pair
        if left in self.vocab and right in self.vocab and left + right in self.vocab:
            return self.vocab[left + right] - 256
        raise KeyError(pair)

    def __iter__(self) -> Iterator[Pair]:
        for piece in self.vocab:
            for cut in range(1, len(piece)):
                if piece[:cut] in self.vocab and piece[cut:] in self.vocab:
                    yield piece[:cut], piece[cut:]

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return len(self.vocab) > 256

    def __copy__(self) -> "JoinedRanks":
        return JoinedRanks(dict(self.vocab))


def encode(
    symbols: Iterable[str], ranks: Mapping[Pair, int], drop: Callable[[], bool] | None = None
) -> list[str]:
    """Merge the best-ranked pair, leftmost first, until none has a rank.

    A merge for which `drop` says so is put off until another has been made.

    >>> encode("abc", {("b", "c"): 0, ("a", "b"): 1})
    ['a', 'bc']
    """
    rank: Callable[[Any], int | None] = ranks.get
    key: Callable[[str, str], Any] = _pair
    if type(ranks) is JoinedRanks:  # skip its look-up, which is written in Python
        rank, key = ranks.vocab.get, add
    word = list(symbols)  # a merged piece stands at its first place, with "" in the others
    size = len(word)
    offers = [*map(rank, map(key, word, word[1:])), None]  # each piece's rank with the next
    # One number for a rank and a place, which compares faster than a tuple does.
    heap = [offer * size + i for i, offer in enumerate(offers) if offer is not None]
    heapify(heap)
    widths = [1] * size  # of a piece, at its first place and at its last
    dropped: list[int] = []
    while heap:
        best, i = divmod(heappop(heap), size)
        if offers[i] != best:  # a merge beside it has changed this pair since
            continue
        if drop and drop():
            dropped.append(best * size + i)
            continue
        while dropped:
            heappush(heap, dropped.pop())
        gone = i + widths[i]
        after = gone + widths[gone]
        widths[i] = widths[after - 1] = after - i
        piece = word[i] = word[i] + word[gone]
        word[gone] = ""
        offers[gone] = offers[i] = None
        if after < size:
            offer = offers[i] = rank(key(piece, word[after]))
            if offer is not None:
                heappush(heap, offer * size + i)
        if i > 0:
            before = i - widths[i - 1]
            offer = offers[before] = rank(key(word[before], piece))
            if offer is not None:
                heappush(heap, offer * size + before)
    return list(filter(None, word))


def steps(symbols: Iterable[str], ranks: Mapping[Pair, int]) -> list[bpe.EncodeStep]:
    """The merges that `encode` makes. Those of one pair in a row are one step.

    `bpe.encode_steps` merges a pair everywhere at once. That is the same, unless a merge ranks
    ahead of one that makes its parts, as here:

    >>> [step.pieces for step in steps("abab", {("ab", "a"): 0, ("a", "b"): 1})]
    [('ab', 'a', 'b'), ('aba', 'b')]
    """
    word = tuple(symbols)
    taken: list[bpe.EncodeStep] = []
    while offers := [(ranks[pair], i) for i, pair in enumerate(pairwise(word)) if pair in ranks]:
        rank, i = min(offers)
        pair = word[i], word[i + 1]
        before = taken.pop().before if taken and taken[-1].pair == pair else word
        word = (*word[:i], "".join(pair), *word[i + 2 :])
        taken.append(bpe.EncodeStep(pair, rank, before, word))
    return taken


def sample(
    symbols: list[str], ranks: Mapping[Pair, int], dropout: float, rng: random.Random | None
) -> list[str]:
    """Encode with dropout. In a very long word, a skipped place is tried again after any merge."""
    if len(symbols) <= LONG:
        return list(bpe.encode(symbols, ranks, dropout, rng))
    draw = (rng or random).random
    return encode(symbols, ranks, lambda: draw() < dropout)


def _pair(left: str, right: str) -> Pair:
    return left, right
