"""Checks for problem set 2."""

import functools
import math
import random
from itertools import accumulate, product

from minbpe import lattice, wordpiece
from minbpe_course.checking import Code, Mistake, Rule
from minbpe_course.practice import bugs, wrong_cuts
from minbpe_course.practice.sets import find_the_bug, pencil_problem

LONG_WORD = "ab" * 18
LONG_PIECES = ["a", "b", "ab", "ba", "aba", "bab"]
PIECES = ["".join(letters) for size in (1, 2, 3) for letters in product("ab", repeat=size)]
TOO_MANY_CUTS = (
    "A long word has millions of segmentations. Keep one number for each beginning of the word, "
    "as Viterbi does, instead of trying them all."
)


def mirrored(word, vocab, encode=wordpiece.encode):
    """Seen in a mirror, this tokenizer is WordPiece."""
    reflected = {piece[::-1].replace("@@", "##") for piece in vocab}
    pieces = encode(word[::-1], reflected)
    return [p if p == "[UNK]" else p.replace("##", "@@")[::-1] for p in reversed(pieces)]


def from_the_start(word, vocab):
    if word in vocab:
        return [word]
    for end in range(len(word) - 1, 0, -1):
        if word[:end] + "@@" in vocab:
            rest = from_the_start(word[end:], vocab)
            return rest if rest == ["[UNK]"] else [word[:end] + "@@", *rest]
    return ["[UNK]"]


def endings_cases():
    yield from [("a", {"a"}), ("a", {"a@@"}), ("ab", {"a", "b"}), ("ab", {"a@@", "b"})]
    yield from [("abc", {"ab@@", "c", "bc"}), ("abc", {"a@@", "ab@@", "c", "bc"})]
    yield "unbelievable", {"un@@", "believ@@", "able", "e", "unbelievable"}
    rng = random.Random(1)
    for _ in range(70):
        vocab = {*rng.sample(PIECES[:8], 3), *(piece + "@@" for piece in rng.sample(PIECES[:8], 4))}
        yield "".join(rng.choices("ab", k=rng.randint(2, 6))), vocab


def scores_by_size(word, log_probs):
    """For each number of pieces that can spell the word, the best score."""

    @functools.cache
    def best(rest, size):
        if not rest or not size:
            return 0 if not rest and not size else -math.inf
        fitting = filter(rest.startswith, log_probs)
        scores = (log_probs[piece] + best(rest[len(piece) :], size - 1) for piece in fitting)
        return max(scores, default=-math.inf)

    sizes = range(1, len(word) + 1)
    return {size: best(word, size) for size in sizes if best(word, size) > -math.inf}


def best_of(word, log_probs, is_allowed):
    scores = scores_by_size(word, log_probs)
    return max((scores[size] for size in scores if is_allowed(size)), default=None)


def best_if_it_fits(word, log_probs, limit):
    within = best_of(word, log_probs, lambda size: size <= limit)
    return within if within == best_of(word, log_probs, lambda size: True) else None


def fewest_pieces(word, log_probs, limit):
    fewest = min(scores_by_size(word, log_probs), default=0)
    return best_of(word, log_probs, lambda size: size == fewest <= limit)


def one_winner_each(word, log_probs, limit):
    winners = {0: (0, 0)}  # a score and a number of pieces
    for end in range(1, len(word) + 1):
        options = [
            (score + log_probs[word[start:end]], size + 1)
            for start, (score, size) in winners.items()
            if word[start:end] in log_probs and size < limit
        ]
        if options:
            winners[end] = max(options, key=lambda option: option[0])
    return winners.get(len(word), [None])[0]


def limit_cases():
    yield from [("a", {"a": -1}, 1), ("a", {"a": -1}, 2), ("a", {"a": -1}, 0), ("b", {"a": -1}, 1)]
    yield from [("ab", {"ab": -3}, 1), ("aa", {"a": 0}, 2)]
    yield "abc", {"a": -1, "b": -1, "c": -1, "ab": -5}, 2  # the best start leaves no room
    yield "abcde", {"a": -1, "bcde": -2.5, "abcde": -9}, 3
    rng = random.Random(2)
    for _ in range(70):
        pieces = dict.fromkeys([*rng.sample(PIECES, 7), "a"])
        log_probs = {piece: -rng.randint(1, 3) * len(piece) ** 2 for piece in pieces}
        yield "".join(rng.choices("ab", k=rng.randint(2, 6))), log_probs, rng.randint(1, 5)
    yield LONG_WORD, dict(zip(LONG_PIECES, [-1, -1, -3, -4, -6, -7])), 24


