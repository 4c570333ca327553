"""Checks for the exercises of lesson 11."""

import math
import random
from collections import Counter
from functools import partial
from itertools import chain, permutations
from statistics import mean

from minbpe_course.checking import Code, Mistake, Pencil, Rule, differ, plain

CHARACTERS = "characters counted instead of bytes"
PER_TOKEN = "bits divided by tokens"

COLUMNS = {"the cut": 0, "training for longer": 1, "luck": 3}
RUNS = {  # cut, steps, training sums, seed
    "A": ("digits", 3000, 50_000, 0),
    "B": ("threes", 9000, 50_000, 0),
    "C": ("digits", 9000, 20_000, 1),
    "D": ("threes", 3000, 20_000, 0),
    "E": ("digits", 9000, 50_000, 0),
    "F": ("threes", 3000, 20_000, 1),
}
CAFE = {
    "A": [("le", 1 / 16), (" café", 1 / 256)],
    "B": [("l", 1 / 16), ("e", 1 / 4), (" caf", 1 / 256), ("é", 1 / 4)],
}


def differences(first, second):
    return [column for column, (a, b) in enumerate(zip(RUNS[first], RUNS[second])) if a != b]


def control_for(column):
    return next(pair for pair in permutations(RUNS, 2) if differences(*pair) == [column])


CONTROLS = {question: "".join(control_for(column)) for question, column in COLUMNS.items()}


def letters_in_order(answers):
    """Take "ba", "A and B" and ("A", "B") all for "AB"."""
    return {
        question: "".join(sorted(filter(str.isalpha, "".join(answer).upper().replace("AND", ""))))
        if isinstance(answer, str | list | set)
        else answer
        for question, answer in plain(answers).items()
    }


def cost(tokens, log=math.log2):
    return -sum(log(probability) for _, probability in tokens)


def byte_length(tokens):
    return sum(len(piece.encode()) for piece, _ in tokens)


def character_length(tokens):
    return sum(len(piece) for piece, _ in tokens)


def pooled(documents, length=byte_length, log=math.log2):
    tokens = list(chain.from_iterable(documents))
    return cost(tokens, log) / length(tokens)


def measured(length=byte_length, perplexity=lambda tokens: 2 ** (cost(tokens) / len(tokens))):
    answers = {f"perplexity of {name}": perplexity(tokens) for name, tokens in CAFE.items()}
    for name, tokens in CAFE.items():
        answers[f"bits per byte of {name}"] = pooled([tokens], length)
    return answers


def to_one_decimal(answers):
    """Bits per byte may be rounded in a wrong answer, and its mistake should still be found."""
    return {
        name: round(value, 1) if isinstance(value, float) else value
        for name, value in plain(answers).items()
    }


def document_cases():
    yield ([[("a", 0.5)]],)
    yield ([[("to", 0.25)]],)
    yield ([[("é", 0.25)]],)
    yield ([[("a", 1.0), (" b", 0.125)]],)
    yield ([[("a", 0.5)], [("to", 0.25), ("p", 0.125)]],)
    yield ([[("ab", 0.001)] * 150],)
    rng = random.Random(11)
    pieces = ["a", " the", "ing", "é", " 猫", "🦩", "\n"]
    for _ in range(30):
        lengths = [rng.randint(1, 4) for _ in range(rng.randint(1, 3))]
        yield (
            [[(rng.choice(pieces), rng.randint(1, 99) / 100) for _ in range(n)] for n in lengths],
        )


def multiplied_first(documents):
    tokens = list(chain.from_iterable(documents))
    return -math.log2(math.prod(probability for _, probability in tokens)) / byte_length(tokens)


def product_underflows(yours, documents):
    product = math.prod(probability for document in documents for _, probability in document)
    return product == 0 and (isinstance(yours, ValueError | ZeroDivisionError) or yours == math.inf)


def close(expected, yours):
    return isinstance(yours, int | float) and math.isclose(expected, yours, abs_tol=1e-9)


def wins(scores, beats=lambda ours, theirs: min(ours) > max(theirs)):
    return [(a, b) for a, b in permutations(scores, 2) if beats(scores[a], scores[b])]


