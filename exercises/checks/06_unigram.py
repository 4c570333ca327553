"""Checks for the exercises of lesson 06."""

import math
import operator
import random
from collections import Counter

from minbpe import lattice, unigram, wordpiece
from minbpe.lattice import Model
from minbpe_course.checking import Code, Mistake, Pencil, Rule, plain

TEA = {"t": 0.2, "e": 0.1, "a": 0.1, "te": 0.1, "ea": 0.4, "tea": 0.008}
NOTES = {"n": -3, "o": -3, "t": -3, "e": -3, "s": -2}
NOTES |= {"no": -4, "te": -3, "es": -3, "not": -5, "note": -9}
PIECES = ["aa", "ab", "ba", "bb", "aab", "aba", "bab", "abba"]

UNWEIGHTED = "counts not weighted by frequency"
ADDED = "probabilities added along a path"
BEST_ONLY = "only the best segmentation counted"
NO_SHARES = "probabilities not turned into shares"
LONGEST = "the longest match taken"
LOWEST = "the lowest score taken"


def model_of(probs):
    return Model({piece: math.log(p) for piece, p in probs.items()})


def cuts(word, vocab):
    paths = lattice.segmentations(word, Model(dict.fromkeys(vocab, 0.0)))
    return sorted(cut for cut, _ in paths if all(piece in vocab for piece in cut))


def weighed(word, probs, combine=math.prod):
    return {cut: combine(probs[piece] for piece in cut) for cut in cuts(word, probs)}


def as_shares(numbers):
    return {key: number / sum(numbers.values()) for key, number in numbers.items()}


def tally(word_counts, weights, uses=list):
    """Counts for a mistaken idea of what each segmentation of a word is worth."""
    counts = Counter()
    for word, n in word_counts.items():
        for cut, weight in weights(word).items():
            counts.update({piece: n * weight * uses(cut).count(piece) for piece in cut})
    return counts


def expected(word_counts, probs):
    return unigram.expect(word_counts, model_of(probs))[0]


def best_only(word_counts, probs):
    return tally(word_counts, lambda word: {lattice.viterbi(word, model_of(probs)): 1})


def without_shares(word_counts, probs):
    return tally(word_counts, lambda word: weighed(word, probs))


def asked(counts):
    return {piece: counts[piece] for piece in ["tea", "ea", "t", "a"]}


def rounded(numbers):
    return {k: v if v is ... else round(float(v), 9) for k, v in plain(numbers).items()}


def close(ours, yours):
    keys = ours.keys() | yours.keys()
    return all(math.isclose(ours.get(k, 0), yours.get(k, 0), abs_tol=1e-7) for k in keys)


def best(word, log_probs):
    return lattice.viterbi(word, Model(log_probs))


def scored_by(combine, start, pick=max):
    """Viterbi with another idea of how scores combine, or of which is best."""

    def answer(word, log_probs):
        paths = [(start, ())]
        for end in range(1, len(word) + 1):
            endings = [(*paths[i], word[i:end]) for i in range(end) if word[i:end] in log_probs]
            offers = [(combine(score, log_probs[p]), (*cut, p)) for score, cut, p in endings]
            paths.append(pick(offers, key=operator.itemgetter(0)))
        return paths[-1][1]

    return answer


def greedy(word, vocab):
    return wordpiece.encode(word, vocab, prefix="")


def greedy_from_the_end(word, vocab):
    return [piece[::-1] for piece in greedy(word[::-1], {p[::-1] for p in vocab})][::-1]


def one_pass(word_counts, probs):
    """Rounded, so that feedback shows 0.5 and not 0.49999999999999994."""
    return rounded(as_shares(expected(word_counts, probs)))


def beginnings(cut):
    starts = ["notes"[:end] for end in range(1, 6)]
    scores = {start: sum(map(NOTES.get, cut(start, NOTES))) for start in starts}
    return scores | {"tokens": cut("notes", NOTES)}


def cut_cases():
    yield from [("a", {"a"}), ("a", {"b"}), ("ab", {"a"}), ("ab", {"a", "b", "ab"})]
    yield from [("aaa", {"a", "aa"}), ("abc", {"a", "ab", "bc"})]
    yield "tokenizers", {"token", "tokenizers"}
    yield "tokens", {"token", "s", "tokens"}
    rng = random.Random(6)
    for _ in range(40):
        yield (
            "".join(rng.choices("ab", k=rng.randint(2, 5))),  # so that brute force is quick
            set(rng.sample(["a", "b", *PIECES], 7)),
        )
    yield "tea", {"t", "ea", "tea", "te"}


