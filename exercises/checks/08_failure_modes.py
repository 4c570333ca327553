"""Checks for the exercises of lesson 08."""

import math
import random
import re
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from statistics import mean

import minbpe
from minbpe import bytelevel
from minbpe_course.checking import Code, Mistake, Pencil, Rule, differ

# Recorded from the real vocabularies, so that checking needs no download.
FINDS = {
    "1234567890 in o200k": ["123", "456", "789", "0"],
    "indent in GPT-2": 7,
    "indent in o200k": 1,
    "strawberry in GPT-2": 3,
    "strawberry after a space in GPT-2": 1,
}
SENTENCE_COUNTS = {
    ("English", "GPT-2"): 5,
    ("English", "o200k"): 5,
    ("Hindi", "GPT-2"): 28,
    ("Hindi", "o200k"): 7,
    ("Chinese", "GPT-2"): 12,
    ("Chinese", "o200k"): 5,
}

SAMPLE = "the cat sat in the café, the cat naps\n猫在睡觉\n猫在睡觉\ndie Katze"
TEXTS = ["", "the", "the cat sat", "é", "the café", "a café cat", "猫在看猫", "猫🦩猫"]
TEXTS += [" a b\n"]
# The sign for a broken character, as part of the text. Long, so that plainer failures show first.
TEXTS += ["the cat sat\ufffd in", "the cat sat\ufffd"]
OTHER_DIGITS = ["a yard of 1200 m², or 30²", "page 1234 and page ٣"]  # long, for the same reason
OTHER_DIGITS += ["in Arabic, 1234١٢٣٤"]

CHARACTERS = "characters counted instead of tokens"
BROKEN = "a character broken"


@cache
def toys():
    """The two tokenizers of the exercises' first cell: one of bytes, one of characters."""
    byte_toy = minbpe.train(SAMPLE, "byte-bpe", vocab_size=280, progress=False)
    char_toy = minbpe.train(SAMPLE, "bpe", vocab_size=36, progress=False)
    return replace(byte_toy, name="byte_toy"), replace(char_toy, name="char_toy")


def size(tok, texts):
    return sum(len(tok.encode(text)) for text in texts)


def ratio(pairs, tok):
    english, translated = zip(*pairs)
    return size(tok, translated) / size(tok, english)


def unless_unknown(measure):

    def answer(pairs, tok):
        ids = {i for pair in pairs for text in pair for i in tok.encode(text)}
        return None if tok.unknown_id in ids else measure(pairs, tok)

    return answer


def premium(pairs, tok):
    return unless_unknown(ratio)(pairs, tok)


def premium_cases():
    cat, nap, cafe = (
        ("the cat", "die Katze"),
        ("the cat naps", "猫在睡觉"),
        ("the café", "das Café"),
    )
    sets = [[("cat", "Katze")], [("cat", "狗")], [("ox", "tee")], [cat], [nap], [cafe]]
    sets += [[cat, nap], [nap, cat, ("in", "in")], [cat, ("in", "на")], [("in", "на"), cat]]
    sets += [[("cat", "Katze"), ("the cat sat in", "in")], [("sat", "saß"), ("the", "die")]]
    sets += [[("the", "die"), ("the", "das Café")], [("cat", "\0")]]  # a repeat; the byte with id 0
    rng = random.Random(8)
    sets += [[tuple(rng.sample(TEXTS[1:9], 2)) for _ in range(3)] for _ in range(5)]
    return [(pairs, tok) for tok in toys() for pairs in sets] + [([cat, nap], toys()[0])]


def close(expected, yours):
    return yours is None if expected is None else math.isclose(expected, yours)


def grouped(text):
    return bytelevel.chunks(text, r"[0-9]{1,3}(?=(?:[0-9]{3})*(?![0-9]))")


def regrouped(change):
    """A splitter that does something else with the groups of each number."""
    return lambda text: [
        chunk
        for run in bytelevel.chunks(text, "[0-9]+")
        for chunk in (change(grouped(run)) if run.isdigit() else [run])
    ]