def score_cases():
    yield ({},)
    yield ({"a": [1, 2]},)
    yield ({"a": [2], "b": [1]},)
    yield ({"a": [1], "b": [2]},)
    yield ({"a": [2, 3], "b": [1, 2]},)
    yield ({"a": [2, 4], "b": [1, 3]},)
    yield ({"a": [3, 4], "b": [0, 5]},)
    yield ({"digits": [70, 80], "twos": [20, 75], "threes": [0, 1]},)
    rng = random.Random(11)
    for _ in range(40):
        lowest = {name: rng.randint(0, 12) for name in "abcd"[: rng.randint(2, 4)]}
        yield (
            {
                name: [low + rng.randint(0, 5) for _ in range(rng.randint(2, 4))]
                for name, low in lowest.items()
            },
        )


def rarest(training, held_out, pick=min):
    return [pick(sum(piece in seen for seen in training) for piece in word) for word in held_out]


def rarest_by_occurrences(training, held_out):
    counts = Counter(chain.from_iterable(training))
    return [min(map(counts.__getitem__, word)) for word in held_out]


def rarest_of_those_met(training, held_out):
    met = set(chain.from_iterable(training))
    return [min(rarest(training, [[p] for p in word if p in met]), default=0) for word in held_out]


def rarest_cases():
    yield [["a"]], []
    yield [], [["a"]]
    yield [["a"]], [["a"]]
    yield [["a"]], [["a", "b"]]
    yield [["a", "a"]], [["a"]]
    yield [["a"], ["a"]], [["a"]]
    yield [["ab"]], [["a"]]
    yield [["be", "rry"], ["be", "e"]], [["be"], ["be", "rry"], ["che", "rry"]]
    rng = random.Random(11)

    def words(count):
        return [rng.choices(["a", "b", "ab", "c"], k=rng.randint(1, 3)) for _ in range(count)]

    for _ in range(30):
        yield words(rng.randint(1, 6)), words(rng.randint(1, 3))


def deduced(examples, passes=None, use_zeros=True, share=True, use_repeats=True):
    """The two rules. Each option switches off a part of them that is easy to miss."""
    facts = {}
    for ids, count in examples * (passes or len(examples)):
        open_ids = Counter(i for i in ids if i not in facts)
        rest = count - sum(facts[i] for i in ids if i in facts)
        if rest == 0 and use_zeros:
            facts |= dict.fromkeys(open_ids, 0)
        elif len(open_ids) == 1:
            [(only, times)] = open_ids.items()
            if times == 1 or use_repeats:
                facts[only] = rest // times if share else rest
    return facts


def deduction_cases():
    yield ([],)
    yield ([([1], 2)],)
    yield ([([1, 2], 1)],)
    yield ([([1, 2], 0)],)
    yield ([([1, 1], 2)],)
    yield ([([1], 1), ([1, 2, 3], 1)],)
    yield ([([1], 1), ([1, 1, 2], 3)],)
    yield ([([7, 8], 3), ([8], 2), ([5, 6], 1)],)
    yield ([([i, i + 1], 2) for i in [4, 0, 5, 2, 1, 3]] + [([6], 1)],)
    yield ([([i, i + 1], 2) for i in range(12)] + [([12], 1)],)
    rng = random.Random(11)
    for _ in range(40):
        truth = rng.choices([0, 0, 1, 2], k=6)
        words = [rng.choices(range(6), k=rng.randint(1, 3)) for _ in range(rng.randint(2, 6))]
        yield ([(ids, sum(truth[i] for i in ids)) for ids in words],)


