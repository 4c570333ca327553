"""Checks for the exercises of lesson 01."""

import math
import random
import re
from collections import Counter

from minbpe import granularity
from minbpe_course.checking import Code, Mistake, Pencil, Rule, differ

PRICE = "Zoë paid €5."
ENTRIES = ["[UNK]", ".", "cat", "dog", "saw", "the"]
SENTENCE = "The dog saw the small cat."

CASE_IGNORED = "capitals ignored"
SPACES_LOST = "spaces left out"
ONE_BYTE_EACH = "characters taken for bytes"


def looked_up(text):
    return [ENTRIES.index(word) if word in ENTRIES else 0 for word in granularity.words(text)]


def word_lists(seed, how_many):
    rng = random.Random(seed)
    for _ in range(how_many):
        yield rng.choices(["to", "be", "or", "not", "To", "é"], k=rng.randint(1, 9))


def share_cases():
    yield from [([], []), (["a"], []), ([], ["a"]), (["a"], ["a"]), (["a"], ["A"]), (["ab"], ["a"])]
    yield from [(["a"], ["a", "b"]), (["a"], ["b", "a"]), (["a", "b"], ["a"]), (["a", "b"], ["b"])]
    yield from zip(word_lists(1, 30), word_lists(2, 30))
    yield ["a", "b"], ["a", "c", "c", "c"]


def share(seen, unseen):
    return sum(n for word, n in Counter(unseen).items() if word not in seen) / max(1, len(unseen))


def lowered(words):
    return [word.lower() for word in words]


def vocabulary_cases():
    yield from [([], 1), ([], 3), (["a"], 1), (["a"], 2), (["b", "a"], 2), (["a", "b", "b"], 2)]
    for i, pieces in enumerate(word_lists(3, 40)):
        yield pieces, 2 + i % 6
    yield ["to", "be", "or", "be"], 3


def ranked(pieces, size, key=lambda count, piece: -count, first=("[UNK]",)):
    order = sorted(dict.fromkeys(pieces), key=lambda piece: key(pieces.count(piece), piece))
    return dict(zip([*first, *order], range(size)))


def spelling_cases():
    texts = ["", "a", "b", "é", "茶", " ", "a b", "a  a", " a", "a ", "ab", "a.", "A", "🍵 a"]
    yield from ((text, ["a"]) for text in texts)
    yield from [("ab", []), ("a b", []), (" a b", []), ("é", ["é"]), ("b a", ["b", "a"])]
    yield from ((" ".join(words), ["to", "or", "be"]) for words in word_lists(4, 20))
    yield "the é cat", ["cat", "the"]


def spelled(text, known, first=256, spell=str.encode):
    whole = {word: [i] for i, word in enumerate(known, first)}
    return [i for part in re.split("( )", text) for i in whole.get(part) or spell(part)]


def counts_by_id(vocabulary, pieces):
    return {i: pieces.count(piece) for piece, i in vocabulary.items()}


