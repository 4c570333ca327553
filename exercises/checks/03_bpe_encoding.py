"""Checks for the exercises of lesson 03."""

import random
import re
from collections import Counter
from itertools import islice, pairwise

import minbpe
from minbpe import Tokenizer, bpe
from minbpe_course.checking import Code, Mistake, Pencil, Rule

MERGES = [("n", "a"), ("a", "n"), ("b", "a"), ("na", "na"), ("an", "d"), ("b", "an")]
WORDS = ["banana", "band", "banan"]

BY_FREQUENCY = "frequency order when encoding"
LONGEST_PREFIX = "longest prefix when encoding"
COUNTING = "The most frequent pair went first. Encoding counts nothing: take the lowest rank."
NO_MARKER = "the end marker forgotten"


def by_rank(symbols, merges):
    return bpe.encode(symbols, {pair: rank for rank, pair in enumerate(merges)})


def choosing(key):
    """An encoder that takes the candidate for which `key(pair, candidates, merges)` is least."""

    def cut(symbols, merges):
        while found := [pair for pair in pairwise(symbols) if pair in merges]:
            symbols = bpe.merge(symbols, min(found, key=lambda pair: key(pair, found, merges)))
        return tuple(symbols)

    return cut


by_frequency = choosing(lambda pair, found, merges: -found.count(pair))
by_frequency_then_rank = choosing(lambda p, found, merges: (-found.count(p), merges.index(p)))
leftmost = choosing(lambda pair, found, merges: 0)
worst_first = choosing(lambda pair, found, merges: -merges.index(pair))


def by_prefix(symbols, merges):
    if not symbols:
        return ()
    known = {"".join(pair) for pair in merges} | {symbols[0]}
    size = max(n for n in range(1, len(symbols) + 1) if "".join(symbols[:n]) in known)
    return ("".join(symbols[:size]), *by_prefix(symbols[size:], merges))


def one_merge(symbols, merges):
    first = next(bpe.encode_steps(symbols, {pair: i for i, pair in enumerate(merges)}), None)
    return first.pieces if first else symbols


def three_words(cut):
    return {word: cut(tuple(word), MERGES) for word in WORDS}


def is_spelled_right(word):
    return isinstance(word, str) and set(word) <= set("abdn") and 0 < len(word) <= 12


def excess(word):
    """How many more tokens BPE takes than longest prefix."""
    return len(by_rank(word, MERGES)) - len(by_prefix(word, MERGES))


def encoder(cut=by_rank, marker=bpe.END, split=str.split):
    return lambda text, merges: [
        piece for word in split(text) for piece in cut(bpe.spell(word, marker), merges)
    ]


def trainer(tie_break="first-seen", marker=bpe.END, count=Counter, split=str.split):
    def train(text, num_merges):
        steps = bpe.steps(count(split(text)), tie_break, marker)
        return [step.pair for step in islice(steps, num_merges)]

    return train


def never_stopping(text, num_merges):
    """Asks for the best pair even when there is none."""
    merges = trainer()(text, num_merges)
    return merges if len(merges) == num_merges else max([])


def counted_only_once(text, num_merges):
    words = Counter(map(bpe.spell, text.split()))
    return [pair for pair, _ in bpe.count_pairs(words).most_common(num_merges)]


def random_text(rng, most_words):
    words = ["".join(rng.choices("abc", k=rng.randint(1, 6))) for _ in range(most_words)]
    return " ".join(rng.choices(words, k=rng.randint(1, most_words)))


def training_cases():
    yield from [("", 3), ("a", 0), ("a", 1), ("a", 5), ("ba", 1), ("aaa", 3), ("a b b", 1)]
    yield from [
        ("a, a.", 3),
        ("go go on", 2),
        ("Aa aa aa", 4),
        ("a  aa\naa", 4),
        ("low lower newest newest widest", 12),
    ]
    rng = random.Random(3)
    yield from ((random_text(rng, 6), rng.randint(1, 8)) for _ in range(40))