def is_close(expected, yours):
    return yours is None if expected is None else math.isclose(expected, yours, rel_tol=1e-6)


def model_of(probs):
    return lattice.Model({piece: math.log(p) for piece, p in probs.items()})


def through(word, probs, place):
    """The probability of the paths through a place, and of all paths."""
    edges = list(lattice.edges(word, model_of(probs)))
    before, after = lattice.forward(edges, len(word)), lattice.backward(edges, len(word))
    return math.exp(before[place] + after[place]), math.exp(before[-1])


def share_through(word, probs, place):
    some, every = through(word, probs, place)
    return some / every


def in_the_best_cut(word, probs, place):
    return float(place in accumulate(map(len, lattice.viterbi(word, model_of(probs)))))


def by_best_paths(word, probs, place):
    def best(text):
        return math.prod(probs[piece] for piece in lattice.viterbi(text, model_of(probs)))

    return best(word[:place]) * best(word[place:]) / best(word)


def hyphen_cases():
    yield "ab", {"a": 0.5, "b": 0.5}, 1
    yield "ab", {"a": 0.5, "b": 0.2, "ab": 0.3}, 1
    for place in (1, 2):
        yield "abc", {"a": 0.1, "b": 0.2, "c": 0.3, "ab": 0.15, "bc": 0.25}, place
    yield "abcde", dict.fromkeys([*"abcde", "bcde", "abcde"], 0.125), 1
    rng = random.Random(3)
    for _ in range(40):
        word = "".join(rng.choices("ab", k=rng.randint(2, 6)))
        probs = {piece: rng.randint(1, 15) / 100 for piece in ["a", "b", *rng.sample(PIECES, 4)]}
        yield word, probs, rng.randint(1, len(word) - 1)
    yield LONG_WORD, dict(zip(LONG_PIECES, [0.25, 0.25, 0.125, 0.125, 0.125, 0.125])), 3


def stepping_over_the_mark(word, vocab):
    pieces = []
    while word:
        mark = "##" if pieces else ""
        fitting = [mark + start for start in accumulate(word) if mark + start in vocab]
        if not fitting:
            return ["[UNK]"]
        pieces.append(fitting[-1])
        word = word[len(fitting[-1]) :]
    return pieces


def misplaces_the_mark(pieces, vocab):
    marked = [piece.endswith("@@") for piece in pieces]
    has_only_a_twin = any(p not in vocab and spelled(p) in map(spelled, vocab) for p in pieces)
    return marked[-1] or not all(marked[:-1]) or has_only_a_twin


def spelled(pieces):
    return "".join(pieces).replace("@@", "")