EXERCISES = [
    Pencil(
        id="01-lengths",
        title="One text, three lengths",
        variable="lengths",
        points=1,
        expected={
            "characters": len(PRICE),
            "bytes": len(PRICE.encode()),
            "words": len(granularity.words(PRICE)),
        },
        hints=[
            "Write the text with one character to a box. Spaces and the full stop get boxes too.",
            "For bytes, start from the characters. How many extra do `ë` and `€` bring?",
            "For words, `€5.` is not one token: `€` and `.` are signs, and `5` is a run of digits.",
        ],
        mistakes=[
            Mistake(
                SPACES_LOST,
                "A space is a character, and a byte. Only the word tokenizer drops it.",
                like={"bytes": 13, "characters": 10},
                when=lambda yours: yours["characters"] == 10,
            ),
            Mistake(
                ONE_BYTE_EACH,
                "Two of these characters take more than one byte, so there are more bytes.",
                like={"bytes": 12},
                when=lambda yours: yours["bytes"] == yours["characters"] == 12,
            ),
            Mistake(
                "a character counted as well as its bytes",
                "The two bytes of `ë` take its place, so it adds only one. Likewise `€` adds two.",
                like={"bytes": 17},
            ),
            Mistake(
                "signs not counted as tokens",
                "`€` and the full stop are each a token of their own.",
                like={"words": 3},
                when=lambda yours: yours["words"] in (3, 4),
            ),
            Mistake(
                "too few bytes",
                "Your count of bytes is a little short. `ë` takes two and `€` takes three, and "
                "every other character takes one, even a space.",
                like={"bytes": 14},
                when=lambda yours: yours["bytes"] in (13, 14),
            ),
            Mistake(
                "spaces counted as words",
                "The word tokenizer drops the spaces.",
                like={"words": 7},
            ),
        ],
    ),
    Pencil(
        id="01-ids",
        title="Look up the ids",
        variable="sentence_ids",
        points=1,
        expected=looked_up(SENTENCE),
        entry="token",
        hints=[
            "Cut the sentence first. Then write 0, 1, 2 and so on under the vocabulary's entries.",
            "There are seven tokens, and each gets one id, whether it is known or not.",
            "Two of the pieces are not in the vocabulary. Look closely at the first one.",
        ],
        mistakes=[
            Mistake(
                CASE_IGNORED,
                "To a tokenizer, `The` and `the` are different pieces. Only one has an entry.",
                like=looked_up(SENTENCE.lower()),
            ),
            Mistake(
                "ids numbered from 1",
                "An id is an index, so the first entry, `[UNK]`, has id 0.",
                like=[1, 4, 5, 6, 1, 3, 2],
                when=lambda yours: yours[1:] == [i + 1 for i in looked_up(SENTENCE)[1:]],
            ),
            Mistake(
                "unknown words dropped",
                "An unknown piece keeps its place in the sequence, with the id of `[UNK]`.",
                like=[3, 4, 5, 2, 1],
                when=lambda yours: yours in ([3, 4, 5, 2, 1], [5, 3, 4, 5, 2, 1]),
            ),
            Mistake(
                "the whole sequence made unknown",
                "Each piece is looked up alone. An unknown one does not affect its neighbours.",
                like=[0],
                when=lambda yours: set(yours) == {0},
            ),
            Mistake(
                "the full stop forgotten",
                "The full stop is a token too, and it has an entry.",
                like=looked_up(SENTENCE[:-1]),
            ),
            Mistake(
                "signs not cut off",
                "`cat.` is two tokens, and each of them has an entry.",
                like=[*looked_up(SENTENCE)[:-2], 0],
            ),
        ],
    ),
    Pencil(
        id="01-bills",
        title="Two bills",
        variable="bills",
        points=2,
        expected={"numbers gained": 600_000, "comparisons saved": 200_000},
        hints=[
            "Work out both bills for each vocabulary, and subtract at the end.",
            "The table has a row for each entry of the vocabulary. The document plays no part in it.",
            "The small vocabulary has 2,000 × 100 numbers, and makes 600 × 600 comparisons.",
        ],
        mistakes=[
            Mistake(
                "rows counted instead of numbers",
                "The table does gain 6,000 rows, but each row holds 100 numbers.",
                like={"numbers gained": 6000},
            ),
            Mistake(
                "a row for each token of the text",
                "The table has a row for each entry of the vocabulary, however long the text is.",
                like={"numbers gained": -20000},
                when=lambda yours: abs(yours["numbers gained"]) == 200 * 100,
            ),
            Mistake(
                "tokens counted instead of comparisons",
                "200 tokens are saved, but the comparisons are the length times itself.",
                like={"comparisons saved": 200},
            ),
            Mistake(
                "the difference squared",
                "Square each length first, and subtract afterwards.",
                like={"comparisons saved": 40000},
                when=lambda yours: yours["comparisons saved"] == 200**2,
            ),
            Mistake(
                "totals given instead of changes",
                "That is a bill for the large vocabulary. Give how it differs from the small one's.",
                like={"numbers gained": 800000, "comparisons saved": 160000},
                when=lambda yours: bool({800_000, 160_000} & set(yours.values())),
            ),
            Mistake(
                "subtracted the wrong way round",
                "A gain and a saving are both positive. Take the smaller bill from the larger.",
                like={"comparisons saved": -200000},
                when=lambda yours: bool({-600_000, -200_000} & set(yours.values())),
            ),
        ],
    ),
    Code(
        id="01-unknown-share",
        title="How much is unknown?",
        variable="unknown_share",
        points=2,
        parameters=["corpus_words", "held_out_words"],
        reference=share,
        cases=share_cases,
        same=math.isclose,
        hints=[
            "Go through the held-out words, and ask of each whether the corpus has it.",
            "`word not in corpus_words` is the test. Keep a count of how often it is true.",
            "Divide that count by the number of held-out words, but deal with an empty list first.",
        ],
        mistakes=[
            Mistake(
                "an empty corpus taken to know everything",
                "An empty corpus lacks every word. Return 0 only when there are no held-out words.",
                like=lambda seen, unseen: share(seen, unseen) if seen else 0,
            ),
            Mistake(
                "parts of words matched",
                "`in` on a joined string also finds `a` inside `ab`. Look in the list of words itself.",
                like=lambda seen, unseen: share([w for w in unseen if w in " ".join(seen)], unseen),
            ),
            Mistake(
                "each different word counted once",
                "Your result counts an unknown word once, however often it occurs. It costs a "
                "token every time. Check for a set, or for the keys of a dict, which forget "
                "repeats.",
                like=lambda seen, unseen: share(seen, set(unseen)),
                when=lambda yours, seen, unseen: (
                    yours
                    in [len(set(unseen) - set(seen)) / len(of) for of in (unseen, set(unseen))]
                ),
            ),
            Mistake(
                "known words counted",
                "This is the share that the corpus does have. Count the others.",
                like=lambda seen, unseen: 1 - share(seen, unseen) if unseen else 0,
            ),
            Mistake(
                "a count instead of a share",
                "That is how many words are unknown. Divide it by the number of held-out words.",
                like=lambda seen, unseen: round(share(seen, unseen) * len(unseen)),
            ),
            Mistake(
                "a percentage instead of a share",
                "Return a number from 0 to 1, so 0.75 and not 75.",
                like=lambda seen, unseen: 100 * share(seen, unseen),
            ),
            Mistake(
                "the two lists swapped",
                "Look for the held-out words in the corpus, and not the other way round.",
                like=lambda seen, unseen: share(unseen, seen),
            ),
            Mistake(
                CASE_IGNORED,
                "Compare the words as they are: `A` and `a` are different pieces.",
                like=lambda seen, unseen: share(lowered(seen), lowered(unseen)),
            ),
        ],
        rules=[
            Rule(
                "capitals",
                "Here two words differ only in a capital. Capitals matter, so they are different words.",
                on=differ(share, lambda seen, unseen: share(lowered(seen), lowered(unseen))),
            ),
            Rule(
                "a word that occurs again",
                "Here a held-out word occurs more than once. It counts each time, above the line "
                "and below it.",
                on=lambda seen, unseen: len(set(unseen)) < len(unseen),
            ),
        ],
    ),
    Code(
        id="01-top-vocabulary",
        title="A vocabulary with a limit",
        variable="top_vocabulary",
        points=2,
        parameters=["pieces", "size"],
        reference=ranked,
        cases=vocabulary_cases,
        hints=[
            "First make a list of the entries in order. Number them last.",
            "`Counter(pieces)` counts them. Its `most_common(n)` gives the top `n` as (piece, count), "
            "and keeps equals in order of first appearance.",
            "`[UNK]` takes one place, which leaves `size - 1`. `enumerate` gives each entry its id.",
        ],
        mistakes=[
            Mistake(
                "the unknown token not counted in the size",
                "You have one entry too many. `[UNK]` needs a row as well, so it counts.",
                like=lambda pieces, size: ranked(pieces, size + 1),
            ),
            Mistake(
                "the unknown token missing",
                'Your dict has no key `"[UNK]"`, spelled just so. It has id 0, and stands in for '
                "every piece that was left out.",
                like=lambda pieces, size: ranked(pieces, size, first=()),
                when=lambda yours, pieces, size: (
                    isinstance(yours, dict) and not {"[UNK]", 0} & yours.keys()
                ),
            ),
            Mistake(
                "frequency ignored",
                "Your pieces are in order of appearance. The most frequent must come first.",
                like=lambda pieces, size: ranked(pieces, size, lambda count, piece: 0),
            ),
            Mistake(
                "the rarest pieces kept",
                "Sorting puts the smallest count first. You want the largest.",
                like=lambda pieces, size: ranked(pieces, size, lambda count, piece: count),
            ),
            Mistake(
                "two pieces with id 0",
                "Id 0 is taken by `[UNK]`, so number the pieces from 1.",
                like=lambda *case: {piece: max(0, i - 1) for piece, i in ranked(*case).items()},
                when=lambda yours, pieces, size: list(yours.values()).count(0) == 2,
            ),
            Mistake(
                "counts kept with the pieces",
                "`most_common` gives (piece, count). Only the piece goes into the vocabulary.",
                like=lambda pieces, size: ranked(Counter(pieces).most_common(), size),
                when=lambda yours, pieces, size: any(isinstance(key, tuple) for key in {**yours}),
            ),
            Mistake(
                "equals put in reverse order",
                "Turning a sorted list round turns its equals round too. Sort with `reverse=True`.",
                like=lambda pieces, size: ranked(
                    pieces, size, lambda n, piece: (-n, -pieces.index(piece))
                ),
            ),
        ],
        rules=[
            Rule(
                "ids that are not 0, 1, 2 and so on",
                "Your dict's values do not run from 0 for `[UNK]` upwards, one at a time. Each key "
                "is a piece, and its value is its place in the vocabulary. Check that you don't "
                "store its count, or its place in `pieces`.",
                broken=lambda yours, *_: (
                    sorted(yours.values()) != list(range(len(yours))) or yours["[UNK]"] != 0
                ),
            ),
            Rule(
                "too many entries",
                "There are at most `size` entries, and `[UNK]` is one of them.",
                broken=lambda yours, right, pieces, size: len(yours.keys()) > size,
            ),
            Rule(
                "equals in another order",
                "Your frequencies are in order, but of two equally frequent pieces, the one that "
                "appears first in the list comes first. Check for a set, a sort by the piece, or a "
                "swap or `>=` that lets a later piece overtake its equal.",
                broken=lambda yours, right, pieces, size: (
                    counts_by_id(yours, pieces) == counts_by_id(right, pieces)
                ),
            ),
            Rule(
                "not in order of frequency",
                "One of your pieces has the id that belongs to a more frequent one. Check that "
                "every piece is counted in full, that the highest count comes first, and that the "
                "list is cut to size only after that.",
                broken=lambda yours, right, pieces, size: (
                    len(yours) == len(right) and yours.keys() <= {"[UNK]", *pieces}
                ),
            ),
        ],
    ),
    Code(
        id="01-words-or-bytes",
        title="Words that lose nothing",
        variable="words_or_bytes",
        points=3,
        parameters=["text", "known"],
        reference=spelled,
        cases=spelling_cases,
        hints=[
            "Cut the text into words, and build one list of ids as you go through them.",
            '`text.split(" ")` loses nothing: where two spaces meet, it gives an empty word. Plain '
            "`text.split()` forgets how many spaces there were.",
            'Put a 32 before every word but the first. `list(word.encode("utf-8"))` gives a word\'s '
            "bytes, and `known.index(word)` its place in the list.",
        ],
        mistakes=[
            Mistake(
                ONE_BYTE_EACH,
                "`ord` gives a character's Unicode number, which may be far above 255. Use `encode`.",
                like=lambda text, known: spelled(text, known, spell=lambda word: map(ord, word)),
            ),
            Mistake(
                "word ids that clash with bytes",
                "Ids 0 to 255 are taken, so the first known word has id 256.",
                like=lambda text, known: spelled(text, known, first=0),
            ),
            Mistake(
                SPACES_LOST,
                "Without a 32 for each space, the text could not be put back together.",
                like=lambda text, known: [i for i in spelled(text, known) if i != 32],
            ),
            Mistake(
                "extra spaces squeezed out",
                '`text.split()` drops repeated spaces and those at the ends. Try `text.split(" ")`.',
                like=lambda text, known: spelled(" ".join(text.split()), known),
            ),
            Mistake(
                "a space after the last word",
                "Spaces stand between words, so the last word gets none after it.",
                like=lambda text, known: spelled(text + " ", known),
                when=lambda yours, text, known: (
                    yours in [spelled(text + " ", known), spelled(text.strip() + " ", known)]
                ),
            ),
            Mistake(
                "punctuation cut off",
                "Here only spaces end a word, so `a.` is one word, and not the same as `a`.",
                like=lambda text, known: [
                    i for part in re.split(r"(\.)", text) for i in spelled(part, known)
                ],
            ),
            Mistake(
                "capitals ignored",
                "Compare the words as they are. Otherwise the capital is lost.",
                like=lambda text, known: spelled(text.lower(), known),
            ),
        ],
        rules=[
            Rule(
                "a space at an end, or two in a row",
                "Here a space has no word on one side. It still becomes a 32 of its own, and "
                "nothing else is added for it.",
                on=lambda text, known: text and "" in text.split(" "),
            ),
            Rule(
                "the last word lost",
                "Your ids stop just before the last word. No space follows that word, but it is "
                "encoded like the others, whether it is known or not.",
                broken=lambda yours, right, text, known: (
                    yours == spelled(text[: text.rfind(" ") + 1], known)
                ),
            ),
            Rule(
                "spaces lost or added",
                "Each space in the text becomes one 32, and nothing else does. Look at what "
                "decides when you add one.",
                broken=lambda yours, right, *_: yours.count(32) != right.count(32),
            ),
            Rule(
                "a known word inside a longer one",
                "Here a known word is only part of what stands between the spaces, so all of that "
                "is spelled in bytes.",
                on=lambda text, known: any(
                    k in word and word not in known for k in known for word in text.split()
                ),
            ),
            Rule(
                "a known word without its id",
                "This text has a word that is in `known`, but none of your ids is 256 or more. "
                "Such a word becomes the one id `256 + i`, wherever it stands in the text or in "
                "that list.",
                broken=lambda yours, right, *_: max(yours) < 256 <= max(right),
            ),
        ],
    ),
]
