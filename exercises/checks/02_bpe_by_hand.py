"""Checks for the exercises of lesson 02."""

import random
from collections import Counter
from itertools import islice, pairwise, product

from minbpe import bpe
from minbpe_course.checking import Code, Mistake, Pencil, Rule, differ, plain

HUGS = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}
ONCE_EACH = dict.fromkeys(HUGS, 1)
ASKED = [("u", "g"), ("p", "u"), ("u", "n"), ("g", "</w>"), ("n", "</w>")]

TIE_RULES = ["alphabetical", "first-seen", "greatest"]

UNWEIGHTED = "counts not weighted by frequency"
NO_MARKER = "the end marker forgotten"
OTHER_TIE_RULE = "another tie rule"


def counted(word_counts, marker=bpe.END):
    return bpe.count_pairs({bpe.spell(word, marker): n for word, n in word_counts.items()})


def asked(counts):
    return {pair: counts[pair] for pair in ASKED}


def learned(word_counts, how_many=4, tie_break="alphabetical", marker=bpe.END):
    return [step.pair for step in islice(bpe.steps(word_counts, tie_break, marker), how_many)]


def encoded(word, merges, marker=bpe.END):
    return bpe.encode(bpe.spell(word, marker), {pair: i for i, pair in enumerate(merges)})


def corpora():
    yield from [{}, {"a": 1}, {"ab": 3}, {"aaa": 1}, {"abab": 2}, {"ab": 1, "cab": 1}, HUGS]
    rng = random.Random(2)
    for _ in range(40):
        words = ("".join(rng.choices("abc", k=rng.randint(1, 6))) for _ in range(rng.randint(1, 4)))
        yield {word: rng.randint(1, 9) for word in words}


def merge_cases():
    yield from [(("a", "b"), ("a", "b")), (("b", "a"), ("a", "b")), ((), ("a", "b"))]
    yield ("h", "u", "g", "s", "</w>"), ("u", "g")
    for size in range(1, 5):
        for word in product(["a", "b", "ab"], repeat=size):
            yield word, ("a", "b")
    for size in range(1, 7):
        yield ("a",) * size, ("a", "a")
    rng = random.Random(2)
    for _ in range(20):
        word = tuple(rng.choices(["a", "b", "ab", "ba"], k=rng.randint(5, 9)))
        yield word, rng.choice(list(pairwise(word)))
    yield from [(("a", "bc"), ("ab", "c")), (("ca", "b"), ("a", "b")), (("a", "bc"), ("a", "b"))]


def tally(word_counts, occurrences):
    """Pair counts for a mistaken idea of how often a pair occurs in one word."""
    counts = Counter()
    for text, n in word_counts.items():
        word = bpe.spell(text)
        counts.update({pair: n * occurrences(word, pair) for pair in pairwise(word)})
    return counts


def at_even_places(word, pair):
    return list(pairwise(word))[::2].count(pair)


def overwritten(word_counts):
    return {pair: n for word, n in word_counts.items() for pair in pairwise(bpe.spell(word))}


def merged_once(word, pair):
    end = min(bpe.merge_sites(word, pair), default=0) + 2
    return bpe.merge(word[:end], pair) + word[end:]


def merged_overlapping(word, pair):
    sites = [i for i, neighbours in enumerate(pairwise(word)) if neighbours == pair]
    kept = [i for i in range(len(word)) if i in sites or i - 1 not in sites]
    return ["".join(pair) if i in sites else word[i] for i in kept]


def merged_from_the_right(word, pair):
    mirrored = bpe.merge([symbol[::-1] for symbol in word[::-1]], (pair[1][::-1], pair[0][::-1]))
    return [symbol[::-1] for symbol in mirrored[::-1]]


def merges_to_reach(word_counts, word, tie_break="alphabetical", marker=bpe.END):
    for number, step in enumerate(bpe.steps(word_counts, tie_break, marker), 1):
        if (word + marker,) in step.words:
            return number
    return None


def merges_to_join_letters(word_counts, word):
    """The merges until the word's letters are in one token, with or without the marker."""
    if word not in word_counts:
        return None
    states = [bpe.spell(word)]
    for pair in learned(word_counts, None):
        states.append(bpe.merge(states[-1], pair))
    return [state[0].startswith(word) for state in states].index(True)