def encoding_cases():
    yield from [("", []), ("a", []), ("a b", []), ("a", [("a", bpe.END)]), ("aaa", [("a", "a")])]
    yield from [("abc", [("b", "c"), ("a", "b")]), ("abc", [("a", "b"), ("b", "c")])]
    yield from [("abab", [("b", "a"), ("a", "b")]), ("abb", [("a", "b"), ("ab", "b")])]
    yield from [
        ("A é", [("a", bpe.END)]),
        ("a  a\nb", []),
        ("go on", [("g", "o"), ("go", bpe.END)]),
    ]
    yield from [("a, b", []), ("a a", [])]
    yield from ((word, MERGES) for word in WORDS)
    rng = random.Random(4)
    yield from ((random_text(rng, 3), trainer()(random_text(rng, 9), 6)) for _ in range(60))


def decoded(ids, vocab, marker=" ", between=""):
    pieces = dict(zip(vocab.values(), vocab))
    return between.join(map(pieces.get, ids)).replace(bpe.END, marker).strip()


def decoding_cases():
    yield from [([], {"a": 0}), ([0], {"a</w>": 0}), ([0, 0], {"a</w>": 0})]
    yield from [([0, 1], {"a": 0, "</w>": 1}), ([1, 0], {"a</w>": 1, "b</w>": 0})]
    yield from [([0], {"low</w>": 0}), ([1, 0], {"w</w>": 0, "W": 1})]
    rng = random.Random(5)
    for _ in range(20):
        pieces = encoder()(random_text(rng, 4), trainer()(random_text(rng, 9), 6))
        vocab = dict(zip(dict.fromkeys(pieces), rng.sample(range(len(pieces)), len(set(pieces)))))
        yield [vocab[piece] for piece in pieces], vocab


def unreachable(merges, cut=by_rank):
    made = ["".join(pair) for pair in merges]
    return [token for token in made if cut(tuple(token), merges) != (token,)]


def merge_lists():
    yield from [[], [("a", "b")], [("a", "b"), ("ab", "c")], [("a", "a"), ("a", "aa")], MERGES]
    yield from [[("b", "c"), ("a", "b"), ("ab", "c")], [("a", "b"), ("b", "c"), ("a", "bc")]]
    yield [("b", "b"), ("b", "bb"), ("a", "a"), ("a", "aa")]
    yield [("b", "c"), ("a", "b"), ("c", "d"), ("ab", "cd"), ("ab", "c")]
    yield [("b", "c"), ("a", "b"), ("ab", "c"), ("a", "bc")]  # a later merge reaches the token
    rng = random.Random(6)
    for _ in range(50):
        pieces, merges = list("abc"), []
        for _ in range(rng.randint(2, 6)):
            pair = tuple(rng.choices(pieces, k=2))
            if "".join(pair) not in pieces:
                merges.append(pair)
                pieces.append("".join(pair))
        yield merges


def splitting_mistakes(answer_with):
    """Ways to get the words wrong, before any training or encoding."""
    return [
        Mistake(
            "capitals ignored",
            "Keep the text's case: `A` and `a` are different symbols.",
            like=answer_with(split=lambda text: text.lower().split()),
        ),
        Mistake(
            "punctuation dropped",
            "A word is whatever stands between white space, signs included. Use `text.split()`.",
            like=answer_with(split=lambda text: re.findall(r"\w+", text)),
        ),
        Mistake(
            "split at single spaces",
            '`split(" ")` makes empty words and misses line breaks. Use plain `split()`.',
            like=answer_with(split=lambda text: text.split(" ")),
        ),
    ]


def encoding_mistakes(answer_from):
    """The classic wrong encoders, each turned into an answer to one exercise."""
    wrong = [
        (
            LONGEST_PREFIX,
            "That takes the longest token that fits. BPE merges pairs, by rank.",
            by_prefix,
        ),
        (BY_FREQUENCY, COUNTING, by_frequency_then_rank),
        ("stops after one merge", "Look for candidates again, until there are none.", one_merge),
    ]
    return [Mistake(name, advice, like=answer_from(cut)) for name, advice, cut in wrong]


