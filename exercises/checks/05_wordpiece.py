"""Checks for the exercises of lesson 05."""

import random
from collections import Counter
from fractions import Fraction
from itertools import islice

from minbpe import bpe, lattice, wordpiece
from minbpe_course.checking import Code, Mistake, Pencil, Rule, differ, plain
from minbpe_course.practice import wrong_cuts

SEA = {"sea", "seas", "shell", "so", "##shell", "##s", "##on", "##e", "##t"}
LOW = {"low": 5, "lower": 2, "newest": 6, "widest": 3}
SPELLED = {wordpiece.spell(word): count for word, count in LOW.items()}
ASKED = [("l", "##o"), ("##o", "##w"), ("##e", "##s"), ("w", "##i")]

UNWEIGHTED = "counts not weighted by frequency"
NO_PREFIX = "the continuation prefix forgotten"
PARTLY_UNKNOWN = "only part of the word made unknown"
ADDED = "the halves' counts added"
ONCE_PER_WORD = "a symbol counted once per word"
SHORTEST = "the shortest match taken"
TOO_MANY_CUTS = (
    "If this is the long word, it has too many cuts to try them all, so work out the answer for "
    "each beginning just once. If it is a short one, look for a loop that never moves on."
)


def bare(pieces):
    return [piece.removeprefix("##") for piece in pieces]


def scored(words, count_symbols=wordpiece.count_symbols, combine=lambda a, b: a * b):
    counts = count_symbols(words)
    pairs = bpe.count_pairs(words).items()
    return {pair: Fraction(n, combine(*map(counts.get, pair))) for pair, n in pairs}


def added(words):
    return scored(words, combine=lambda a, b: a + b)


def once_per_word(words):
    return scored(words, lambda ws: sum((Counter(dict.fromkeys(w, ws[w])) for w in ws), Counter()))


def unweighted_symbols(words):
    return scored(words, lambda ws: wordpiece.count_symbols(dict.fromkeys(ws, 1)))


def through_pairs(words):
    return scored(words, lambda ws: wordpiece.count_symbols(bpe.count_pairs(ws)))


def asked(scores):
    return {pair: scores[pair] for pair in ASKED}


def as_fractions(scores):
    """Floats and fractions alike become text such as 1/7, which reads well in feedback."""
    return {
        pair: score if score is ... else str(Fraction(score).limit_denominator(10**6))
        for pair, score in plain(scores).items()
    }


def as_lists(tokens):
    """A lone token may be given without its list."""
    return {word: [t] if isinstance(t, str) else t for word, t in plain(tokens).items()}


def learned(word_counts, tie_break="first-seen"):
    return [step.piece for step in islice(wordpiece.steps(word_counts, tie_break), 4)]


def hits(word, vocab):
    return [step.piece for step in wordpiece.encode_steps(word, vocab) if step.hit]


def first_match(word, vocab):
    """With every piece removed that a shorter one begins, the longest match is the shortest."""
    short = {p for p in vocab if not any(p != other and p.startswith(other) for other in vocab)}
    return wordpiece.encode(word, short)


def stepping_over_the_prefix(word, vocab):
    """Moves on by a piece's length with its `##`."""
    pieces = []
    while word:
        usable = (
            {p[2:]: p for p in vocab if p.startswith("##")} if pieces else {p: p for p in vocab}
        )
        fitting = list(filter(word.startswith, usable))
        if not fitting:
            return ["[UNK]"]
        pieces.append(usable[max(fitting, key=len)])
        word = word[len(pieces[-1]) :]
    return pieces


def growing(word, vocab):
    """A match that grows until its first miss finds only pieces whose beginnings are all pieces."""
    first_sizes = {p: 3 if p.startswith("##") else 1 for p in vocab}
    found = {p for p in vocab if all(p[:n] in vocab for n in range(first_sizes[p], len(p)))}
    return wordpiece.encode(word, found)