def whole_word_cases():
    for corpus in corpora():
        yield from ((corpus, word) for word in corpus)
    yield from [({"a": 1}, "b"), ({"ab": 2}, "a"), ({"ab": 2, "cb": 2}, "b"), (HUGS, "bugs")]
    yield from [({"b": 1, "a": 1}, "a"), ({"ba": 5, "bac": 3, "a": 1}, "a")]
    yield from [(HUGS, "un"), (HUGS, "n")]  # the ends of words become tokens, but are no words


def without_zeros(counts):
    return {pair: count for pair, count in plain(counts).items() if count != 0}


def short_of_a_word(pair):
    """The pair's counts when one of the words that hold it is overlooked."""
    counts = {counted({w: n for w, n in HUGS.items() if w != lost})[pair] for lost in HUGS}
    return counts - {counted(HUGS)[pair]}


EXERCISES = [
    Pencil(
        id="02-pair-counts",
        title="Count five pairs",
        variable="pair_counts",
        points=1,
        expected=asked(counted(HUGS)),
        hints=[
            "Write each word as symbols, with `</w>` last, and its count beside it.",
            "For each pair, find the words that hold it and add up those words' counts.",
            "`b` + `u` is only in `bun`, which occurs 4 times, so it counts 4. Mind that in `hugs` the "
            "`g` is followed by `s`, not by the marker.",
        ],
        mistakes=[
            Mistake(
                UNWEIGHTED,
                "You counted the words that hold each pair. Add up how often those words occur.",
                like=asked(counted(ONCE_EACH)),
            ),
            Mistake(
                NO_MARKER,
                "Every word ends in `</w>`, which makes a pair with the word's last letter.",
                like=asked(counted(HUGS, marker="")),
            ),
            Mistake(
                "the end marker inside a word",
                "`hugs` has no `g` + `</w>`: its marker comes after the `s`.",
                like={("g", "</w>"): 20},
                when=lambda yours: yours["g", "</w>"] == counted(HUGS)["u", "g"],
            ),
            Mistake(
                "a word that holds the pair missed",
                "A pair counts in every word that holds it, wherever it stands there. Go through "
                "all five words for each pair.",
                like={("u", "g"): 15},
                when=lambda yours: any(yours[pair] in short_of_a_word(pair) for pair in ASKED),
            ),
        ],
    ),
    Pencil(
        id="02-four-merges",
        title="Four merges by hand",
        variable="four_merges",
        points=2,
        expected=learned(HUGS),
        entry="merge",
        hints=[
            "After each merge, write the five words out again and count afresh.",
            "A merge takes symbols away from the pairs on either side of it, so their counts drop.",
            "Merges 2 and 4 are ties. Compare the left symbols of the tied pairs, as a dictionary "
            "would. A merged symbol can be half of a later pair.",
        ],
        mistakes=[
            Mistake(
                OTHER_TIE_RULE,
                "These are the merges for first-seen ties. Here the tied pair that sorts first wins.",
                like=learned(HUGS, tie_break="first-seen"),
            ),
            Mistake(
                "ties given to the pair that sorts last",
                "Of two tied pairs, take the one whose left symbol comes earlier in the alphabet.",
                like=learned(HUGS, tie_break="greatest"),
            ),
            Mistake(
                UNWEIGHTED,
                "These merges treat each word as if it occurred once. `pun` counts 12 times.",
                like=learned(ONCE_EACH),
            ),
            Mistake(
                NO_MARKER,
                "`</w>` is a symbol like any other, and one of its pairs wins early on.",
                like=learned(HUGS, marker=""),
            ),
            Mistake(
                "pairs not counted again",
                "`p` + `u` was second in the first count, but merge 1 took the `u` of `pug` away.",
                like=[["u", "g"], ["p", "u"], ["n", "</w>"], ["u", "n"]],
                when=lambda yours: yours[:2] == [["u", "g"], ["p", "u"]],
            ),
            Mistake(
                "tokens given instead of pairs",
                "Write each merge as its two halves, such as `('l', 'o')` and not `'lo'`.",
                like=["ug", "n</w>", "un</w>", "hug"],
                when=lambda yours: isinstance(yours, list) and isinstance(yours[0], str),
            ),
            Mistake(
                "a tie overlooked",
                "Your first wrong merge has the highest count, but another pair has it too. Take "
                "the one whose left symbol sorts first.",
                like=[*learned(HUGS, 3), ("ug", "</w>")],
                when=lambda yours: (
                    yours[:2] == [["u", "g"], ["u", "n"]]
                    or yours == [*plain(learned(HUGS, 3)), ["ug", "</w>"]]
                ),
            ),
            Mistake(
                "not the most frequent pair",
                "Your first wrong merge does not have the highest count by then. After a merge, "
                "the new symbol makes pairs with its neighbours, and the pairs of its halves are "
                "gone. Check your counts in all five words.",
                like=[*learned(HUGS, 3), ("p", "un</w>")],
                when=lambda yours: yours[:2] == plain(learned(HUGS, 2)) and len(yours) == 4,
            ),
        ],
    ),
    Pencil(
        id="02-bugs",
        title="The unseen word bugs",
        variable="bugs",
        points=2,
        expected={
            "tokens": encoded("bugs", learned(HUGS)),
            "count of s + </w>": counted(HUGS)["s", "</w>"],
            "count of merge 4": list(bpe.steps(HUGS, "alphabetical"))[3].count,
        },
        hints=[
            "Spell `bugs` with its marker, and try the four merges on it in order.",
            "Two symbols join only if a merge says so. Does any of the four mention `s`?",
            "Add up the counts of the words that end in `s`, and of those with merge 4's pair.",
        ],
        mistakes=[
            Mistake(
                "the end marker glued on without a merge",
                "`s</w>` would need the merge `s` + `</w>`, and that is not among the four.",
                like={"tokens": ("b", "ug", "s</w>")},
                when=lambda yours: "s</w>" in yours["tokens"],
            ),
            Mistake(
                NO_MARKER,
                "The marker is a token too, even when nothing has merged with it.",
                like={"tokens": ("b", "ug", "s")},
            ),
            Mistake(
                UNWEIGHTED,
                "A pair counts once for each time its word occurs, so look up the word's count.",
                like={"count of s + </w>": 1},
            ),
            Mistake(
                "a word that holds the pair missed",
                "Merge 4's pair is in more than one word. Add up the counts of all that hold it.",
                like={"count of merge 4": 10},
            ),
            Mistake(
                "another merge's count given",
                "That is the count of an earlier merge, or of a pair before the merges. Count "
                "afresh after merge 3.",
                like={"count of merge 4": 16},
                when=lambda yours: yours["count of merge 4"] in (16, 17, 20),
            ),
            Mistake(
                "a pair merged that was never learned",
                "Two symbols join only if one of the four merges is that very pair.",
                like={"tokens": ("bug", "s", "</w>")},
                when=lambda yours: bool({"bu", "bug", "ugs", "gs", "bugs"} & set(yours["tokens"])),
            ),
            Mistake(
                "the merges not replayed",
                "`bugs` is new, but the merges apply to any word that holds their pair.",
                like={"tokens": ("b", "u", "g", "s", "</w>")},
            ),
        ],
    ),
    Code(
        id="02-count-pairs",
        title="Count pairs in code",
        variable="count_word_pairs",
        points=2,
        parameters=["word_counts"],
        reference=counted,
        cases=lambda: [
            (corpus,) for corpus in [{"Aa": 1}, {"a,": 2}, {"a": 1, "b": 2}, *corpora()]
        ],
        tidy=without_zeros,
        off_limits=[bpe.count_pairs, bpe.steps],
        hints=[
            "You need two loops: one over the words, and one over each word's neighbouring symbols.",
            "Make a list of the word's characters and append the marker as one item. Adding it to "
            "the string would give four characters.",
            "`pairwise` gives the pairs of that list. A `Counter` starts every key at 0, so you can "
            "add the word's count with `+=`.",
        ],
        mistakes=[
            Mistake(
                UNWEIGHTED,
                "An occurrence got 1 where it should get its word's count. That goes for the first, too.",
                like=lambda word_counts: counted(dict.fromkeys(word_counts, 1)),
            ),
            Mistake(
                NO_MARKER,
                "Each word needs `</w>` as its last symbol, and your loop must reach that last pair.",
                like=lambda word_counts: counted(word_counts, marker=""),
            ),
            Mistake(
                "the end marker cut into characters",
                "`word + '</w>'` is a string, so the marker became four symbols. Use a list.",
                like=lambda counts: counted({w + bpe.END: n for w, n in counts.items()}, ""),
                when=lambda yours, word_counts: ("<", "/") in yours,
            ),
            Mistake(
                "counts overwritten",
                "A pair that turns up again replaces its count. Add to it with `+=`.",
                like=overwritten,
            ),
            Mistake(
                "a pair counted once per word",
                "A pair that occurs twice in a word counts twice.",
                like=lambda word_counts: tally(word_counts, lambda word, pair: 1),
            ),
            Mistake(
                "overlapping pairs not counted",
                "In `aaa` the pair `a` + `a` counts twice. Only merging skips overlaps.",
                like=lambda word_counts: tally(word_counts, lambda *a: len(bpe.merge_sites(*a))),
            ),
            Mistake(
                "capitals ignored",
                "Spell each word as it is: `A` and `a` are different symbols.",
                like=lambda word_counts: counted({w.lower(): n for w, n in word_counts.items()}),
            ),
            Mistake(
                "every other pair skipped",
                "Move on by one symbol, not two: `abc` holds both `a` + `b` and `b` + `c`.",
                like=lambda word_counts: tally(word_counts, at_even_places),
            ),
            Mistake(
                "tokens given instead of pairs",
                "Each key is a tuple of two symbols, such as `('g', 'o')` and not `'go'`.",
                like=lambda counts: {"".join(pair): n for pair, n in counted(counts).items()},
                when=lambda yours, word_counts: isinstance(next(iter(yours.keys())), str),
            ),
        ],
        rules=[
            Rule(
                "a pair that starts with the marker",
                "One of your pairs starts with `</w>`, which only ever ends a word. Check that no "
                "pair runs into the next word, that no index is -1, and that the halves are in "
                "order.",
                broken=lambda yours, *_: any(left == bpe.END for left, _ in yours),
            ),
            Rule(
                "the end marker glued to a letter",
                "`</w>` is a symbol of its own, so the last letter and the marker make a pair.",
                broken=lambda yours, *_: any(
                    s.endswith(bpe.END) and s != bpe.END for _, s in yours
                ),
            ),
            Rule(
                "the last pair missing",
                "None of your pairs ends in `</w>`, but each word's last letter makes a pair with "
                "it. Check that the marker is added, spelled just so, and that your loop reaches "
                "it.",
                broken=lambda yours, right, _: right and all(s != bpe.END for _, s in {**yours}),
            ),
            Rule(
                "a pair that occurs again",
                "Here a pair is in several places. Every one of them adds its word's count to the "
                "same total.",
                on=lambda counts: max(counted(dict.fromkeys(counts, 1)).values()) > 1,
            ),
        ],
    ),
    Code(
        id="02-merge",
        title="Merge a pair in code",
        variable="merge_pair",
        points=2,
        parameters=["word", "pair"],
        reference=bpe.merge,
        cases=merge_cases,
        off_limits=[bpe.merge, bpe.merge_sites, bpe.encode_steps],
        hints=[
            "Build a new list as you go along the word. Don't change the word itself.",
            "A `for` loop always moves on by one. After a merge you must move on by two, which is "
            "easier with `while` and an index.",
            "At index `i`, check that there is a next symbol and that the two equal the pair. If so "
            "append them joined and add 2 to `i`. If not, append one and add 1.",
        ],
        mistakes=[
            Mistake(
                "overlapping merges",
                "One symbol went into two tokens. After a merge, move past both of its symbols.",
                like=merged_overlapping,
            ),
            Mistake(
                "only the first occurrence merged",
                "Carry on after a merge: the pair may occur again in the same word.",
                like=merged_once,
            ),
            Mistake(
                "merged from the right",
                "Where occurrences overlap, the one on the left merges.",
                like=merged_from_the_right,
            ),
            Mistake(
                "the last symbol dropped",
                "Your result lacks its last symbol. That one has no neighbour, but must be kept.",
                like=lambda word, pair: bpe.merge(word, pair)[:-1],
                when=lambda yours, word, pair: yours == list(bpe.merge(word, pair)[:-1]),
            ),
            Mistake(
                "matches text instead of whole symbols",
                "Replacing in a joined string also matches parts of symbols: `ca`, `b` does not "
                "hold the pair `a` + `b`. Compare the symbols themselves.",
                like=lambda word, pair: (
                    " ".join(word).replace(" ".join(pair), "".join(pair)).split()
                ),
            ),
            Mistake(
                "the pair's second symbol kept",
                "After a merge, skip a symbol. A `for` loop won't, even if you add to its index.",
                like=lambda word, pair: [
                    "".join(pair) if word[i : i + 2] == pair else s for i, s in enumerate(word)
                ],
            ),
        ],
        rules=[
            Rule(
                "an empty word",
                "Here the word has no symbols at all, so there is no first or last one to look at.",
                on=lambda word, pair: not word,
            ),
            Rule(
                "symbols that only spell the pair",
                "Here two neighbours join up to the same text as the pair, but are other symbols. "
                "Compare each half by itself.",
                on=lambda word, pair: any(
                    p != pair and "".join(p) == "".join(pair) for p in pairwise(word)
                ),
            ),
            Rule(
                "occurrences that overlap",
                "Here the pair overlaps itself. Go from the left, and use no symbol twice.",
                on=differ(bpe.merge, merged_overlapping),
            ),
            Rule(
                "symbols that do not spell the word",
                "Joined up, your symbols no longer spell the word. Check that a merge joins its "
                "halves in order and moves on by two, and that every other symbol is copied once, "
                "even the last.",
                broken=lambda yours, right, *_: "".join(yours) != "".join(right),
            ),
            Rule(
                "an occurrence left unmerged",
                "The pair is still in your result. Check that your comparison can be true, and "
                "that it is made at every place: at both ends, right after a merge, and after a "
                "first half that led to none.",
                broken=lambda yours, right, word, pair: pair in pairwise(yours),
            ),
            Rule(
                "other symbols merged",
                "Two symbols merge only if the first equals the pair's first half, and the second "
                "its second half.",
                broken=lambda yours, right, *_: len(yours) < len(right),
            ),
        ],
    ),
    Code(
        id="02-whole-word",
        title="When does a word become one token?",
        variable="merges_until_whole",
        points=3,
        parameters=["word_counts", "word"],
        reference=merges_to_reach,
        cases=whole_word_cases,
        off_limits=[bpe.steps],
        hints=[
            "Run the training loop, and look at the corpus after each merge.",
            "The word is whole when the corpus holds a tuple of one symbol: the word and its marker.",
            "For alphabetical ties, find the highest count first, then take `min` of the pairs that "
            "have it. Stop when `bpe.count_pairs` finds nothing.",
        ],
        mistakes=[
            Mistake(
                OTHER_TIE_RULE,
                "Of the pairs with the highest count, take the one that sorts first, by its left "
                "symbol and then its right. A plain `max` takes the pair seen first.",
                like=lambda counts, word: merges_to_reach(counts, word, "first-seen"),
            ),
            Mistake(
                "ties given to the pair that sorts last",
                "`max` over (count, pair) takes the greatest pair. This exercise wants the smallest.",
                like=lambda counts, word: merges_to_reach(counts, word, "greatest"),
            ),
            Mistake(
                UNWEIGHTED,
                "Keep each word's count when you spell it, and when you merge in it.",
                like=lambda counts, word: merges_to_reach(dict.fromkeys(counts, 1), word),
            ),
            Mistake(
                NO_MARKER,
                "A word is whole only when its marker has merged in too.",
                like=lambda counts, word: merges_to_reach(counts, word, marker=""),
            ),
            Mistake(
                "stops before the marker has merged",
                "The letters are one token by then, but the marker has still to join them.",
                like=merges_to_join_letters,
            ),
            Mistake(
                "stops when any word is whole",
                "Another word became one token first. Go on until `word` itself is.",
                like=lambda counts, word: (
                    min(merges_to_reach(counts, w) for w in counts) if word in counts else None
                ),
            ),
        ],
        rules=[
            Rule(
                "a word that is not in the corpus",
                "Here `word` is not one of the corpus's words, so the answer is `None`, whatever "
                "tokens get made.",
                on=lambda counts, word: word not in counts,
            ),
            Rule(
                "a tie broken another way",
                "Your number is the one that another tie rule gives. Of the pairs with the highest "
                "count, take the one that sorts first as a tuple. A plain `max` takes the pair "
                "seen first.",
                broken=lambda yours, right, *case: (
                    yours is not None
                    and yours in [merges_to_reach(*case, ties) for ties in TIE_RULES]
                ),
            ),
            Rule(
                "a tie between pairs",
                "Here a tie changes the answer. Of the pairs with the highest count, take the one "
                "that sorts first as a tuple: by its left symbol, and then by its right.",
                on=lambda *case: len({merges_to_reach(*case, ties) for ties in TIE_RULES}) > 1,
            ),
            Rule(
                "other words in the corpus",
                "Here the corpus has other words too. Their pairs and their merges all count, but "
                "only `word` itself ends the loop. Check that your test for stopping can't be met "
                "by another word, or by a part of one.",
                on=lambda counts, word: len(counts) > 1,
            ),
        ],
    ),
]