EXERCISES = [
    Pencil(
        id="11-controls",
        title="Find the control",
        variable="controls",
        points=1,
        expected=CONTROLS,
        tidy=letters_in_order,
        hints=[
            "Two runs show the effect of one thing only if all their other settings are the same.",
            "Cover the column that you are asked about, and look for two rows that are then alike.",
            "Luck is what is left when two runs differ in nothing but their seed.",
        ],
        mistakes=[
            Mistake(
                "two things changed at once",
                "One of your pairs differs in more than one column, so a difference between its "
                "results could have more than one cause.",
                like=CONTROLS | {"the cut": "AB"},
                when=lambda yours: any(len(differences(*pair)) > 1 for pair in yours.values()),
            ),
            Mistake(
                "another column changed",
                "One of your pairs differs in one column only, but not in the one that is asked "
                "about. Training for longer means more steps, and luck means another seed.",
                like={"luck": "AE"},
                when=lambda yours: any(
                    differences(*yours[q]) != [column] for q, column in COLUMNS.items()
                ),
            ),
        ],
    ),
    Pencil(
        id="11-two-measures",
        title="Two measures by hand",
        variable="measures",
        points=2,
        expected=measured(),
        tidy=to_one_decimal,
        hints=[
            "Turn each probability into bits: how many times must you halve 1 to reach it?",
            "Add up each model's bits. Both measures start from that total.",
            "For perplexity, divide by that model's number of tokens, and raise 2 to the result. "
            "For bits per byte, divide by the bytes of the text, and remember its space.",
        ],
        mistakes=[
            Mistake(
                "a byte not counted",
                "You divided by seven. Count every byte: the space has one, and `é` has more than "
                "one.",
                like=measured(length=character_length),
            ),
            Mistake(
                PER_TOKEN,
                "Bits per byte divides by the length of the text, which is the same for both models.",
                like=measured(length=len),
            ),
            Mistake(
                "the space not counted",
                "You divided by six. The space takes a byte too, and `é` has more than one.",
                like=measured(length=lambda tokens: character_length(tokens) - 1),
            ),
            Mistake(
                "bits per token given as perplexity",
                "You have the bits per token. Perplexity is that power of two.",
                like=measured(perplexity=lambda tokens: cost(tokens) / len(tokens)),
            ),
            Mistake(
                "perplexity not averaged",
                "Divide the bits by the number of tokens before you take the power.",
                like=measured(perplexity=lambda tokens: 2 ** cost(tokens)),
            ),
            Mistake(
                "the first token left out",
                "On this sheet every token is counted, the first one too.",
                like={"perplexity of A": 256},
            ),
            Mistake(
                "an ordinary average taken",
                "Perplexity comes from the average of the bits, and not of the probabilities or of "
                "1 divided by them.",
                like={"perplexity of A": 136},
                when=lambda yours: round(yours["perplexity of A"]) in (30, 136),
            ),
            Mistake(
                "perplexity worked out per byte",
                "Perplexity is 2 to the power of the bits per token, and not per byte.",
                like=measured(perplexity=lambda tokens: 2 ** pooled([tokens])),
            ),
        ],
    ),
    Code(
        id="11-bits-per-byte",
        title="Bits per byte of a test set",
        variable="bits_per_byte",
        points=2,
        parameters=["documents"],
        reference=pooled,
        cases=document_cases,
        same=close,
        hints=[
            "Keep two totals as you go through every token of every document: bits, and bytes.",
            "`piece.encode()` gives a piece's bytes. A logarithm of a probability is negative, so "
            "subtract it from the total.",
            "Divide only once, at the very end.",
        ],
        mistakes=[
            Mistake(
                CHARACTERS,
                "`len(piece)` counts characters, and a character such as `é` is more than one byte.",
                like=lambda documents: pooled(documents, character_length),
            ),
            Mistake(
                PER_TOKEN,
                "That is bits per token. Divide by the number of bytes in all the pieces.",
                like=lambda documents: pooled(documents, len),
            ),
            Mistake(
                "the natural logarithm",
                "Bits need logarithms to base 2. Use `math.log2`, and not `math.log`.",
                like=lambda documents: pooled(documents, log=math.log),
            ),
            Mistake(
                "the minus sign forgotten",
                "The logarithm of a probability is negative. The cost in bits is minus that.",
                like=lambda documents: -pooled(documents),
            ),
            Mistake(
                "an average of averages",
                "You averaged a figure for each document, so a short one counts as much as a long "
                "one. Add up all the bits and all the bytes, and then divide.",
                like=lambda documents: mean(pooled([document]) for document in documents),
            ),
            Mistake(
                "probabilities multiplied first",
                "The product of many probabilities is too small for a float, and becomes 0. Take "
                "the logarithm of each one, and add those.",
                like=multiplied_first,
                when=product_underflows,
            ),
            Mistake(
                "each token's bits per byte averaged",
                "Add up all the bits and all the bytes, and divide once, instead of dividing for "
                "each token.",
                like=lambda documents: mean(pooled([[token]]) for token in chain(*documents)),
            ),
        ],
        rules=[
            Rule(
                "characters of several bytes",
                "Here a piece holds a character that takes more than one byte. Its length in bytes "
                "is `len(piece.encode())`.",
                on=differ(pooled, partial(pooled, length=character_length)),
            ),
            Rule(
                "a negative number of bits",
                "The logarithm of a probability is negative. The cost in bits is minus that.",
                broken=lambda yours, *_: yours < 0,
            ),
            Rule(
                "a piece that occurs again",
                "Here a piece occurs more than once, and each occurrence has its own bits and "
                "bytes. Check for a dict or a set, which would keep only one.",
                on=lambda documents: len(dict(chain(*documents))) < sum(map(len, documents)),
            ),
            Rule(
                "more than one document",
                "Here there are several documents. Check that one total of bits and one of bytes "
                "run through them all, with nothing added between them, and that you divide only "
                "at the end.",
                on=lambda documents: len(documents) > 1,
            ),
            Rule(
                "white space in a piece",
                "Here a piece holds white space, whose bytes count like any others.",
                on=lambda documents: any(piece != piece.strip() for piece, _ in chain(*documents)),
            ),
            Rule(
                "a result of 0",
                "Your result is 0, but this text costs some bits. Check that every token's bits "
                "reach the total, the first one's too, and that you divide with `/` and don't "
                "round.",
                broken=lambda yours, *_: yours == 0,
            ),
        ],
    ),
    Code(
        id="11-clear-wins",
        title="Which differences are clear?",
        variable="clear_wins",
        points=2,
        parameters=["scores"],
        reference=wins,
        cases=score_cases,
        tidy=lambda pairs: sorted(map(tuple, pairs)),
        hints=[
            "Try every cut as the winner against every cut as the loser.",
            "Only two numbers matter for a pair: the lowest of one list and the highest of the other.",
        ],
        mistakes=[
            Mistake(
                "a tie counted as a win",
                "The worst run must be higher than the other's best. Equal is not enough.",
                like=lambda scores: wins(scores, lambda a, b: min(a) >= max(b)),
            ),
            Mistake(
                "a cut that beats itself",
                "No cut can beat itself. Its worst run must be higher than the other's best, and "
                "equal is not enough.",
                like=lambda scores: [
                    (a, b) for a in scores for b in scores if min(scores[a]) >= max(scores[b])
                ],
            ),
            Mistake(
                "averages compared",
                "A higher average can be luck. Compare one cut's worst run with the other's best.",
                like=lambda scores: wins(scores, lambda a, b: mean(a) > mean(b)),
            ),
            Mistake(
                "best runs compared",
                "That compares the two luckiest runs. Take the winner's worst one.",
                like=lambda scores: wins(scores, lambda a, b: max(a) > max(b)),
            ),
            Mistake(
                "compared seed by seed",
                "The winner must beat every run of the loser, and not only the one with its seed.",
                like=lambda scores: wins(scores, lambda a, b: all(x > y for x, y in zip(a, b))),
            ),
            Mistake(
                "each pair tried one way round",
                "The winner may come after the loser in the dict. Try both orders.",
                like=lambda scores: [
                    (a, b) for a, b in wins(scores) if list(scores).index(a) < list(scores).index(b)
                ],
            ),
        ],
        rules=[
            Rule(
                "the loser first",
                "In each pair, the winner comes first.",
                broken=lambda yours, right, _: sorted(pair[::-1] for pair in yours) == right,
            ),
            Rule(
                "a pair listed twice",
                "A pair is in your list more than once. Check that your loops reach each winner "
                "and loser only once, and do not add a pair for each run.",
                broken=lambda yours, *_: len(set(yours)) < len(yours),
            ),
            Rule(
                "a win that is not clear",
                "One of your pairs is no clear win. The `min` of all the winner's scores must be "
                "above the `max` of all the loser's. The lists are in no order, and may differ in "
                "length.",
                broken=lambda yours, right, scores: (
                    set(yours) - set(right) and set(chain(*yours)) <= set(scores)
                ),
            ),
            Rule(
                "a cut in several wins",
                "Here a cut beats several others, or loses to several, and every such pair is "
                "wanted. Check for a dict, a `break` or comparing only neighbours, which would "
                "keep just some.",
                on=lambda scores: len(wins(scores)) > 1,
            ),
        ],
    ),
    Code(
        id="11-rarest-piece",
        title="A word's rarest piece",
        variable="rarest_counts",
        points=2,
        parameters=["training", "held_out"],
        reference=rarest,
        cases=rarest_cases,
        hints=[
            "First count the pieces of the training words. Then look up each held-out word's pieces.",
            "`set(word)` holds each of a word's pieces once.",
            "A `Counter` gives 0 for a piece that it has never counted.",
        ],
        mistakes=[
            Mistake(
                "held-out words counted",
                "Count only the training words. The model never trains on the held-out ones.",
                like=lambda training, held_out: rarest(training + held_out, held_out),
            ),
            Mistake(
                "letters matched instead of pieces",
                "A word contains a piece only if that is one of its pieces. Don't join them up.",
                like=lambda training, held_out: rarest(list(map("".join, training)), held_out),
            ),
            Mistake(
                "the commonest piece taken",
                "A word is as hard as its rarest piece, so take the lowest of the counts.",
                like=lambda training, held_out: rarest(training, held_out, max),
            ),
            Mistake(
                "unseen pieces skipped",
                "A piece that is in no training word has the count 0, which is the lowest of all.",
                like=rarest_of_those_met,
            ),
        ],
        rules=[
            Rule(
                "a piece twice in one training word",
                "Here a training word holds a piece twice. It still counts once for that word.",
                on=differ(rarest, rarest_by_occurrences),
            ),
            Rule(
                "a training word that is listed twice",
                "Here a training word is listed more than once. It counts each time.",
                on=lambda training, _: len(set(map(tuple, training))) < len(training),
            ),
            Rule(
                "not one count for each word",
                "Your list does not have one number for each held-out word. Check that you add "
                "just one for each, even for a word that is repeated or has an unseen piece.",
                broken=lambda yours, right, *_: len(yours) != len(right),
            ),
            Rule(
                "a word whose pieces have different counts",
                "Here a held-out word's pieces have different counts. Its result is the lowest of "
                "its own pieces' counts, with 0 for an unseen piece.",
                on=differ(rarest, partial(rarest, pick=max)),
            ),
            Rule(
                "a piece that training lacks",
                "Here a piece is in no training word, so its count is 0.",
                on=lambda *case: 0 in rarest(*case),
            ),
        ],
    ),
    Code(
        id="11-deduce",
        title="Learn to spell from ids alone",
        variable="deduce",
        points=3,
        parameters=["examples"],
        reference=deduced,
        cases=deduction_cases,
        if_endless="Go round again only if the last round found an id that you did not know before.",
        hints=[
            "Keep a dict of the ids that you know. For each word, find its unknown ids, and the "
            "r's that the known ones don't explain.",
            "What a late word teaches you may unlock an early one, so go through the examples "
            "again until a whole round adds nothing.",
            "`set` tells you how many different unknown ids a word has, and the list's length tells "
            "you how many occurrences share the r's.",
        ],
        mistakes=[
            Mistake(
                "r's not shared between occurrences",
                "If the unknown id occurs twice in the word, it holds half of what is left over.",
                like=lambda examples: deduced(examples, share=False),
            ),
            Mistake(
                "a repeated id taken for two unknowns",
                "An id that occurs twice is still one unknown, so the second rule applies.",
                like=lambda examples: deduced(examples, use_repeats=False),
            ),
        ],
        rules=[
            Rule(
                "an id that the two rules do not give",
                "Your result has an id that the two rules do not settle, and such ids are left "
                "out. Check each rule's condition, and that looking up an unknown id does not "
                "store it, as a `defaultdict` would.",
                broken=lambda yours, right, _: yours.keys() - right.keys(),
            ),
            Rule(
                "a late word that unlocks an early one",
                "Here one word can be used only after a later one has been. Check that you go "
                "round again whenever either rule has found something, since no order of the "
                "examples is sure to work.",
                on=differ(deduced, partial(deduced, passes=1)),
            ),
            Rule(
                "no r's left over",
                "Here the known tokens explain all of a word's r's, or it has none. Then every "
                "unknown id in it has 0, and that is recorded like any other number.",
                on=differ(deduced, partial(deduced, use_zeros=False)),
            ),
            Rule(
                "an id twice in one word",
                "Here an id occurs more than once in a word. If it is known, subtract it each "
                "time. If not, it is still one unknown, and its occurrences share what is left.",
                on=lambda examples: any(len(set(ids)) < len(ids) for ids, _ in examples),
            ),
            Rule(
                "a token with no r",
                "Here a token has 0 r's. That is known, and belongs in the result. Check that no "
                "test takes a value of 0 for an unknown id.",
                on=lambda examples: 0 in deduced(examples).values(),
            ),
            Rule(
                "an id that the two rules do give missed",
                "What you have is right, but the rules give more. Check that you apply both to "
                "what is left after the known r's are subtracted, and that a repeated id is one "
                "unknown. Check too that you go round again whenever either rule has found "
                "something.",
                broken=lambda yours, right, _: yours.items() < right.items(),
            ),
        ],
    ),
]