def digit_cases():
    numbers = ["1234567890123"[:n] for n in range(14)] + ["0012", "007", "1000000"]
    others = ["no", "a1", "1234 m", "x 12345", "1234+56789", "12,345", "1234.5678", "a\nb 1234\n"]
    rng = random.Random(8)
    others += ["".join(rng.choices("0011223456 .x", k=rng.randint(9, 14))) for _ in range(20)]
    return [(text,) for text in [*numbers, *others, "pay 1234567 now", *OTHER_DIGITS]]


def kept(text, budget, tok):
    fits = sum(len(tok.token_bytes(i)) for i in tok.encode(text)[:budget])
    ends = accumulate(len(character.encode()) for character in text)
    return "".join(character for character, end in zip(text, ends) if end <= fits)


def in_whole_tokens(text, budget, tok):
    ids = tok.encode(text)[:budget]
    starts = (tok.decode(ids[:n]) for n in range(len(ids), -1, -1))
    return next(filter(text.startswith, starts))


def grown(text, budget, tok):
    too_long = (n for n in range(len(text)) if size(tok, [text[: n + 1]]) > budget)
    return text[: next(too_long, None)]


def budget_cases(smallest=0):
    tok = toys()[0]
    cases = [(text, n, tok) for text in TEXTS for n in range(smallest, size(tok, [text]) + 2)]
    rng = random.Random(8)
    cases += [("".join(rng.sample(TEXTS[1:9], 3)), rng.randint(1, 9), tok) for _ in range(10)]
    return [*cases, ("the cat sat in the café", 4, tok)]


def sliced(items, budget):
    return [items[i : i + budget] for i in range(0, len(items), budget)]


def parts(text, budget, tok):
    pieces = [tok.token_bytes(i) for i in tok.encode(text)]
    starts = [n for n, piece in enumerate([*pieces, b" "]) if piece[0] >> 6 != 0b10]
    edges = [0]
    while edges[-1] < len(pieces):
        edges.append(max(n for n in starts if n <= edges[-1] + budget))
        if edges[-1] == edges[-2]:
            return None
    return [b"".join(pieces[a:b]).decode() for a, b in zip(edges, edges[1:])]


def cut_again_and_again(text, budget, tok):
    found = []
    while part := kept(text, budget, tok):
        found.append(part)
        text = text.removeprefix(part)
    return None if text else found