def viterbi_cases():
    yield from [("a", {"a": -1}), ("ab", {"a": -1, "b": -1})]
    yield from [("ab", {"a": -1, "b": -1, "ab": -3}), ("ab", {"a": -2, "b": -2, "ab": -3})]
    yield from [
        ("notes", NOTES),
        ("abcdef", dict.fromkeys("abcdef", -2) | {"ab": -3, "abcdef": -5}),
    ]
    yield "ab" * 6, {"a": -2, "b": -2, "ab": -3, "ab" * 6: -9}
    rng = random.Random(6)
    for _ in range(80):
        log_probs = {piece: -rng.randint(1, 9) for piece in ["a", "b", *rng.sample(PIECES, 4)]}
        word = "".join(rng.choices("ab", k=rng.randint(3, 7)))
        scores = list(weighed(word, log_probs, sum).values())
        if scores.count(max(scores)) == 1:
            yield word, log_probs
    yield "ab" * 40, {"a": -9, "b": -9, "ab": -11, "ba": -12, "aba": -19, "bab": -20, "abab": -23}


def em_cases():
    yield from [({"a": 2}, {"a": 0.5, "b": 0.5}), ({"aa": 1}, {"a": 0.5, "aa": 0.5})]
    yield {"a": 3, "b": 1}, {"a": 0.2, "b": 0.8}
    rng = random.Random(6)
    for _ in range(30):
        pieces = ["a", "b", *rng.sample(PIECES[:6], 3)]
        words = ["".join(rng.choices("ab", k=rng.randint(2, 4))) for _ in range(rng.randint(1, 3))]
        probs = dict(zip(pieces, rng.sample([0.05, 0.1, 0.15, 0.3, 0.4], 5)))
        yield {word: rng.randint(1, 4) for word in words}, probs


def likeliest_first(word, log_probs):
    while word:
        piece = max(filter(word.startswith, log_probs), key=log_probs.get)
        word = word.removeprefix(piece)
        yield piece