def word_cases():
    yield from [("a", {"a"}), ("b", {"a"}), ("ab", {"a", "##b"}), ("ab", {"a", "b"})]
    yield from [("ab", {"a"}), ("ab", {"##a", "##b"}), ("ab", {"a", "ab", "##b"})]
    yield from [("redo", {"re", "red", "##do"}), ("abcd", {"a", "ab", "##bcd", "##c", "##d"})]
    yield "abcde", {"a", "abc", "##b", "##cde", "##d", "##e", "ab"}
    yield from [("abcd", {"a", "abc", "##b", "##cd", "##d"}), ("Ab", {"A", "a", "##b"})]
    yield "misunderstandings", {"mis", "misunderstanding", "##s"}
    yield "uncharacteristically", {"un", "##characteristically"}
    rng = random.Random(5)
    pieces = ["a", "b", "aa", "ab", "ba", "bb", "aab", "aba", "bab", "abba"]
    for _ in range(80):
        vocab = {*rng.sample(pieces, 4), *("##" + piece for piece in rng.sample(pieces, 4))}
        yield "".join(rng.choices("ab", k=rng.randint(2, 7))), vocab


def encode_cases():
    return [("", {"a"}), *word_cases(), ("hugs", {"h", "hug", "##s"})]


def corpus_cases():
    yield from [({},), ({("a",): 2},), ({("a", "##b"): 1},), ({("a", "##b"): 3, ("a",): 1},)]
    yield from [({("a", "##a", "##a"): 2},), ({("ab", "##cd"): 2, ("c", "##cd"): 1},), (SPELLED,)]
    rng = random.Random(5)
    for _ in range(30):
        words = ("".join(rng.choices("abc", k=rng.randint(2, 5))) for _ in range(rng.randint(1, 4)))
        yield ({wordpiece.spell(word): rng.randint(1, 9) for word in words},)


def fewest(word, vocab):
    """With every piece equally likely, the likeliest path is the shortest."""
    spellings = {p[2:] if p.startswith("##") else "^" + p for p in vocab}
    edges = lattice.edges("^" + word, lattice.Model(dict.fromkeys(spellings, -1.0)))
    path = lattice.best_path(
        e if e.piece in spellings else e._replace(log_prob=-1e6) for e in edges
    )
    return len(path) if all(edge.piece in spellings for edge in path) else None


def greedy_count(word, vocab):
    pieces = wordpiece.encode(word, vocab)
    return None if pieces == ("[UNK]",) else len(pieces)


def first_offer(word, vocab, which=0):
    """The length of the spelling whose last piece is longest, and so on backwards."""
    counts = {0: 0}
    for end in range(1, len(word) + 1):
        starts = [i for i in counts if ("##" if i else "") + word[i:end] in vocab]
        if starts:
            counts[end] = counts[starts[which]] + 1
    return counts.get(len(word))


def fewest_cases():
    return [*word_cases(), ("a" * 59 + "b", {"a", "##a", "##aa", "##aaa", "##b"})]


def misplaces_the_prefix(pieces, vocab):
    marked = [piece.startswith("##") for piece in pieces]
    has_only_a_twin = any(p not in vocab and p.removeprefix("##") in bare(vocab) for p in pieces)
    return marked[0] or not all(marked[1:]) or has_only_a_twin


def without_prefixes(word, vocab):
    return fewest(word, {mark + piece for piece in bare(vocab) for mark in ("", "##")})