def counts_at_first_difference(yours, right, text):
    """The true counts of your merge and of the right one, where they first differ."""
    words = Counter(map(bpe.spell, text.split()))
    for your_pair, pair in zip(map(tuple, yours), map(tuple, right)):
        if your_pair != pair:
            return [bpe.count_pairs(words)[either] for either in (your_pair, pair)]
        words = {bpe.merge(word, pair): n for word, n in words.items()}
    return []


WHITE_SPACE = Rule(
    "white space other than single spaces",
    "Here the text has a line break or two spaces in a row. Any run of white space "
    "ends a word and makes no empty one, as with plain `text.split()`.",
    on=lambda text, _: text and text.split() != text.split(" "),
)


EXERCISES = [
    Pencil(
        id="03-by-hand",
        title="Encode three words",
        variable="three_words",
        points=2,
        expected=three_words(by_rank),
        hints=[
            "Write the word's letters, and note the rank of each pair that has one.",
            "Merge the lowest rank wherever it occurs, then note the ranks again.",
            "In `banana`, `n` + `a` goes first, in both places. That leaves no `n` for `a` + `n`.",
        ],
        mistakes=[
            Mistake(
                "pairs not taken by rank",  # on these words, several other orders agree
                "Of all the pairs in the word, wherever they stand, merge the lowest rank first.",
                like=three_words(leftmost),
            ),
            *encoding_mistakes(three_words),
            Mistake(
                "stopped too soon",
                "Two of your pieces still make a pair that has a rank. Merged pieces can merge again.",
                like={"banana": ["ba", "na", "na"]},
                when=lambda yours: any(
                    p in MERGES for cut in yours.values() for p in pairwise(cut)
                ),
            ),
        ],
    ),
    Pencil(
        id="03-not-shortest",
        title="Beat BPE",
        variable="beats_bpe",
        points=1,
        expected="a word for which longest prefix needs fewer tokens",
        same=lambda _, word: is_spelled_right(word) and excess(word) > 0,
        reveal=False,
        hints=[
            "Look for a long token that BPE misses because an earlier merge takes one of its letters.",
            "`n` + `a` has the best rank, so an `a` after an `n` always takes that `n` away.",
            "Start your word with `ban`, and go on so that BPE can't make `ban`. You will need five "
            "letters or so.",
        ],
        mistakes=[
            Mistake(
                "not a word over these letters",
                "Give one string of 1 to 12 letters, using only `a`, `b`, `d` and `n`.",
                like="lower",
                when=lambda word: not is_spelled_right(word),
            ),
            Mistake(
                "both cut it the same way",
                "BPE and longest prefix give the very same tokens for this word.",
                like="nana",
                when=lambda word: by_rank(word, MERGES) == by_prefix(word, MERGES),
            ),
            Mistake(
                "different, but no shorter",
                "The two cut this word differently, but longest prefix does not take fewer tokens.",
                like="band",
                when=lambda word: excess(word) <= 0,
            ),
        ],
    ),
    Code(
        id="03-decode",
        title="Decode",
        variable="decode",
        points=1,
        parameters=["ids", "vocab"],
        reference=decoded,
        cases=decoding_cases,
        off_limits=[Tokenizer.decode],
        hints=[
            "`vocab` goes from pieces to ids, and you need to go the other way.",
            "Join the pieces with nothing between them. The markers say where the spaces go.",
            "Replace each marker with a space, then strip the one at the end.",
        ],
        mistakes=[
            Mistake(
                "the end marker left in",
                "`</w>` is not part of the text. It stands for the space after a word.",
                like=lambda ids, vocab: decoded(ids, vocab, marker=bpe.END),
                when=lambda yours, ids, vocab: bpe.END in yours,
            ),
            Mistake(
                "a space after the last word",
                "The last marker ends the text, so strip the space that it leaves.",
                like=lambda ids, vocab: decoded(ids, vocab) + " ",
                when=lambda yours, ids, vocab: yours == decoded(ids, vocab) + " ",
            ),
            Mistake(
                "words run together",
                "The marker should become a space. You removed it.",
                like=lambda ids, vocab: decoded(ids, vocab, marker=""),
            ),
            Mistake(
                "spaces between pieces",
                "Pieces of one word join with nothing between them. Only a marker makes a space.",
                like=lambda ids, vocab: decoded(ids, vocab, between=" "),
                when=lambda yours, ids, vocab: (
                    yours.split() == decoded(ids, vocab, between=" ").split()
                ),
            ),
            Mistake(
                "an id taken for a place in the dict",
                "A piece's id is its value in `vocab`, which need not be its position there.",
                like=lambda ids, vocab: " ".join(
                    "".join(list(vocab)[i] for i in ids).replace(bpe.END, " ").split()
                ),
            ),
            Mistake(
                "the marker stripped letter by letter",
                "`strip('</w>')` removes any of those four characters, so it eats a word's `w` too.",
                like=lambda ids, vocab: decoded(ids, vocab).rstrip("w"),
                when=lambda yours, ids, vocab: (
                    yours in [cut(decoded(ids, vocab), "w") for cut in (str.strip, str.rstrip)]
                ),
            ),
            Mistake(
                "the vocabulary turned round",
                "`vocab` goes from pieces to ids. Build the dict that goes from ids to pieces.",
                like=lambda ids, vocab: "".join(vocab[i] for i in ids),
            ),
        ],
        rules=[
            Rule(
                "a marker that is a piece of its own",
                "Here `</w>` is a whole piece. It ends a word just as it does at the end of a piece.",
                on=lambda ids, vocab: vocab.get(bpe.END) in ids,
            ),
            Rule(
                "spaces in the wrong places",
                "Your letters are right. Each marker becomes one space, apart from the last, and "
                "nothing else does.",
                broken=lambda yours, right, *_: yours.replace(" ", "") == right.replace(" ", ""),
            ),
            Rule(
                "ids that are not in the dict's order",
                "Here a piece's id is not its position in `vocab`. Look each id up by value, in "
                "the order of `ids`.",
                on=lambda ids, vocab: list(vocab.values()) != list(range(len(vocab))),
            ),
        ],
    ),
    Code(
        id="03-train",
        title="BPE in 40 lines: training",
        variable="train_bpe",
        points=3,
        parameters=["text", "num_merges"],
        reference=trainer(),
        cases=training_cases,
        off_limits=[bpe.steps, bpe.count_pairs, bpe.merge, minbpe.train],
        hints=[
            "`Counter(text.split())` gives the word counts, in the order in which words first appear.",
            "Keep a dict from spelled words to counts. Each round, count its pairs, pick one, and "
            "build a new dict with the pair merged.",
            "`max(counts, key=counts.get)` gives the first of equals, which is the first-seen rule. "
            "Leave the loop when `counts` is empty.",
        ],
        mistakes=[
            Mistake(
                "fails when the pairs run out",
                "A short text runs out of pairs. Stop there, and return the merges that you have.",
                like=never_stopping,
            ),
            Mistake(
                "counts not weighted by frequency",
                "A word that occurs three times adds 3 to each of its pairs.",
                like=trainer(count=lambda words: dict.fromkeys(words, 1)),
            ),
            Mistake(NO_MARKER, "End each word with `</w>` as one symbol.", like=trainer(marker="")),
            Mistake(
                "the end marker cut into characters",
                "`word + '</w>'` is a string, so the marker became four symbols. Use a tuple.",
                like=lambda text, n: trainer(marker="")(
                    " ".join(word + bpe.END for word in text.split()), n
                ),
            ),
            Mistake(
                "another tie rule",
                "Your ties go to the pair that sorts first. Here the pair seen first wins.",
                like=trainer("alphabetical"),
            ),
            Mistake(
                "ties given to the pair that sorts last",
                "`max` over (count, pair) compares the pairs too. Compare the counts alone.",
                like=trainer("greatest"),
            ),
            Mistake(
                "pairs not counted again",
                "These are the top pairs of the first count. Merge, then count afresh.",
                like=counted_only_once,
            ),
            Mistake(
                "the corpus never changes",
                "The same pair wins again and again. Keep the merged words for the next round.",
                like=lambda text, n: trainer()(text, 1) * n,
            ),
            *splitting_mistakes(trainer),
        ],
        rules=[
            WHITE_SPACE,
            Rule(
                "stopped too soon",
                "Your list has no wrong merge, but it ends early. Go on until there are "
                "`num_merges`, or no pair at all. Check what ends your loop, and that a pair can "
                "win even if it occurs once or ends in `</w>`.",
                broken=lambda yours, right, *_: yours == right[: len(yours)],
            ),
            Rule(
                "too many merges",
                "Stop after `num_merges`, or when no pair is left. A pair whose count is 0 is not "
                "there.",
                broken=lambda yours, right, *_: yours[: len(right)] == right,
            ),
            Rule(
                "a tie broken another way",
                "Your first wrong merge ties with the right one, which is seen first in the text "
                "and so wins. Check for a set, a sort or a `>=`, and that you choose only when all "
                "the counting is done. If none of those is the cause, print your counts for the "
                "two pairs.",
                broken=lambda yours, right, text, _: (
                    len(set(counts_at_first_difference(yours, right, text))) == 1
                ),
            ),
            Rule(
                "a pair that is not there",
                "Your first wrong merge is of a pair that no word holds by then. Check that each "
                "word is spelled alone and as it is, with `</w>` as one symbol, and that each "
                "round counts the merged words from zero.",
                broken=lambda yours, right, text, _: (
                    counts_at_first_difference(yours, right, text)[0] == 0
                ),
            ),
            Rule(
                "not the most frequent pair",
                "Your first wrong merge has a lower count than the right one. A pair counts at "
                "every position, for each time that its word occurs. Print your counts for that "
                "round: if they are right, check how you choose among them.",
                broken=lambda yours, right, text, _: counts_at_first_difference(yours, right, text),
            ),
        ],
    ),
    Code(
        id="03-encode",
        title="BPE in 40 lines: encoding",
        variable="encode",
        points=3,
        parameters=["text", "merges"],
        reference=encoder(),
        cases=encoding_cases,
        off_limits=[bpe.encode, bpe.encode_steps, Tokenizer.tokenize],
        hints=[
            "Encode one word at a time, and add its pieces to one list.",
            "A dict from each pair to its place in `merges` gives you the ranks.",
            "For each word: list the pairs that have a rank, `join` the one with the least, and "
            "repeat until that list is empty.",
        ],
        mistakes=[
            *encoding_mistakes(encoder),
            *splitting_mistakes(encoder),
            Mistake(
                "leftmost pair first",
                "Position does not decide. Of all the pairs, take the lowest rank.",
                like=encoder(leftmost),
            ),
            Mistake(BY_FREQUENCY, COUNTING, like=encoder(by_frequency)),
            Mistake(
                "the end marker cut into characters",
                "`word + '</w>'` is a string, so the marker became four symbols. Use a tuple.",
                like=encoder(marker="", split=lambda text: [w + bpe.END for w in text.split()]),
            ),
            Mistake(
                "the text not split into words",
                "Split the text first. Each word gets its own marker, and spaces are no pieces.",
                like=encoder(split=lambda text: [text]),
            ),
            Mistake(
                "highest rank first",
                "Rank 0 is the best, so take the minimum.",
                like=encoder(worst_first),
            ),
            Mistake(
                NO_MARKER, "Spell each word with `</w>`, as in training.", like=encoder(marker="")
            ),
            Mistake(
                "the first merge never used",
                "Your first merge is never used. Mind that its rank, 0, counts as false in an `if`.",
                like=lambda text, merges: encoder()(text, merges[1:]),
            ),
            Mistake(
                "each different word counted once",
                "A repeated word needs its pieces each time. Go through the words, not their counts.",
                like=lambda text, merges: encoder()(" ".join(Counter(text.split())), merges),
            ),
        ],
        rules=[
            WHITE_SPACE,
            Rule(
                "the words spelled another way",
                "Joined up, your pieces are not the words with one `</w>` after each. Spell every "
                "word as it is, with the marker as a symbol of its own, and keep all its pieces.",
                broken=lambda yours, right, *_: "".join(yours) != "".join(right),
            ),
            Rule(
                "a piece that no merge makes",
                "One of your pieces is neither a character, nor `</w>` alone, nor made by a merge. "
                "Check that the marker starts as one symbol of its own, and that only pairs in "
                "`merges` are joined.",
                broken=lambda yours, right, text, merges: (
                    set(yours) - {*text, bpe.END, *map("".join, merges)}
                ),
            ),
            Rule(
                "a merge left undone",
                "Two of your pieces still make a pair that has a rank. Check that `</w>` is on the "
                "word before you merge, that every pair is looked at, and that you go on until "
                "none has a rank.",
                broken=lambda yours, right, text, merges: set(pairwise(yours)) & set(merges),
            ),
            Rule(
                "merges that compete",
                "Here two merges want the same symbol. The one with the lowest rank goes first, "
                "wherever it stands.",
                on=lambda *case: (
                    len({tuple(encoder(cut)(*case)) for cut in (by_rank, leftmost, worst_first)})
                    > 1
                ),
            ),
        ],
    ),
    Code(
        id="03-unreachable",
        title="Tokens that can't be reached",
        variable="unreachable",
        points=2,
        parameters=["merges"],
        reference=unreachable,
        cases=lambda: [(merges,) for merges in merge_lists()],
        hints=[
            "Each merge makes one token. What happens if you encode that token's own text?",
            "`bpe.encode(token, ranks)` spells a string into characters and merges them.",
            "A token is unreachable when its text encodes to more than one piece.",
        ],
        mistakes=[
            Mistake(
                "the reachable tokens listed",
                "These are the tokens that do come out whole. Return the others.",
                like=lambda merges: [
                    t for t in map("".join, merges) if t not in unreachable(merges)
                ],
            ),
            Mistake(
                "every token listed",
                "No token passes your test, so print what you compare for one token. Check that "
                "you add no end marker here, that the ranks are a dict whose keys are pairs, and "
                "that you do not compare a tuple with a list.",
                like=lambda merges: list(map("".join, merges)),
            ),
            Mistake(
                "no token ever listed",
                "A token is unreachable if its own text, from single characters on, encodes to "
                "several pieces. Starting from its two halves, or asking whether those exist, "
                "never finds one. Give `bpe.encode` the joined text and all the ranks.",
                like=lambda merges: [],
            ),
            Mistake(
                "pairs given instead of tokens",
                "List the token that each merge makes, such as `'abc'` and not `('ab', 'c')`.",
                like=lambda merges: [p for p in merges if "".join(p) in unreachable(merges)],
            ),
        ],
        rules=[
            Rule(
                "two merges that make one token",
                "Here a later merge makes the same token, and reaches it. Encode with the ranks of "
                "all the merges.",
                on=lambda merges: len(set(map("".join, merges))) < len(merges),
            ),
            Rule(
                "not in the order of the merges",
                "These are the right tokens. List them in the order of the merges, which a set or "
                "a sort loses.",
                broken=lambda yours, right, _: sorted(yours) == sorted(right),
            ),
            Rule(
                "a reachable token listed",
                "A token that you list does encode to itself. Check that you encode its own text, "
                "with no end marker and with all the ranks, and what you compare the result with.",
                broken=lambda yours, right, merges: (
                    set(yours) & set(map("".join, merges)) - set(right)
                ),
            ),
        ],
    ),
]