EXERCISES = [
    Pencil(
        id="08-finds",
        title="Token archaeology: three finds",
        variable="finds",
        points=2,
        expected=FINDS,
        hints=[
            "For each find, first work out the chunks. A merge never crosses the edge of a chunk.",
            "The word `return` takes the last space of the indent with it, and is one token with "
            "or without that space.",
            "A pattern reads from the left and takes three digits while it can. The other spaces of "
            "the indent: a token each, or one for all? In prose, a word mostly follows a space.",
        ],
        mistakes=[
            Mistake(
                "digits grouped from the right",
                "That is how people group digits. A split pattern starts at the left.",
                like={"1234567890 in o200k": ("1", "234", "567", "890")},
            ),
            Mistake(
                "numbers given instead of strings",
                "A piece is text, even when it is all digits. Put each in quotes.",
                like={"1234567890 in o200k": (123, 456, 789, 0)},
                when=lambda yours: isinstance(yours["1234567890 in o200k"][0], int),
            ),
            Mistake(
                "the word's own space counted",
                "The last space of the indent joins `return` in one token, so it costs nothing.",
                like={"indent in GPT-2": 8},
                when=lambda yours: yours["indent in GPT-2"] == 8 or yours["indent in o200k"] == 2,
            ),
            Mistake(
                "the whole line counted",
                "Give only the extra tokens. Without its indent, `return x` already takes two.",
                like={"indent in GPT-2": 9, "indent in o200k": 3},
                when=lambda yours: yours["indent in GPT-2"] == 9 or yours["indent in o200k"] == 3,
            ),
            Mistake(
                "the rarer form taken for the cheaper",
                "A space belongs to the word after it, and a common form of a word takes fewer "
                "tokens. Which form did training see more often?",
                like={"strawberry in GPT-2": 1, "strawberry after a space in GPT-2": 3},
                when=lambda yours: (
                    yours["strawberry after a space in GPT-2"] > yours["strawberry in GPT-2"]
                ),
            ),
            Mistake(
                "the run of spaces taken as free",
                "Some spaces are left before ` return`. Even as one token, they cost something.",
                like={"indent in o200k": 0},
            ),
            Mistake(
                "a run of spaces cut the other way",
                "GPT-2 has no token for a run of spaces, so each costs one. o200k has one for the "
                "whole run.",
                like={"indent in GPT-2": 1, "indent in o200k": 7},
                when=lambda yours: yours["indent in GPT-2"] < 3 or yours["indent in o200k"] > 6,
            ),
        ],
    ),
    Pencil(
        id="08-sentence",
        title="Token archaeology: one sentence, six counts",
        variable="sentence_counts",
        points=1,
        expected=SENTENCE_COUNTS,
        hints=[
            "Start with English. Count its chunks, and remember that each is common.",
            "A byte-level tokenizer never needs more tokens than the text has bytes. Which "
            "sentence could take 28?",
            "More than two tokens for each of 5 characters is more than 10. And o200k, with four "
            "times the ids, needs fewer tokens than GPT-2 for both Hindi and Chinese.",
        ],
        mistakes=[
            Mistake(
                "more tokens than bytes",
                "Every token holds at least one byte. Compare your counts with the table's bytes.",
                like={("Hindi", "GPT-2"): 12, ("Chinese", "GPT-2"): 28},
                when=lambda yours: any(n == 28 and key[0] != "Hindi" for key, n in yours.items()),
            ),
            Mistake(
                "more tokens in the larger vocabulary",
                "o200k is the larger and more multilingual, so outside English it needs fewer.",
                like={("Hindi", "GPT-2"): 7, ("Hindi", "o200k"): 28},
                when=lambda yours: any(
                    yours[name, "o200k"] > yours[name, "GPT-2"] for name in ("Hindi", "Chinese")
                ),
            ),
            Mistake(
                "the clue about GPT-2 overlooked",
                "You give GPT-2 at most two tokens for each Chinese character, and the clue says "
                "that it needs more. Such a character is three bytes, and GPT-2 has merged few of "
                "them.",
                like={("Hindi", "o200k"): 12, ("Chinese", "GPT-2"): 7},
                when=lambda yours: yours["Chinese", "GPT-2"] <= 10,
            ),
            Mistake(
                "the clue about o200k overlooked",
                "o200k has a token for every one of these Chinese characters, so it needs no more "
                "tokens than there are characters.",
                like={("Hindi", "o200k"): 5, ("Chinese", "o200k"): 7},
                when=lambda yours: yours["Chinese", "o200k"] > 5,
            ),
            Mistake(
                "common English words cut up",
                "Each word of the English sentence is common enough to be one token in both, and "
                "so is the full stop.",
                like={("English", "GPT-2"): 7, ("Hindi", "o200k"): 5},
                when=lambda yours: max(yours["English", "GPT-2"], yours["English", "o200k"]) > 5,
            ),
        ],
    ),
    Code(
        id="08-premium",
        title="A language's token premium",
        variable="token_premium",
        points=2,
        parameters=["pairs", "tok"],
        reference=premium,
        cases=premium_cases,
        same=close,
        hints=[
            "Keep two running totals, one for each language, and divide once at the end.",
            "`tok.encode(text)` gives a list of ids. You need its length, and whether "
            "`tok.unknown_id` is in it.",
            "Encode each sentence on its own. `None in ids` is simply false, so the same test "
            "serves a tokenizer that has no unknown token.",
        ],
        mistakes=[
            Mistake(
                "unknown tokens overlooked",
                "Text that became `[UNK]` is lost, so return `None`, which your function never does. "
                "Check that you look for the number `tok.unknown_id`, which may be 0, among the ids.",
                like=ratio,
            ),
            Mistake(
                "the sentences' ratios averaged",
                "That gives a short sentence as much weight as a long one. Add up, then divide.",
                like=unless_unknown(lambda pairs, tok: mean(ratio([p], tok) for p in pairs)),
            ),
            Mistake(
                CHARACTERS,
                "`len(text)` counts characters. Encode the text, and count its ids.",
                like=lambda pairs, tok: (
                    sum(len(b) for _, b in pairs) / sum(len(a) for a, _ in pairs)
                ),
                when=lambda yours, pairs, tok: close(
                    sum(len(b) for _, b in pairs) / sum(len(a) for a, _ in pairs), yours
                ),
            ),
            Mistake(
                "id 0 taken for the unknown token",
                "In a byte-level tokenizer, id 0 is an ordinary byte. Ask `tok.unknown_id`.",
                like=lambda pairs, tok: (
                    None if any(0 in tok.encode(a + b) for a, b in pairs) else ratio(pairs, tok)
                ),
            ),
            Mistake(
                "the sentences joined",
                "Joined sentences are cut in other places. Encode each on its own.",
                like=unless_unknown(lambda pairs, tok: ratio([map(" ".join, zip(*pairs))], tok)),
            ),
            Mistake(
                "only the last pair counted",
                "That is the ratio for the last pair alone. Add up the tokens of all the pairs.",
                like=unless_unknown(lambda pairs, tok: ratio(pairs[-1:], tok)),
            ),
            Mistake(
                "a repeated sentence lost",
                "A dict keeps one translation for each English sentence. Every pair counts.",
                like=lambda pairs, tok: premium(dict(pairs).items(), tok),
            ),
        ],
        rules=[
            Rule(
                "an unknown token missed",
                "Here a sentence has an unknown token, so the answer is `None`. Check that you "
                "look for `tok.unknown_id` in the ids of every sentence, on both sides, and that "
                "a later sentence can't undo what you found.",
                broken=lambda yours, right, *_: right is None,
            ),
            Rule(
                "None with no unknown token",
                "You return `None`, but no sentence here has an unknown token. Check that your "
                "test looks in the sentences' ids: a tokenizer may have such a token and not use "
                "it, or have none at all.",
                broken=lambda yours, *_: yours is None,
            ),
            Rule(
                "more than one pair",
                "Here there are several pairs. Check that each sentence is encoded alone, that "
                "each side's total takes in every pair once, and that you divide only at the end.",
                on=lambda pairs, tok: len(pairs) > 1,
            ),
        ],
    ),
    Code(
        id="08-digits",
        title="Group digits from the right",
        variable="group_digits",
        points=2,
        parameters=["text"],
        reference=grouped,
        cases=digit_cases,
        hints=[
            "There are two jobs: cut the text into runs of digits and runs of anything else, then "
            "cut each run of digits.",
            '`re.findall("[0-9]+|[^0-9]+", text)` does the first. In a number, only the first '
            "group can be short.",
            "The first group has `len(run) % 3` digits, or 3 if that comes to 0. After it, step "
            "along by threes.",
        ],
        mistakes=[
            Mistake(
                "digits grouped from the left",
                "Your short group comes last, as in o200k. It should come first.",
                like=lambda text: bytelevel.chunks(text, "[0-9]{1,3}"),
            ),
            Mistake(
                "groups in reverse order",
                "You took the groups off the right end. Put them back in reading order.",
                like=regrouped(lambda groups: groups[::-1]),
            ),
            Mistake(
                "digits left reversed",
                "You reversed the number to cut it. Each group must be turned back too.",
                like=regrouped(lambda groups: [group[::-1] for group in groups]),
            ),
            Mistake(
                "text between numbers dropped",
                "What is not a digit must be kept too: the chunks join up to the whole text.",
                like=lambda text: [chunk for chunk in grouped(text) if chunk.isdigit()],
            ),
            Mistake(
                "leading zeros lost",
                "`int` forgets the zeros of `007`. Keep the digits as a string.",
                like=lambda text: grouped(re.sub("[0-9]+", lambda run: str(int(run[0])), text)),
            ),
            Mistake(
                "other digits taken for 0 to 9",
                "`isdigit` accepts `²`, and both it and `\\d` accept the Arabic `٣`. Use `[0-9]`, "
                'or `character in "0123456789"`.',
                like=lambda text: bytelevel.chunks(text, r"\d{1,3}(?=(?:\d{3})*(?!\d))"),
                when=lambda yours, text: text in OTHER_DIGITS and "".join(yours) == text,
            ),
        ],
        rules=[
            Rule(
                "an empty chunk",
                "No chunk is empty. Look at an empty text, a text that starts or ends with a "
                "digit, and a number whose length divides by 3.",
                broken=lambda yours, *_: "" in yours,
            ),
            Rule(
                "text lost or changed",
                "Your chunks do not join up to the text. Check that they are in order, and that "
                "you keep the last run, line breaks, leading zeros and each number's short group.",
                broken=lambda yours, right, text: "".join(yours) != text,
            ),
            Rule(
                "other characters cut up",
                "A whole run of characters other than `0` to `9` is one chunk, with its spaces and "
                "signs.",
                broken=lambda yours, *_: any(
                    not re.search("[0-9]", a + b) for a, b in pairwise(yours)
                ),
            ),
            Rule(
                "digits mixed with other characters",
                "One of your chunks holds both a digit and another character. Only `0` to `9` are "
                "digits here, and anything else ends a number, even a point, a comma or `²`.",
                broken=lambda yours, *_: any(
                    re.search("[0-9][^0-9]|[^0-9][0-9]", chunk) for chunk in yours
                ),
            ),
            Rule(
                "a number cut in other places",
                "Each number is cut into threes from its own right end, so only its first group "
                "can be short.",
                broken=lambda yours, right, text: (
                    "".join(yours) == text
                    and all(chunk in yours for chunk in right if not re.match("[0-9]", chunk))
                ),
            ),
        ],
    ),
    Code(
        id="08-budget",
        title="Cut text to a token budget",
        variable="cut_to_budget",
        points=2,
        parameters=["text", "budget", "tok"],
        reference=kept,
        cases=budget_cases,
        off_limits=[minbpe.Tokenizer.tokens, minbpe.Tokenizer.trace],
        hints=[
            "Encode the text, and keep the first `budget` ids. The trouble is all in turning those "
            "back into text.",
            "`tok.decode` writes `�` for a broken character, and then you can't tell it from a `�` "
            "that was in the text. Work on the bytes.",
            'Join the bytes with `b"".join(...)`. Only their very end can be broken, so look up '
            "what the `errors` argument of `bytes.decode` can do.",
        ],
        mistakes=[
            Mistake(
                BROKEN,
                "The last token ends inside a character, which came out as `�`. Leave it out.",
                like=lambda text, budget, tok: tok.decode(tok.encode(text)[:budget]),
            ),
            Mistake(
                "half a character decoded",
                "The bytes end inside a character, and a strict `decode` refuses them. Tell it "
                "what to do with those bytes.",
                like=lambda text, budget, tok: b"".join(
                    map(tok.token_bytes, tok.encode(text)[:budget])
                ).decode(),
            ),
            Mistake(
                CHARACTERS,
                "`text[:budget]` keeps that many characters. Slice the ids.",
                like=lambda text, budget, tok: text[:budget],
            ),
            Mistake(
                "a real � removed",
                "This text has a `�` of its own, which must stay. Drop broken bytes, not that sign.",
                like=lambda *case: kept(*case).replace("\ufffd", ""),
                when=lambda yours, *arguments: (
                    yours.replace("\ufffd", "") == kept(*arguments).replace("\ufffd", "")
                    and len(yours) < len(kept(*arguments))
                ),
            ),
            Mistake(
                "a whole token dropped",
                "The last token holds whole characters before its broken one. Keep those.",
                like=in_whole_tokens,
            ),
            Mistake(
                "the text grown a character at a time",
                "Half a word can take more tokens than the whole of it, so you stopped too soon. "
                "Encode the text once, and slice the ids.",
                like=grown,
            ),
            Mistake(
                "tokens decoded one at a time",
                "A character that is spread over several tokens was lost. Join the bytes first.",
                like=lambda text, budget, tok: "".join(
                    tok.token_bytes(i).decode(errors="ignore") for i in tok.encode(text)[:budget]
                ),
            ),
        ],
        rules=[
            Rule(
                "a budget of 0",
                "Here the budget is 0, so no token is kept and the result is empty. Check that "
                "you don't take a token before you test the budget, and that the later steps work "
                "with no bytes.",
                on=lambda text, budget, tok: budget == 0,
            ),
            Rule(
                "a budget that is more than enough",
                "Here the text has fewer tokens than the budget, so all of it is kept.",
                on=lambda text, budget, tok: budget > size(tok, [text]),
            ),
            Rule(
                "a real � in the text",
                "Here the text has a `�` of its own, which must stay. Check that you tell a "
                "broken character by its bytes, and not by that sign.",
                on=lambda *case: "\ufffd" in kept(*case),
            ),
            Rule(
                "a cut inside a character",
                "Here the last token ends inside a character. Drop only that character's bytes, "
                "which may be up to three, and keep every whole character before them, even in the "
                "same token.",
                on=differ(kept, lambda text, budget, tok: tok.decode(tok.encode(text)[:budget])),
            ),
        ],
    ),
    Code(
        id="08-parts",
        title="Split a long text, and lose nothing",
        variable="split_to_budget",
        points=3,
        parameters=["text", "budget", "tok"],
        reference=parts,
        cases=lambda: budget_cases(smallest=1),
        hints=[
            "Turn the text into a list of each token's bytes. Then take parts off the front of "
            "that list until it is empty.",
            "For each part, try `budget` tokens, then one fewer, and so on. Bytes that end inside "
            "a character make a strict `decode` raise `UnicodeDecodeError`.",
            "Move on by the number of tokens that you really took. If even one token won't decode, "
            "and no longer try did either, the answer is `None`.",
        ],
        mistakes=[
            Mistake(
                BROKEN,
                "A part ends inside a character, which came out as `�`. Take fewer tokens.",
                like=lambda text, budget, tok: map(tok.decode, sliced(tok.encode(text), budget)),
            ),
            Mistake(
                "characters lost between parts",
                "Ignoring broken bytes throws a character away. Leave its tokens for the next part.",
                like=lambda text, budget, tok: [
                    b"".join(map(tok.token_bytes, ids)).decode(errors="ignore")
                    for ids in sliced(tok.encode(text), budget)
                ],
            ),
            Mistake(
                CHARACTERS,
                "Your parts have `budget` characters each. The budget is in tokens.",
                like=lambda text, budget, tok: sliced(text, budget),
            ),
            Mistake(
                "a cut inside a token",
                "You cut the text to the budget and went on with the rest, which can split a token. "
                "Encode once, and keep each token whole.",
                like=cut_again_and_again,
            ),
            Mistake(
                "a real � taken for a broken character",
                "This text has a `�` of its own. Test the bytes with a strict `decode` instead.",
                like=lambda text, *others: None if "\ufffd" in text else parts(text, *others),
            ),
            Mistake(
                "None for an empty text",
                "An empty text has no parts: return `[]`. `None` means that the budget is too "
                "small.",
                like=lambda *case: parts(*case) or None,
            ),
        ],
        rules=[
            Rule(
                "an empty text",
                "An empty text has no parts, so the result is `[]`.",
                on=lambda text, *_: not text,
            ),
            Rule(
                "a real � in the text",
                "Here the text has a `�` of its own, so seeing one does not prove that a "
                "character is broken. Check that you tell that from the bytes, as a strict "
                "`decode` does.",
                on=lambda text, *_: "\ufffd" in text,
            ),
            Rule(
                "a budget that is too small",
                "Here some part can take no token without ending inside a character. Then the "
                "whole result is `None`, even if earlier parts were found.",
                on=lambda *case: parts(*case) is None,
            ),
            Rule(
                "None although the budget is enough",
                "You return `None`, but this text can be split. Check that you give up on a part "
                "only when every count of tokens from `budget` down to 1 has failed. Check too "
                "that the next part starts just where the last one ended.",
                broken=lambda yours, *_: yours is None,
            ),
            Rule(
                "text lost or changed",
                "Your parts do not join up to the text. Check that you move on by the number of "
                "tokens that you really took, that you keep the last part, and that no broken "
                "bytes are dropped or replaced.",
                broken=lambda yours, right, text, *_: "".join(yours) != text,
            ),
            Rule(
                "a part that could be longer",
                "Your first wrong part ends too soon. Each part takes as many tokens of the one "
                "encoding as it can, up to `budget`. A count that ends inside a character does "
                "not rule out a higher one.",
                broken=lambda yours, right, text, *_: "".join(yours) == text and yours < right,
            ),
            Rule(
                "a part that is too long",
                "Your first wrong part goes on too far. A part is at most `budget` whole tokens "
                "of the one encoding. Check that you neither take more to finish a character, nor "
                "cut inside a token, nor encode a part afresh.",
                broken=lambda yours, right, text, *_: (
                    "".join(yours) == text and yours > right and all(yours)
                ),
            ),
        ],
    ),
]