EXERCISES = [
    Pencil(
        id="05-four-words",
        title="Encode four words",
        variable="four_words",
        points=2,
        expected={w: wordpiece.encode(w, SEA) for w in ["shells", "seasons", "sofa", "seashell"]},
        tidy=as_lists,
        hints=[
            "At the start of a word, use the longest piece without `##` that fits.",
            "After that, only pieces with `##` may be used. If none fits, the word is lost.",
            "Both `seasons` and `seashell` start with `seas`. What is left of each?",
        ],
        mistakes=[
            Mistake(
                NO_PREFIX,
                "Every piece after a word's first is written with `##`.",
                like={"shells": ("shell", "s")},
            ),
            Mistake(
                PARTLY_UNKNOWN,
                "After a gap, the pieces that had matched are dropped. One `[UNK]` is all that is left.",
                like={"sofa": ("so", "[UNK]")},
                when=lambda yours: any("[UNK]" in t and len(t) > 1 for t in yours.values()),
            ),
            Mistake(
                "went back after a gap",
                "Your pieces do spell `seashell`, but a longer piece fits its start, and the scan "
                "never goes back.",
                like={"seashell": ("sea", "##shell")},
            ),
            Mistake(
                SHORTEST,
                "`sea` fits the start of `seasons`, but a longer piece fits too.",
                like={"seasons": ("sea", "##s", "##on", "##s")},
                when=lambda yours: yours["seasons"][0] == "sea",
            ),
            Mistake(
                "a piece that is not in the vocabulary",
                "One of your tokens is not in the vocabulary as you wrote it. A piece with `##` "
                "and one without are different entries, and the unknown token is written `[UNK]`.",
                like={"seashell": ("seas", "##hell")},
                when=lambda yours: not {*sum(yours.values(), [])} <= {*SEA, "[UNK]"},
            ),
        ],
    ),
    Pencil(
        id="05-four-scores",
        title="Score four pairs",
        variable="four_scores",
        points=2,
        expected=asked(scored(SPELLED)),
        tidy=as_fractions,
        hints=[
            "Spell the four words with their prefixes, and count each symbol first.",
            "A symbol counts each time it occurs in a word, times that word's count.",
            "`##w` is in `low`, `lower` and `newest`, but not in `widest`. `newest` has `##e` twice.",
        ],
        mistakes=[
            Mistake(
                UNWEIGHTED,
                "You counted each word once. `low` counts 5 times, for its symbols and its pairs.",
                like=asked(scored(dict.fromkeys(SPELLED, 1))),
            ),
            Mistake(ADDED, "Multiply the two counts under the line.", like=asked(added(SPELLED))),
            Mistake(
                NO_PREFIX,
                "The `w` that starts `widest` is not the `##w` of `low`. Count them apart.",
                like={("##o", "##w"): 0.0625, ("w", "##i"): 0.0625},
                when=lambda yours: "1/16" in (yours["w", "##i"], yours["##o", "##w"]),
            ),
            Mistake(
                ONCE_PER_WORD,
                "`newest` has `##e` twice, and both count.",
                like=asked(once_per_word(SPELLED)),
            ),
            Mistake(
                "brackets left out",
                "Python reads `7 / 7 * 7` from the left. Put brackets round the product.",
                like={
                    ("l", "##o"): 7.0,
                    ("##o", "##w"): 13.0,
                    ("##e", "##s"): 4.764705882352941,
                    ("w", "##i"): 3.0,
                },
                when=lambda yours: yours["l", "##o"] == "7" and yours["##o", "##w"] == "13",
            ),
            Mistake(
                "the result rounded",
                "Your scores are nearly right, but rounded. Type the division itself, such as `1 "
                "/ 20`.",
                like={
                    ("l", "##o"): 0.143,
                    ("##o", "##w"): 0.077,
                    ("##e", "##s"): 0.059,
                    ("w", "##i"): 0.333,
                },
                when=lambda yours: all(
                    abs(Fraction(yours[pair]) - score) < 0.005
                    for pair, score in asked(scored(SPELLED)).items()
                ),
            ),
            Mistake(
                "not divided by both halves",
                "That is the pair's count, or its share of one half. Divide it by the counts of "
                "both its halves, multiplied.",
                like={("l", "##o"): 1, ("w", "##i"): 1},
                when=lambda yours: yours["l", "##o"] in ("1", "7"),
            ),
            Mistake(
                "a half counted only where the pair is",
                "A half's count is that of the symbol in the whole corpus, also in the words that "
                "lack the pair.",
                like={("##o", "##w"): 1 / 7},
                when=lambda yours: (
                    yours["##o", "##w"] == "1/7" or yours["##e", "##s"] in ("1/9", "1/15")
                ),
            ),
        ],
    ),
    Pencil(
        id="05-four-pieces",
        title="Four merges by score",
        variable="four_pieces",
        points=2,
        expected=learned(LOW),
        entry="merge",
        hints=[
            "Count the symbols first. High scores come from pairs whose halves are both rare.",
            "If two symbols only ever occur together, n times, their pair scores 1/n.",
            "The first merge is a tie at 1/3, inside `widest`. Count again after it: the new piece "
            "has a pair of its own.",
        ],
        mistakes=[
            Mistake(
                "another tie rule",
                "Two pairs tie for the first merge, once `w` and `##w` are counted as different "
                "symbols. Take the one that comes first in the word.",
                like=learned(LOW, "alphabetical"),
            ),
            Mistake(
                "pairs given instead of pieces",
                "Write each merge as the one piece that it makes, such as `'hu'`.",
                like=[("w", "##i"), ("wi", "##d"), ("l", "##o"), ("##s", "##t")],
                when=lambda yours: isinstance(yours[0], list),
            ),
            Mistake(
                "merged by count",
                "That is BPE's choice. Divide each pair's count by the counts of its halves.",
                like=["##es", "##est", "lo", "low"],
                when=lambda yours: bare(yours)[0] == "es",
            ),
            Mistake(
                "the prefix left inside a piece",
                "The right half loses its prefix in a merge: `h` + `##u` makes `hu`.",
                like=["w##i", "w##i##d", "l##o", "##s##t"],
                when=lambda yours: any("##" in piece for piece in bare(yours)),
            ),
            Mistake(
                "the prefix in the wrong places",
                "Your letters are right. A new piece has `##` exactly when its left half does.",
                like=["wi", "wid", "lo", "st"],
                when=lambda yours: bare(yours) == bare(learned(LOW)),
            ),
            Mistake(
                "pairs not counted again",
                "After the first merge no `##i` is left. It has gone into `wi`.",
                like=["wi", "##id", "lo", "##st"],
                when=lambda yours: yours[:2] == ["wi", "##id"],
            ),
            Mistake(
                "not the highest score",
                "Your first wrong merge is not the first of the pairs with the highest score. "
                "Count each symbol over all four words, by their counts, and score every pair "
                "afresh after each merge.",
                like=["wi", "wid", "lo", "low"],
                when=lambda yours: (
                    yours[0] == "wi" and len(yours) == 4 and sorted(yours) != sorted(learned(LOW))
                ),
            ),
        ],
    ),
    Code(
        id="05-encode",
        title="Longest match in code",
        variable="encode_word",
        points=3,
        parameters=["word", "vocab"],
        reference=wordpiece.encode,
        cases=encode_cases,
        off_limits=[wordpiece.encode_steps],
        hints=[
            "Keep an index, `start`, of the first letter that has no token yet.",
            "For each `start`, try `end` from the end of the word downwards. Put `##` before the "
            "slice unless `start` is 0.",
            "At the first hit, keep the piece and set `start` to `end`. If no `end` gives a hit, "
            "return a list that holds only the unknown token.",
        ],
        mistakes=[
            Mistake(
                "long pieces never tried",
                "A piece can be any length. Start from all that is left of the word.",
                like=lambda word, vocab: wordpiece.encode(word, {p for p in vocab if len(p) < 12}),
                when=lambda yours, word, vocab: max(map(len, wordpiece.encode(word, vocab))) > 12,
            ),
            Mistake(
                "the unknown token not in a list",
                "An unknown word is still a list of tokens, with one token in it.",
                like=lambda *case: (
                    wordpiece.encode(*case) if greedy_count(*case) is not None else "[UNK]"
                ),
                when=lambda yours, word, vocab: yours == "[UNK]",
            ),
            Mistake(
                NO_PREFIX,
                "After the first piece, look for pieces with `##` in front, and return them so.",
                like=lambda word, vocab: wordpiece.encode(word, vocab, prefix=""),
            ),
            Mistake(
                PARTLY_UNKNOWN,
                "At a gap, drop the pieces found so far. The whole word is one `[UNK]`.",
                like=lambda *case: (
                    hits(*case) + [p for p in wordpiece.encode(*case) if p == "[UNK]"]
                ),
                when=lambda yours, *case: (
                    "[UNK]" in yours and len(yours) > 1 and greedy_count(*case) is None
                ),
            ),
            Mistake(
                SHORTEST,
                "You keep the first piece that fits, counting upwards. Try the longest first.",
                like=first_match,
            ),
            Mistake(
                "the prefix counted as letters",
                "`##` is not in the word. After `##b`, move on by one letter and not by three.",
                like=stepping_over_the_prefix,
            ),
            Mistake(
                "gives up at the first miss",
                "A long piece may fit although a shorter beginning of it is no piece. Try every length.",
                like=growing,
            ),
            Mistake(
                "the word lowercased",
                "Look the word up as it is. `A` and `a` are different pieces.",
                like=lambda word, vocab: wordpiece.encode(word.lower(), vocab),
            ),
            Mistake(
                "went back after a gap",
                "The scan never goes back to try a shorter piece, even if that would spell the word.",
                like=wrong_cuts.goes_back,
            ),
        ],
        rules=[
            Rule(
                "an empty word",
                "An empty word has no tokens at all, not even `[UNK]`.",
                on=lambda word, vocab: not word,
            ),
            Rule(
                "the prefix in the wrong places",
                "The first piece has no `##`, and every later one has it, both when you look it up "
                "and when you return it.",
                broken=lambda yours, right, word, vocab: (
                    "".join(bare(yours)) == word and misplaces_the_prefix(yours, vocab)
                ),
            ),
            Rule(
                "a gap not made unknown",
                'At some place in this word no piece matches. Then the result is `["[UNK]"]` '
                "alone: nothing is skipped, kept or tried again.",
                broken=lambda yours, right, *_: right == ["[UNK]"],
            ),
            Rule(
                "unknown although it can be spelled",
                "Longest match does spell this word. Check that each place tries every length from "
                "all that is left down to one letter, with `##` except at the start. Check too "
                "that you move on by the letters that matched, and give up only when no length "
                "fits.",
                broken=lambda yours, *_: yours == ["[UNK]"],
            ),
            Rule(
                "not the longest match",
                "Your pieces spell the word, but at each place, from the left, the longest piece "
                "that fits must be taken.",
                broken=lambda yours, right, word, vocab: "".join(bare(yours)) == word,
            ),
        ],
    ),
    Code(
        id="05-score-pairs",
        title="Scores in code",
        variable="score_pairs",
        points=2,
        parameters=["words"],
        reference=scored,
        cases=corpus_cases,
        tidy=as_fractions,
        off_limits=[wordpiece.steps, wordpiece.count_symbols],
        hints=[
            "You need two tables of counts: one for symbols and one for pairs.",
            "Fill both in one pass over the words, adding the word's count each time.",
            "Count the symbols in a loop of their own, not in the loop over pairs, where the ones in "
            "the middle turn up twice. Divide only when all the counting is done.",
        ],
        mistakes=[
            Mistake(
                UNWEIGHTED,
                "Each occurrence adds 1 to your counts. It should add the word's count.",
                like=lambda words: scored(dict.fromkeys(words, 1)),
            ),
            Mistake(
                "symbols not weighted by frequency",
                "Your pairs are weighted by the word's count, but your symbols are not.",
                like=unweighted_symbols,
            ),
            Mistake(
                "symbols counted through their pairs",
                "A symbol in the middle of a word is in two pairs, and a lone one is in none. Count "
                "the symbols in a loop of their own.",
                like=through_pairs,
            ),
            Mistake(ADDED, "Multiply the counts of the two halves.", like=added),
            Mistake(ONCE_PER_WORD, "A symbol that is twice in a word counts twice.", once_per_word),
            Mistake(
                "brackets left out",
                "`n / a * b` divides by `a` and then multiplies by `b`. Write `n / (a * b)`.",
                like=lambda words: scored(words, combine=Fraction),
            ),
        ],
        rules=[
            Rule(
                "a word of one symbol",
                "Here a word has one symbol and no pair. That symbol still counts. Check that such "
                "a word is not skipped, and that you divide only when all the words are counted.",
                on=lambda words: any(len(word) == 1 for word in words),
            ),
            Rule(
                "a symbol in several words",
                "Here a symbol is in more than one word. Its count, and each pair's, is a total "
                "over the whole corpus. Check that a later word adds to both totals, and that you "
                "divide only at the end.",
                on=lambda words: sum(len(set(word)) for word in words) > len(set().union(*words)),
            ),
            Rule(
                "a symbol twice in a word",
                "Here a word holds a symbol more than once. Each occurrence adds the word's count, "
                "for symbols and for pairs.",
                on=lambda words: any(len(set(word)) < len(word) for word in words),
            ),
        ],
    ),
    Code(
        id="05-fewest",
        title="Do better than greedy",
        variable="fewest_tokens",
        points=3,
        parameters=["word", "vocab"],
        reference=fewest,
        cases=fewest_cases,
        off_limits=[lattice.best_edges],
        if_endless=TOO_MANY_CUTS,
        hints=[
            "Solve it for the first letter, then the first two, and so on, and keep the answers. "
            "No letters take 0 pieces.",
            "A spelling of the first `end` letters is a spelling of the first `start` letters, and "
            "then one more piece.",
            "For each `end`, try every `start` that has an answer. If the slice between them is a "
            "piece (with `##` unless `start` is 0), it offers that answer plus 1. Keep the least.",
        ],
        mistakes=[
            Mistake(
                "still greedy",
                "That is what longest match gives. A shorter piece now can pay off later.",
                like=greedy_count,
            ),
            Mistake(
                NO_PREFIX,
                "A piece that does not start the word must be in the vocabulary with `##`.",
                like=lambda word, vocab: fewest(
                    word, {mark + p for p in vocab if "#" not in p for mark in ("", "##")}
                ),
            ),
            Mistake(
                "infinity for no way",
                "Infinity is handy while you work, but return `None` if there is no spelling.",
                like=lambda word, vocab: fewest(word, vocab) or float("inf"),
            ),
            Mistake(
                "the first spelling kept",
                "The longest last piece need not give the fewest. Try every `start`, and keep the"
                " least.",
                like=first_offer,
            ),
            Mistake(
                "the last spelling kept",
                "A later offer replaces an earlier one even when it is worse. Keep the least.",
                like=lambda word, vocab: first_offer(word, vocab, which=-1),
            ),
        ],
        rules=[
            Rule(
                "pieces that fit only without the rule about ##",
                "Here a piece would help if `##` were ignored. The first piece must be in the "
                "vocabulary without it, and every later one with it.",
                on=differ(fewest, without_prefixes),
            ),
            Rule(
                "a word that cannot be spelled",
                "No way spells this word, so the answer is `None`. Check that a piece counts only "
                "if it is in the vocabulary, with `##` except at the start, and follows a "
                "beginning that can be spelled. If a number stands for no way in your table, turn "
                "it into `None` at the end.",
                broken=lambda yours, right, *_: right is None,
            ),
            Rule(
                "a word on which longest match is not the best",
                "Here longest match takes more pieces than are needed, or meets a gap. Check that "
                "every piece that fits is tried, that a dead end spoils no other way, and that the "
                "least count is kept.",
                on=differ(fewest, greedy_count),
            ),
        ],
    ),
]