EXERCISES = [
    Pencil(
        id="06-tea",
        title="Four ways to cut tea",
        variable="tea_probs",
        points=1,
        expected=weighed("tea", TEA),
        tidy=rounded,
        hints=[
            "Each piece is one draw from the bag, and all of the draws must happen.",
            "The chance of one thing and then another is the product of their chances.",
            "Look each piece up in the table, and multiply. One piece alone keeps its probability.",
        ],
        mistakes=[
            Mistake(
                ADDED,
                "Multiply them. A second draw can only make a segmentation less likely.",
                like=weighed("tea", TEA, sum),
            ),
            Mistake(
                "shares given instead of probabilities",
                "You divided by the total. This exercise wants the products as they are.",
                like=as_shares(weighed("tea", TEA)),
            ),
            Mistake(
                "a decimal place lost",
                "Your digits are right, but the point has slipped. You may type the product "
                "itself, such as `0.5 * 0.3`.",
                like={("t", "e", "a"): 0.02},
                when=lambda yours: any(
                    round(yours[cut] / p, 6) in (0.1, 10) for cut, p in weighed("tea", TEA).items()
                ),
            ),
            Mistake(
                "a whole piece not read from the table",
                "A segmentation of one piece has that piece's own probability, from the table.",
                like={("tea",): 0.002},
                when=lambda yours: yours["tea",] in (0.002, 0.1),
            ),
        ],
    ),
    Pencil(
        id="06-expected-counts",
        title="An E step by hand",
        variable="tea_counts",
        points=2,
        expected=asked(expected({"tea": 50}, TEA)),
        tidy=rounded,
        hints=[
            "List the four segmentations of `tea` with their probabilities, and add those up.",
            "Divide each by the total to get its share. Then deal out the 50 words by those shares.",
            "The total is 0.1, so `te`, `a` gets 5 of the 50. A piece collects from every "
            "segmentation that it is in.",
        ],
        mistakes=[
            Mistake(
                UNWEIGHTED,
                "Those are the counts for one `tea`. The corpus has 50.",
                like=asked(expected({"tea": 1}, TEA)),
            ),
            Mistake(
                BEST_ONLY,
                "`t`, `ea` is the likeliest, but the other three get their shares too.",
                like=asked(best_only({"tea": 50}, TEA)),
            ),
            Mistake(
                NO_SHARES,
                "Divide each probability by the total of all four, so that they add up to 1.",
                like=asked(without_shares({"tea": 50}, TEA)),
            ),
            Mistake(
                "a segmentation missed",
                "`t` and `a` each get votes from two segmentations. One is `t`, `e`, `a`.",
                like={"t": 40, "a": 5},
                when=lambda yours: yours["ea"] == 40 and (yours["t"] == 40 or yours["a"] == 5),
            ),
            Mistake(
                "every segmentation given an equal vote",
                "The four are not equally likely. Deal out the 50 by their shares.",
                like=asked(tally({"tea": 50}, lambda word: dict.fromkeys(cuts(word, TEA), 0.25))),
            ),
            Mistake(
                "only one segmentation counted for a piece",
                "A piece collects from every segmentation that it is in, and not just from the one "
                "of single letters.",
                like={"t": 1, "a": 1},
            ),
            Mistake(
                "pieces counted inside longer ones",
                "A segmentation votes only for its own pieces. `tea` as one piece gives nothing to "
                "`t` or `ea`.",
                like={"ea": 44},
                when=lambda yours: yours["ea"] in (44, 45) or yours["t"] in (45, 50),
            ),
        ],
    ),
    Pencil(
        id="06-notes",
        title="Viterbi by hand",
        variable="notes",
        points=2,
        expected=beginnings(best),
        hints=[
            "Go from the left. At each letter, list the pieces that end there.",
            "For each such piece, add its log probability to the best score just before it starts. "
            "Keep the total that is nearest to zero.",
            "Three pieces end at the `e`: `e` after `not`, `te` after `no`, and `note`. Two end at "
            "the `s`.",
        ],
        mistakes=[
            Mistake(
                LOWEST,
                "There are two ways to spell `no`. Scores are negative, so the one nearer zero wins.",
                like={"no": -6},
            ),
            Mistake(
                LONGEST,
                "`note` is a piece, but a rare one. Two other pieces spell it with a better score.",
                like={"note": -9, "notes": -11, "tokens": ["note", "s"]},
                when=lambda yours: yours["note"] == -9 or yours["tokens"] == ["note", "s"],
            ),
            Mistake(
                "a piece that ends there missed",
                "For `note`, try every piece that ends at the `e`, each after the best score before it.",
                like={"note": -8},
            ),
            Mistake(
                "only the latest winner extended",
                "The last piece need not follow the best cut of `note`. Try all that end at the `s`.",
                like={"tokens": ["no", "te", "s"]},
            ),
            Mistake(
                "pieces in reverse order",
                "Walking back from the end finds the last piece first. Reverse the list.",
                like={"tokens": ["es", "not"]},
            ),
            Mistake(
                "only the last piece scored",
                "A score is for the whole beginning: add the piece's log probability to the best "
                "score before it starts.",
                like={"note": -3, "notes": -2},
                when=lambda yours: yours["note"] == -3 or yours["notes"] in (-2, -3),
            ),
        ],
    ),
    Code(
        id="06-all-cuts",
        title="List every segmentation",
        variable="all_cuts",
        points=2,
        parameters=["word", "vocab"],
        reference=cuts,
        cases=cut_cases,
        tidy=lambda found: sorted(map(plain, found)),
        off_limits=[lattice.segmentations],
        hints=[
            "Let the function call itself on what is left after the first piece.",
            "Try each beginning of the word, up to the whole word. If it is a piece, put it in front "
            "of each segmentation of the rest.",
            "When nothing is left there is exactly one segmentation, the empty one: `[()]`, not `[]`.",
        ],
        mistakes=[
            Mistake(
                "long pieces never tried",
                "A piece can be any length. Try each beginning, up to the whole word.",
                like=lambda word, vocab: cuts(word, {piece for piece in vocab if len(piece) < 10}),
                when=lambda yours, word, vocab: word == "tokenizers" and [word] not in yours,
            ),
            Mistake(
                "no segmentation ever finished",
                "You always get none. Follow the smallest case by hand: what happens when a piece "
                "reaches the end of the word? No letters have one segmentation, the empty one.",
                like=lambda word, vocab: [],
            ),
            Mistake(
                "never more than one segmentation",
                "Some segmentations are missing. Carry on round the loop after a piece fits, and "
                "keep every way to cut the rest.",
                like=lambda word, vocab: cuts(word, vocab)[:1],
                when=lambda yours, word, vocab: (
                    len(yours) == 1 < len(cuts(word, vocab))
                    and tuple(yours[0]) in cuts(word, vocab)
                ),
            ),
            Mistake(
                "pieces outside the vocabulary",
                "Every piece must be in the vocabulary, even a single character or the last piece.",
                like=lambda word, vocab: cuts(word, vocab | set(word)),
                when=lambda yours, word, vocab: any(p not in vocab for cut in yours for p in cut),
            ),
            Mistake(
                "pieces in reverse order",
                "The first piece goes in front of each segmentation of the rest.",
                like=lambda word, vocab: [cut[::-1] for cut in cuts(word, vocab)],
            ),
        ],
        rules=[
            Rule(
                "pieces that do not spell the word",
                "One of your segmentations does not join up to the word. Check that each is kept "
                "only when nothing is left over, holds all its pieces in order, and has a list of "
                "its own.",
                broken=lambda yours, right, word, vocab: any("".join(cut) != word for cut in yours),
            ),
            Rule(
                "a segmentation listed twice",
                "One segmentation is in your list more than once. Check whether two branches reach "
                "the same one, such as the whole word, or whether one list is added again.",
                broken=lambda yours, *_: any(yours.count(cut) > 1 for cut in yours),
            ),
            Rule(
                "the whole word missed",
                "The whole word may be a piece, and that is a segmentation too.",
                broken=lambda yours, right, word, vocab: (
                    [cut for cut in right if cut not in yours] == [[word]]
                ),
            ),
            Rule(
                "more than two pieces",
                "The segmentations that you miss have three pieces or more. Check that what is "
                "left after a piece is cut again, in every way, and that a piece may be used "
                "twice.",
                broken=lambda yours, right, *_: (
                    min(len(cut) for cut in right if cut not in yours) > 2
                ),
            ),
            Rule(
                "segmentations missing",
                "You list no wrong segmentation, but some are missing. Check that every first "
                "piece is tried, even after one has fitted or failed, and that every way to cut "
                "the rest is kept.",
                broken=lambda yours, right, *_: all(cut in right for cut in yours),
            ),
        ],
    ),
    Code(
        id="06-viterbi",
        title="Viterbi in code",
        variable="best_cut",
        points=3,
        parameters=["word", "log_probs"],
        reference=best,
        cases=viterbi_cases,
        off_limits=[lattice.viterbi, lattice.best_edges, lattice.sample],
        max_steps=3_000_000,  # enough to split every stretch of the long word in two
        if_endless="If this is the long word, it has too many segmentations to try them all, so "
        "keep only the best for each beginning. If not, look for a loop that never moves on.",
        hints=[
            "Keep two things for each position: the best score up to it, and the pieces that got it.",
            "Position 0 has the score 0 and no pieces. Fill in the others from left to right.",
            "For each `end`, try every `start` for which the slice is a piece. Its offer is the score "
            "at `start` plus its log probability. Keep the highest offer.",
        ],
        mistakes=[
            Mistake(
                "pieces in reverse order",
                "Walking back from the end finds the last piece first. Reverse the list.",
                like=lambda word, log_probs: best(word, log_probs)[::-1],
            ),
            Mistake(
                LONGEST,
                "The longest piece is not always the best. Compare the scores of whole paths.",
                like=greedy,
            ),
            Mistake(
                LOWEST,
                "The best score is the highest, which is nearest to zero.",
                like=scored_by(operator.add, 0, min),
            ),
            Mistake(
                "only the last piece scored",
                "An offer is the piece's log probability plus the best score before it starts.",
                like=scored_by(lambda before, log_prob: log_prob, 0),
            ),
            Mistake(
                "log probabilities multiplied",
                "Probabilities multiply, so their logarithms add. Start from 0, and add.",
                like=scored_by(operator.mul, 1),
            ),
            Mistake(
                "the scores never decide",
                "Your last piece is always the longest that fits, whatever the scores. An offer is "
                "the score before a piece plus its log probability, and a better one must win.",
                like=greedy_from_the_end,
            ),
            Mistake(
                "the word left uncut",
                "Part of the word was left whole, and it is not a piece or a cut scores better. The "
                "usual causes are a score of 0 for a missing piece or an empty position, which beats "
                "every log probability, and an offer that is taken without storing its score.",
                like=lambda word, log_probs: [word],
                when=lambda yours, word, log_probs: (
                    yours == [word] or ("".join(yours) == word and not set(yours) <= set(log_probs))
                ),
            ),
            Mistake(
                "the likeliest next piece taken",
                "The best piece at one place need not be on the best path. Compare the total "
                "scores of whole paths.",
                like=likeliest_first,
            ),
            Mistake(
                "the fewest pieces taken",
                "The best cut is the one with the highest total score, however many pieces it has.",
                like=lambda word, log_probs: best(
                    word, {p: score / 1000 - 1 for p, score in log_probs.items()}
                ),
            ),
        ],
        rules=[
            Rule(
                "a very long word",
                "This word is long, so its scores fall far below -100, and its probabilities are "
                "too small for a float. Check that no starting value or limit gets in the way: "
                "minus infinity is safe. Check too that you add logarithms.",
                on=lambda word, log_probs: len(word) > 50,
            ),
            Rule(
                "a long piece",
                "Here the best cut has a piece of more than three letters. Check that every start "
                "is tried for each end, with no limit on the length, even where a shorter slice is "
                "no piece.",
                on=lambda *case: max(map(len, best(*case))) > 3,
            ),
            Rule(
                "pieces that do not spell the word",
                "Joined up, your pieces are not the word. Check that each end keeps the piece or "
                "start that gave its best score, and that the result holds every piece from 0 to "
                "the word's end, in order.",
                broken=lambda yours, right, word, _: "".join(yours) != word,
            ),
            Rule(
                "a cut with a lower score",
                "Your cut spells the word, but another scores higher. Print your best score for "
                "each beginning: it should be the highest, over all pieces that end there, of the "
                "piece's score plus the best before it. If those are right, check how you get the "
                "pieces back.",
                broken=lambda yours, right, word, log_probs: set(yours) <= set(log_probs),
            ),
        ],
    ),
    Code(
        id="06-em",
        title="One pass of EM",
        variable="em_pass",
        points=3,
        parameters=["word_counts", "probs"],
        reference=one_pass,
        cases=em_cases,
        same=close,
        off_limits=[unigram.expect, lattice.expected_counts, unigram.maximize],
        hints=[
            "For each word, find each segmentation's probability, and then its share.",
            "Each use of a piece adds the word's count times the segmentation's share to its votes.",
            "You divide twice: by one word's total to get the shares, and at the very end by the "
            "total of all the votes.",
        ],
        mistakes=[
            Mistake(
                "the M step left out",
                "These are the expected counts. Divide each by their total.",
                like=expected,
            ),
            Mistake(
                UNWEIGHTED,
                "Each word votes once. It should vote as often as it occurs.",
                like=lambda counts, probs: as_shares(expected(dict.fromkeys(counts, 1), probs)),
            ),
            Mistake(
                BEST_ONLY,
                "Every segmentation votes, in proportion to its share.",
                like=lambda counts, probs: as_shares(best_only(counts, probs)),
            ),
            Mistake(
                NO_SHARES,
                "Long words get too little say. Divide by the total for each word's segmentations.",
                like=lambda counts, probs: as_shares(without_shares(counts, probs)),
            ),
            Mistake(
                "a piece counted once per segmentation",
                "A segmentation that uses a piece twice votes for it twice.",
                like=lambda counts, probs: as_shares(
                    tally(counts, lambda w: as_shares(weighed(w, probs)), lambda cut: [*{*cut}])
                ),
            ),
            Mistake(
                "divided by the number of words",
                "Your probabilities add up to more than 1. Divide by the total of all the pieces'"
                " votes.",
                like=lambda counts, probs: {
                    piece: n / sum(counts.values()) for piece, n in expected(counts, probs).items()
                },
            ),
            Mistake(
                "probabilities added along a path",
                "A segmentation's probability is the product of its pieces', and these are plain "
                "probabilities, not logs.",
                like=lambda counts, probs: as_shares(
                    tally(counts, lambda w: as_shares(weighed(w, probs, sum)))
                ),
            ),
            Mistake(
                "every segmentation given an equal vote",
                "A segmentation votes by its share, which comes from its probability.",
                like=lambda counts, probs: one_pass(counts, dict.fromkeys(probs, 1)),
            ),
        ],
        rules=[
            Rule(
                "a piece that no word uses",
                "A piece that no word can use gets no votes, so its new probability is 0. Start "
                "every count from 0.",
                broken=lambda yours, right, *_: any(
                    p and not right.get(piece) for piece, p in yours.items()
                ),
            ),
            Rule(
                "probabilities that do not add up to 1",
                "Each new probability is a piece's votes divided by the total of all the pieces' "
                "votes. Check that you divide by that total, that it does not change while you "
                "divide, and that nothing is rounded.",
                broken=lambda yours, *_: not math.isclose(sum(yours.values()), 1, abs_tol=1e-6),
            ),
            Rule(
                "more than one word",
                "Here there are several words. Check that shares are worked out within each word, "
                "that each is weighted by that word's count, and that a later word adds to the "
                "votes of the earlier ones.",
                on=lambda counts, probs: len(counts) > 1,
            ),
            Rule(
                "a word with several segmentations",
                "Here a word can be cut in several ways. Check that each way's probability is a "
                "product that starts from 1, that it is divided by the word's total, and that this "
                "share is added to a piece for each use.",
                on=lambda counts, probs: any(len(cuts(word, probs)) > 1 for word in counts),
            ),
        ],
    ),
]