EXERCISES = [
    pencil_problem(
        "S2", "longest-match", 2, "Try the whole word, and drop letters from its end until it fits."
    ),
    pencil_problem(
        "S2",
        "wordpiece-scores",
        2,
        "Spell the words with their `##`. Make one table of symbol counts and one of pair counts.",
    ),
    pencil_problem(
        "S2", "viterbi", 2, "At each letter, try every piece that ends there, and keep the best."
    ),
    pencil_problem(
        "S2", "e-step", 3, "List the word's four cuts, each with its probability and its share."
    ),
    find_the_bug(
        "S2",
        bugs.wordpiece_lineup,
        "Three of the faults show only at a gap. Try a word that starts well and then has a gap, "
        "one that only a shorter first piece could spell, and two words at once.",
    ),
    Code(
        id="S2-endings",
        title="Endings first",
        variable="cut_from_end",
        points=3,
        parameters=["word", "vocab"],
        reference=mirrored,
        cases=endings_cases,
        hints=[
            "Ask whether the whole word is a piece. If it is not, drop its first letter and ask again.",
            "Only the first piece that you find has no `@@`, and it comes last in the result.",
        ],
        mistakes=[
            Mistake(
                "scanned from the start",
                "Begin with the longest piece that the word ends with, and work towards its start.",
                like=from_the_start,
            ),
            Mistake(
                "the shortest match taken",
                "Try the longest ending first.",
                like=lambda word, vocab: mirrored(word, vocab, wrong_cuts.shortest_match),
            ),
            Mistake(
                "the end of an unknown word kept",
                "One gap loses the whole word, along with the pieces that had matched.",
                like=lambda word, vocab: mirrored(word, vocab, wrong_cuts.keeps_the_start),
            ),
            Mistake(
                "went back after a gap",
                "The scan never goes back to try a shorter piece, even if that would spell the word.",
                like=lambda word, vocab: mirrored(word, vocab, wrong_cuts.goes_back),
            ),
            Mistake(
                "the @@ left off",
                "Return the pieces as the vocabulary spells them, with their `@@`.",
                like=lambda word, vocab: [p.removesuffix("@@") for p in mirrored(word, vocab)],
            ),
            Mistake(
                "the @@ counted as letters",
                "`@@` is not in the word. After `b@@`, move back by one letter and not by three.",
                like=lambda word, vocab: mirrored(word, vocab, stepping_over_the_mark),
            ),
        ],
        rules=[
            Rule(
                "the @@ in the wrong places",
                "The piece that ends the word has no `@@`, and every other has it at its end, both "
                "when you look it up and when you return it.",
                broken=lambda yours, right, word, vocab: (
                    spelled(yours) == word and misplaces_the_mark(yours, vocab)
                ),
            ),
            Rule(
                "a gap not made unknown",
                "Going from the end, this word comes to a place where no piece matches. Then the "
                'result is `["[UNK]"]` alone: nothing is skipped, kept or tried again.',
                broken=lambda yours, right, *_: right == ["[UNK]"],
            ),
            Rule(
                "unknown although it can be spelled",
                "This word can be cut. Check that every ending of what is left is tried, from all "
                "of it down to one letter, with `@@` except for the word's last piece. Check too "
                "that you move back by the letters that matched, and give up only when no ending "
                "fits.",
                broken=lambda yours, *_: yours == ["[UNK]"],
            ),
            Rule(
                "not the longest ending",
                "Your pieces spell the word, but from its end, the longest piece that fits must be "
                "taken each time.",
                broken=lambda yours, right, word, vocab: spelled(yours) == word,
            ),
        ],
    ),
    Code(
        id="S2-limit",
        title="The best cut that fits",
        variable="best_within",
        points=3,
        parameters=["word", "log_probs", "limit"],
        reference=lambda word, log_probs, limit: best_of(word, log_probs, lambda n: n <= limit),
        cases=limit_cases,
        same=is_close,
        if_endless="A long word has millions of segmentations, too many to try one by one.",
        hints=[
            "One winner for each beginning of the word is no longer enough: the best start may "
            "use up so many pieces that the rest does not fit.",
            "Keep the best score for each beginning and each number of pieces.",
        ],
        mistakes=[
            Mistake(
                "the limit ignored",
                "That is the best score of all, but its segmentation has too many pieces.",
                like=lambda word, log_probs, limit: best_of(word, log_probs, lambda n: True),
            ),
            Mistake(
                "exactly that many pieces",
                "A segmentation with fewer pieces than the limit fits too.",
                like=lambda word, log_probs, limit: best_of(word, log_probs, lambda n: n == limit),
            ),
            Mistake(
                "one piece too few allowed",
                "A segmentation with exactly `limit` pieces fits.",
                like=lambda word, log_probs, limit: best_of(word, log_probs, lambda n: n < limit),
            ),
            Mistake(
                "only the best cut tried",
                "When the best segmentation has too many pieces, a worse one may still fit.",
                like=best_if_it_fits,
            ),
            Mistake(
                "the fewest pieces taken",
                "Of the segmentations that fit, take the one that scores highest, even if it is longer.",
                like=fewest_pieces,
            ),
            Mistake(
                "one winner for each beginning",
                "The best cut of a beginning may use up pieces that the rest needs. Keep a best "
                "score for each number of pieces.",
                like=one_winner_each,
            ),
        ],
        rules=[
            Rule(
                "no segmentation that fits",
                "This word can't be spelled in `limit` pieces or fewer, so the answer is `None`. "
                "Check that every piece counts towards the limit, even the last, and that only "
                "whole spellings count. If a number stands for no way in your table, turn it into "
                "`None` at the end.",
                broken=lambda yours, right, *_: right is None,
            ),
            Rule(
                "a score of 0",
                "Here the best score is 0, which is a score like any other. Check for a test such "
                "as `if score` or `score < 0`, and for a 0 that stands for no way.",
                on=lambda word, log_probs, limit: 0 in log_probs.values(),
            ),
            Rule(
                "a limit that rules out the best cut",
                "Here the best cut of all has too many pieces. The best way to or from a place "
                "then depends on the pieces used. Check that you keep or remember a score for each "
                "place and each number of pieces, and that you count the pieces exactly.",
                on=lambda word, log_probs, limit: (
                    scores_by_size(word, log_probs)
                    and best_if_it_fits(word, log_probs, limit) is None
                ),
            ),
            Rule(
                "a limit with room to spare",
                "Here the best cut that fits has fewer pieces than the limit. Check that the "
                "result is the best over every number of pieces up to `limit`.",
                on=lambda word, log_probs, limit: (
                    (score := best_of(word, log_probs, lambda n: n < limit)) is not None
                    and score == best_of(word, log_probs, lambda n: n <= limit)
                ),
            ),
        ],
    ),
    Code(
        id="S2-hyphen",
        title="Where to put the hyphen",
        variable="cut_chance",
        points=3,
        parameters=["word", "probs", "place"],
        reference=share_through,
        cases=hyphen_cases,
        same=is_close,
        if_endless=TOO_MANY_CUTS,
        hints=[
            "A segmentation with a cut at that place is any way to cut what comes before it, "
            "followed by any way to cut what comes after it.",
            "You need three totals over all paths. Each is Viterbi with a sum where the best was.",
        ],
        mistakes=[
            Mistake(
                "not divided by the total",
                "A share is a probability divided by that of all the word's segmentations together.",
                like=lambda word, probs, place: through(word, probs, place)[0],
            ),
            Mistake(
                "only the best cut counted",
                "Every segmentation has a share, so the chance need not be 0 or 1.",
                like=in_the_best_cut,
            ),
            Mistake(
                "the best path taken for the total",
                "Add up the options at each letter, instead of keeping the best of them.",
                like=by_best_paths,
            ),
            Mistake(
                "every cut given the same share",
                "Weigh each segmentation by its probability, instead of counting them.",
                like=lambda word, probs, place: share_through(word, dict.fromkeys(probs, 1), place),
            ),
            Mistake(
                "the chance of no cut",
                "That is the share of the segmentations with a piece across the place. Give that "
                "of the others.",
                like=lambda *case: 1 - share_through(*case),
            ),
        ],
        rules=[
            Rule(
                "a very long word",
                "This word is long, so it has very many cuts, and its totals are tiny. Check that "
                "no cut is left out to save time, and that the totals are divided with no rounding "
                "and nothing added.",
                on=lambda word, *_: word == LONG_WORD,
            ),
            Rule(
                "a piece of three letters or more",
                "Here a piece of three letters or more fits in the word. The totals must take in "
                "the pieces of every length, all along the word.",
                on=lambda word, probs, place: any(
                    len(piece) > 2 and piece in word for piece in probs
                ),
            ),
            Rule(
                "not a chance",
                "Your result is above 1, which no chance is. It should be the total for "
                "`word[:place]` times that for `word[place:]`, divided by that for the whole word. "
                "Print the three totals, and check each by hand.",
                broken=lambda yours, *_: yours > 1 + 1e-9,
            ),
            Rule(
                "letters beyond those at the cut",
                "Here the word goes on beyond the two letters at the cut. The chance is the total "
                "over all cuts of `word[:place]`, times that of `word[place:]`, divided by that of "
                "the whole word. Print the three totals, and check each by hand.",
                on=lambda word, *_: len(word) > 2,
            ),
        ],
    ),
]
