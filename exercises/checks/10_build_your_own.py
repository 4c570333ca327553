"""Checks for the exercises of lesson 10."""

import heapq
import operator
import random
from collections import Counter
from itertools import pairwise, product

from minbpe import bpe
from minbpe_course.checking import Code, Mistake, Pencil, Rule, plain

BANANAS = {"banana": 2, "band": 3, "nab": 4}
ASKED = [("b", "a"), ("n", "a"), ("a", "b"), ("b", "an"), ("an", "a"), ("an", "an")]
UNWEIGHTED = "counts not weighted by frequency"


def counts_after(word_counts, merge=("a", "n")):
    counts = bpe.count_pairs({bpe.merge(word, merge): n for word, n in word_counts.items()})
    return {pair: counts[pair] for pair in ASKED}


def changed(word_counts):
    old = bpe.count_pairs(word_counts)
    return {pair: count - old[pair] for pair, count in counts_after(word_counts).items()}


def document_cases():
    yield [], 0
    yield ["c", "d", "a"], 1
    for size in range(1, 5):
        for documents in product(["b", "a", "c"], repeat=size):
            yield from ((list(documents), n) for n in range(len(set(documents)) + 1))
    rng = random.Random(10)
    for _ in range(10):
        documents = rng.choices(["b", "a", "A", "a ", "ab", ""], k=7)
        yield documents, rng.randint(0, len(set(documents)))
    yield ["to be", "or", "not", "to be", "that", "is", "or", "the", "question"], 2


def firsts(documents):
    return list(Counter(documents))


def parted(documents, n):
    return documents[: len(documents) - n], documents[len(documents) - n :]


def patch_cases():
    for size in range(5):
        yield from ((b"abcd"[:size], list(bits), 2) for bits in product([1, 2, 3], repeat=size))
    rng = random.Random(10)
    yield from ((b"abcabc a", rng.choices(range(5), k=8), rng.randrange(4)) for _ in range(10))
    yield "né".encode(), [0.5, 2.5, 3.0], 2.5
    yield b"to be", [4, 1, 2, 5, 3], 3


def patched(data, entropies, threshold, is_hard=operator.gt, shift=0):
    hard = [i + shift for i, bits in enumerate(entropies) if is_hard(bits, threshold)]
    return [data[a:b] for a, b in pairwise(sorted({0, *hard, len(data)}))]


def language_cases():
    yield ({"A": {("a", "b"): 1}},)
    yield ({"A": {("b", "a"): 1}, "B": {("a", "b"): 1}},)
    yield ({"B": {("b", "a"): 1}, "A": {("a", "b"): 1}},)
    yield ({"A": {("ab", "a"): 1, ("a", "c"): 1}},)
    rng = random.Random(10)

    def passage():
        chunks = (rng.choices(["a", "b", "c", "the"], k=rng.randint(2, 4)) for _ in range(3))
        return {tuple(chunk): rng.randint(1, 4) for chunk in list(chunks)[: rng.randint(1, 3)]}

    yield from (({name: passage() for name in "ABC"[: rng.randint(2, 3)]},) for _ in range(80))
    yield ({"A": {("x", "y"): 2}, "B": {("c", "a", "b", "d", "e"): 1}},)


def fairest(languages, size=lambda chunk, n: len(chunk) * n, pick=max):
    chunks = pick(languages.values(), key=lambda chunks: sum(map(size, chunks, chunks.values())))
    counts = bpe.count_pairs(chunks)
    return max(sorted(counts), key=counts.get)


def another_tied_language(yours, languages):
    orders = [sorted(languages), reversed(languages)]
    return any(tuple(yours) == fairest({n: languages[n] for n in order}) for order in orders)


def pooled(languages):
    return {"all": sum(map(Counter, languages.values()), Counter())}


def queue_cases():
    ab, cd = ("a", "b"), ("c", "d")
    yield from [([], {}), ([(-2, ab)], {ab: 2}), ([(-2, ab)], {ab: 0}), ([(-2, ab)], {ab: 1})]
    three = [(-9, ab), (-7, ("b", "c")), (-5, cd)]
    yield from ((list(three), {ab: 1, ("b", "c"): 2, cd: n}) for n in (0, 3))
    rng = random.Random(6)
    for _ in range(60):
        claims = {pair: rng.randint(1, 9) for pair in pairwise("abcdef"[: rng.randint(3, 6)])}
        true = {pair: rng.choice([n, rng.randint(0, n)]) for pair, n in claims.items()}
        yield sorted((-n, pair) for pair, n in claims.items()), true
    yield [(-9, ab), (-5, cd)], {ab: 2, cd: 5}


def examined(queue, counts, put_back=lambda count: count > 0):
    if not queue:
        return []
    (claim, pair), *rest = sorted(queue)
    if claim + counts[pair] == 0:
        return [pair]
    return [
        pair,
        *examined(rest + [(-counts[pair], pair)] * put_back(counts[pair]), counts, put_back),
    ]


def noted(queue, counts, take, put):
    """The pairs that come out, with these ways to take an entry and to put one back."""
    rest = list(queue)
    while rest:
        claim, pair = take(rest)
        yield list(pair)
        if claim == -counts[pair]:
            return
        if counts[pair]:
            put(rest, (-counts[pair], pair))


def first_of(queue):
    return queue.pop(0)


def as_a_plain_list(yours, queue, counts):
    """Whether the result comes of `pop(0)`, of `append`, or of both."""
    ways = product([heapq.heappop, first_of], [heapq.heappush, list.append])
    return any(yours == list(noted(queue, counts, *way)) for way in ways)


def worst_off(languages):
    return max(languages.values(), key=lambda chunks: sum(len(c) * n for c, n in chunks.items()))


def count_of(pair, languages):
    return bpe.count_pairs(worst_off(languages))[tuple(pair)]


EXERCISES = [
    Pencil(
        id="10-size",
        title="Choose a size",
        variable="chosen_size",
        points=1,
        expected=4000,
        tidy=lambda size: int(size.replace(",", "")) if isinstance(size, str) else size,
        reveal=False,
        hints=[
            "Only one row of the table tells you about new text.",
            "For each doubling, divide the tokens saved by the tokens before it.",
            "Going from 500 tokens to 400 would save 100 of 500, which is 20%. Go on until a "
            "doubling falls short, and don't take that one.",
        ],
        mistakes=[
            Mistake(
                "a doubling misjudged",
                "Divide the held-out tokens that each doubling saves by those before it. A doubling "
                "that falls short is not taken, and one that is enough is.",
                like=8000,
                when=lambda size: size in (1000, 2000, 8000),
            ),
            Mistake(
                "measured on the corpus",
                "Only held-out text shows what new text gains. Use that row, and measure each "
                "doubling against the size before it.",
                like=16000,
            ),
            Mistake(
                "a token count given for a size",
                "Give the vocabulary size, from the top row of the table.",
                like=8500,
                when=lambda size: size in (10_000, 8500, 7500, 7000, 6900),
            ),
        ],
    ),
    Pencil(
        id="10-changes",
        title="Mend the counts",
        variable="changes",
        points=2,
        expected=changed(BANANAS),
        hints=[
            "Write each word before and after the merge. One of the three does not change.",
            "For each pair, take its count before from its count after.",
            "`banana` becomes `b` `an` `an` `a`. It had `n` + `a` twice, and the word occurs twice.",
        ],
        mistakes=[
            Mistake(
                UNWEIGHTED,
                "A pair that goes from `band` goes 3 times, because the word occurs 3 times.",
                like=changed(dict.fromkeys(BANANAS, 1)),
            ),
            Mistake(
                "new counts given instead of changes",
                "Some of your entries are counts after the merge. A change is that count less the "
                "count before the merge, even for a pair that is still there.",
                like=counts_after(BANANAS),
                when=lambda yours: yours["n", "a"] == yours["a", "b"] == 4,
            ),
            Mistake(
                "the neighbours' losses forgotten",
                "When `a` goes into `an`, the `b` before it no longer stands next to an `a`.",
                like={("b", "a"): 0, ("n", "a"): 0},
                when=lambda yours: yours["b", "a"] == 0 == yours["n", "a"],
            ),
            Mistake(
                "losses without their sign",
                "A count that falls has changed by a negative number.",
                like={("b", "a"): 5},
            ),
            Mistake(
                "a loss counted too few times",
                "A word can hold a pair more than once, and each of those places counts. Write "
                "out `banana` before and after the merge.",
                like={("n", "a"): -2},
            ),
            Mistake(
                "an untouched word changed",
                "A word changes only if it has `a` and then `n`, in that order. Check each word "
                "for that before you take its pairs off.",
                like={("n", "a"): -8},
                when=lambda yours: yours["n", "a"] == -8 or yours["a", "b"] == -4,
            ),
            Mistake(
                "two merges side by side missed",
                "In `banana` the first `an` is followed by another `an`. Only the second has an `a`.",
                like={("an", "a"): 4},
            ),
            Mistake(
                "the change taken the wrong way round",
                "A change is the count after the merge, less the count before it.",
                like={("b", "an"): -5},
            ),
            Mistake(
                "too little counted for a pair",
                "One of your entries for `b` is what a single word would give. Check that you add "
                "up the changes in all the words, each weighted by its count.",
                like={("b", "a"): -2, ("b", "an"): 2},
                when=lambda yours: yours["b", "a"] in (-2, -3) or yours["b", "an"] in (2, 3),
            ),
        ],
    ),
    Code(
        id="10-hold-out",
        title="Hold out without a leak",
        variable="hold_out",
        points=2,
        parameters=["documents", "n"],
        reference=lambda documents, n: parted(firsts(documents), n),
        cases=document_cases,
        hints=[
            "Make a new list without the repeats, and slice that one.",
            "A set forgets the order. A dict's keys keep it, and so does a loop that appends.",
            "Work out the index of the cut from the new list's length. `[:-n]` goes wrong for 0.",
        ],
        mistakes=[
            Mistake(
                "a slice at minus zero",
                "`-0` is 0, so `[:-n]` is empty when `n` is 0. Cut at the length minus `n`.",
                like=lambda documents, n: (firsts(documents)[:-n], firsts(documents)[-n:]),
            ),
            Mistake(
                "held-out text left in the corpus",
                "What you hold out must be taken out of the corpus.",
                like=lambda documents, n: (firsts(documents), parted(firsts(documents), n)[1]),
            ),
            Mistake(
                "the two lists swapped",
                "Return the corpus first, and the held-out documents second.",
                like=lambda documents, n: parted(firsts(documents), n)[::-1],
            ),
            Mistake(
                "the last copy kept",
                "Of a repeated document, keep the first copy and drop the later ones.",
                like=lambda documents, n: parted(firsts(documents[::-1])[::-1], n),
            ),
            Mistake(
                "every copy dropped",
                "A repeated document stays, once. Drop only the copies after the first.",
                like=lambda documents, n: parted(
                    [d for d in documents if documents.count(d) == 1], n
                ),
            ),
            Mistake(
                "cut counted from the start",
                "`n` is the number held out, so the cut is `n` before the end.",
                like=lambda documents, n: (firsts(documents)[:n], firsts(documents)[n:]),
            ),
            Mistake(
                "the old length used",
                "The list is shorter without its repeats. Work out the cut from the new length.",
                like=lambda documents, n: parted(
                    firsts(documents), n - len(documents) + len(set(documents))
                ),
            ),
            Mistake(
                "the order lost",
                "You have the right documents, in another order. Each keeps the place of its "
                "first copy. Check for a set, sorting or popping, and for which copy you drop.",
                like=lambda documents, n: parted(sorted(set(documents)), n),
                when=lambda yours, documents, n: (
                    len(yours[1]) == n and sorted(yours[0] + yours[1]) == sorted(set(documents))
                ),
            ),
        ],
        rules=[
            Rule(
                "nothing held out",
                "Here `n` is 0, so everything stays in the corpus. Mind that `-0` is 0 in a slice.",
                on=lambda documents, n: n == 0,
            ),
            Rule(
                "documents that are nearly alike",
                "A document is missing or changed in your result. Only exact copies are repeats, "
                "so a capital or a space makes another document, and an empty one counts too.",
                broken=lambda yours, right, documents, n: (
                    {"", "A", "a "} & set(documents) and set(documents) - {*yours[0], *yours[1]}
                ),
            ),
            Rule(
                "a document there twice",
                "A document is in your result twice. Check that the repeats are dropped from the "
                "whole list, wherever they stand, before you cut it, and that your two slices do "
                "not overlap.",
                broken=lambda yours, *_: len({*yours[0], *yours[1]}) < len(yours[0] + yours[1]),
            ),
            Rule(
                "a repeated document",
                "Here a document is repeated. Check that just its first copy stays, in its place, "
                "and that the cut is worked out from the list without the repeats.",
                on=lambda documents, n: len(set(documents)) < len(documents),
            ),
        ],
    ),
    Code(
        id="10-patches",
        title="Cut patches",
        variable="cut_patches",
        points=2,
        parameters=["data", "entropies", "threshold"],
        reference=patched,
        cases=patch_cases,
        hints=[
            "Go through the bytes by index, and keep a list of the patches so far.",
            "`data[i]` is a number, while `data[i : i + 1]` is a `bytes` of length one.",
            "If `i` is 0 or the entropy is above the threshold, append a new patch. Otherwise add the "
            "byte to the last patch.",
        ],
        mistakes=[
            Mistake(
                "an empty patch",
                "One of your patches is empty. Check for empty data, which has no patches, for a "
                "hard first byte, which has no patch before it, and for a slice that ends where "
                "it starts.",
                like=lambda *case: [b"", *patched(*case)],
                when=lambda yours, *arguments: b"" in yours,
            ),
            Mistake(
                "the last patch dropped",
                "No hard byte comes to close the last patch. Add it when the loop has ended.",
                like=lambda *arguments: patched(*arguments)[:-1],
            ),
            Mistake(
                "cut at the threshold itself",
                "An entropy equal to the threshold is not above it. Use `>` and not `>=`.",
                like=lambda *arguments: patched(*arguments, is_hard=operator.ge),
            ),
            Mistake(
                "cut after the hard byte",
                "The byte that is hard to guess starts the new patch. It does not end the old one.",
                like=lambda *arguments: patched(*arguments, shift=1),
            ),
        ],
        rules=[
            Rule(
                "the first patch lost",
                "The first byte starts a patch whatever its entropy is.",
                broken=lambda yours, right, *_: yours == right[1:],
            ),
            Rule(
                "bytes lost or doubled",
                "Your patches do not join up to the data. Check that the byte that starts a patch "
                "goes into that one alone, and that the first and last patches are kept.",
                broken=lambda yours, right, data, *_: b"".join(yours) != data,
            ),
            Rule(
                "cut at other bytes",
                "Your patches join up to the data, but start at other bytes. A later byte `i` "
                "starts one exactly when `entropies[i]` itself is above `threshold`. Check that "
                "test, and that you go by position, since `index` and `split` go by value.",
                broken=lambda yours, right, data, *_: b"".join(yours) == data,
            ),
        ],
    ),
    Code(
        id="10-fair-merge",
        title="A fair merge",
        variable="fair_merge",
        points=2,
        parameters=["languages"],
        reference=fairest,
        cases=language_cases,
        hints=[
            "There are two choices to make: first a language, and then a pair from that language alone.",
            "A chunk of three symbols that occurs twice is six tokens. Add that up for each language.",
            "`max` with a `key` gives the first of equals, which suits the languages. For the pairs, "
            "find the highest count and take `min` of those that have it.",
        ],
        mistakes=[
            Mistake(
                "another of the tied languages",
                "Of languages with equally many tokens, take the one that comes first in the dict.",
                like=lambda languages: fairest(dict(reversed(languages.items()))),
                when=another_tied_language,
            ),
            Mistake(
                "all languages counted together",
                "That is ordinary BPE. Count pairs only in the language that is worst off.",
                like=lambda languages: fairest(pooled(languages)),
            ),
            Mistake(
                "the best-off language chosen",
                "The worst-off language is the one with the most tokens, not the fewest.",
                like=lambda languages: fairest(languages, pick=min),
            ),
            Mistake(
                UNWEIGHTED,
                "A chunk's tokens count once for each time that it occurs in the passage.",
                like=lambda languages: fairest(languages, lambda chunk, n: len(chunk)),
            ),
            Mistake(
                "characters counted instead of tokens",
                "A symbol such as `the` is one token. Count a chunk's symbols, and not its letters.",
                like=lambda languages: fairest(languages, lambda chunk, n: len("".join(chunk)) * n),
            ),
            Mistake(
                "chunks counted instead of tokens",
                "Each symbol of a chunk is a token, so multiply its count by its length.",
                like=lambda languages: fairest(languages, lambda chunk, n: n),
            ),
            Mistake(
                "pairs not weighted by frequency",
                "Your language is right, but a pair counts once for each time that its chunk occurs.",
                like=lambda languages: fairest({"worst": dict.fromkeys(worst_off(languages), 1)}),
            ),
            Mistake(
                "pairs counted instead of tokens",
                "A chunk of three symbols has two pairs but three tokens. The worst-off language "
                "has the most tokens.",
                like=lambda languages: fairest(languages, lambda chunk, n: (len(chunk) - 1) * n),
            ),
        ],
        rules=[
            Rule(
                "a tie between pairs",
                "In the worst-off language, your pair ties with the right one. Of tied pairs, "
                "take the one that sorts first as a tuple. If you do, check which language you "
                "chose, and how you count its pairs.",
                broken=lambda yours, right, languages: (
                    count_of(yours, languages) == count_of(right, languages)
                ),
            ),
            Rule(
                "the best pair of another language",
                "Your pair is the best of another language, so check how you choose the "
                "worst-off. It has the most tokens: each chunk's symbols times its count, added "
                "up. Of equals, take the first.",
                broken=lambda yours, right, languages: any(
                    tuple(yours) == fairest({"": chunks}) for chunks in languages.values()
                ),
            ),
        ],
    ),
    Code(
        id="10-queue",
        title="A queue that is out of date",
        variable="pairs_examined",
        points=3,
        parameters=["queue", "counts"],
        reference=examined,
        cases=queue_cases,
        may_change=["queue"],
        if_endless="The loop can end only when an entry passes your test or the queue is empty. "
        "Follow one entry round the loop by hand, with its minus sign.",
        hints=[
            "Loop with `while queue:`, and note each pair as soon as it comes out.",
            "The queue holds counts with a minus sign, and `counts` holds them without.",
            "An entry is true if its number equals `-counts[pair]`. If it is not, and the count is "
            "above 0, push that number with the pair.",
        ],
        mistakes=[
            Mistake(
                "takes from an empty queue",
                "If every count has fallen to 0, the queue runs out. Return what you have noted.",
                like=lambda queue, counts: (
                    examined(queue, counts) if any(counts.values()) else heapq.heappop([])
                ),
            ),
            Mistake(
                "an old count trusted",
                "The front entry may be out of date. Compare it with `counts` before you stop.",
                like=lambda queue, counts: examined(queue, counts)[:1],
            ),
            Mistake(
                "an old entry thrown away",
                "A pair whose count has fallen may still be the best. Put it back with its true count.",
                like=lambda queue, counts: examined(queue, counts, lambda count: False),
            ),
            Mistake(
                "a pair that is gone put back",
                "A pair with a count of 0 is nowhere in the corpus, and must not win. Leave it out.",
                like=lambda queue, counts: examined(queue, counts, lambda count: True),
            ),
            Mistake(
                "the last pair not noted",
                "Your list lacks the last pair that should come out. Check that you note each "
                "pair before you test it, even if it was noted before, and that you stop only at "
                "a true count or an empty queue.",
                like=lambda queue, counts: examined(queue, counts)[:-1],
                when=lambda yours, queue, counts: yours == plain(examined(queue, counts)[:-1]),
            ),
            Mistake(
                "the queue used as a plain list",
                "`pop(0)` and `append` spoil the queue's order. Use `heappop` and `heappush`.",
                like=lambda queue, counts: list(noted(queue, counts, first_of, list.append)),
                when=as_a_plain_list,
            ),
        ],
        rules=[
            Rule(
                "not the pairs alone",
                "Note only the pair of each entry, without its count.",
                broken=lambda yours, right, queue, counts: any(
                    isinstance(item[0], int) for item in yours
                ),
            ),
            Rule(
                "a pair that is gone",
                "Here a pair's true count is 0. It is noted when it comes out, but is not put "
                "back, and the queue may then be empty.",
                on=lambda queue, counts: any(counts[pair] == 0 for pair in examined(queue, counts)),
            ),
            Rule(
                "a pair that comes out twice",
                "Here a pair is put back and comes out again. Check that it goes back with minus "
                "its true count, even if it is still the best, and that it is noted each time.",
                on=lambda *case: len(set(examined(*case))) < len(examined(*case)),
            ),
            Rule(
                "going on after the winner",
                "Your list starts right, but goes on too long. Check that the loop ends at the "
                "first entry whose count is true, and that your test allows for the entry's minus "
                "sign.",
                broken=lambda yours, right, *_: yours[: len(right)] == right,
            ),
        ],
    ),
]
