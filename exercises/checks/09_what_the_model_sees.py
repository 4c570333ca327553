"""Checks for the exercises of lesson 09, and the toy models that they and the notebook use."""

import functools
import importlib
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, fields
from itertools import cycle
from math import prod

import minbpe
from minbpe_course.checking import Code, Mistake, Pencil, Rule, differ, plain


class NumPy:
    """Imports NumPy on first use. The home page reads every sheet's points, even without NumPy."""

    def __getattr__(self, name):
        return getattr(importlib.import_module("numpy"), name)


np = NumPy()

STORY = (
    "once upon a time a tiny tiger sat upon a tin. once upon a time the tiger had tea in a café. "
    "the tiger had a tiny tin of tea. it was time to go, so the tiger sat in the sun."
)
LINKS = (
    "the link is http://cat.org and the list is here: one line, one link. "
    "the link is http://dog.org and the last link is http://cat.org too."
)
USER_NAME = " Zyxxy"  # in the story tokenizer's corpus, and never in its model's


class ToyModel:
    """`model(ids)` gives a row of logits for each id, from what followed it in one short text."""

    def __init__(self, name, tok, text):
        self.name, self.size = name, tok.vocab_size
        self.logits = functools.lru_cache(maxsize=256)(self._logits)
        self.after = defaultdict(Counter)
        ids = tok.encode(text)
        for end, following in enumerate(ids):
            for start in range(max(0, end - 2), end + 1):
                self.after[tuple(ids[start:end])][following] += 1

    def __call__(self, ids):
        ids = tuple(ids)
        if not ids or not all(isinstance(i, int | np.integer) and 0 <= i < self.size for i in ids):
            raise ValueError(f"{self} takes a list of one or more ids below {self.size}.")
        return self.logits(ids).copy()

    def _logits(self, ids):
        scores = np.tile(np.linspace(0.002, 0.001, self.size), (len(ids), 1))  # so that none tie
        for end, row in enumerate(scores, 1):
            for start in range(max(0, end - 2), end + 1):  # a longer context counts for more
                for following, count in self.after.get(tuple(ids[start:end]), {}).items():
                    row[following] += count * 30 ** (end - start) / 10
        return np.log(scores)

    def __deepcopy__(self, _):
        return self  # a check copies its arguments for each case, and this never changes

    def __repr__(self):
        return self.name


class ToyTokenizer(minbpe.Tokenizer):
    @functools.cached_property
    def token_bytes(self):
        """An answer may ask for every token's bytes many times, and a check traces each call."""
        return functools.lru_cache(maxsize=None, typed=True)(super().token_bytes)


def toy_tokenizer(name, text):
    trained = minbpe.train(text, vocab_size=400, progress=False)
    stages = {field.name: getattr(trained, field.name) for field in fields(trained)}
    return ToyTokenizer(**stages | {"name": name})


story_tok = toy_tokenizer("story_tok", STORY + USER_NAME * 2)
story_model = ToyModel("story_model", story_tok, STORY)
link_tok = toy_tokenizer("link_tok", LINKS)
link_model = ToyModel("link_model", link_tok, LINKS)


@functools.cache
def story_embeddings():
    """A table trained to predict the story's next token. As in GPT-2, it also scores the output."""
    ids = np.array(story_tok.encode(STORY))
    table = np.random.RandomState(9).normal(0, 0.02, (story_tok.vocab_size, 8))
    for _ in range(150):
        rows = table[ids[:-1]]
        error = np.exp(rows @ table.T)
        error /= error.sum(axis=1, keepdims=True)
        error[range(len(rows)), ids[1:]] -= 1
        slope = error.T @ rows
        np.add.at(slope, ids[:-1], error @ table)
        table -= slope / len(rows)
    return table


@dataclass(frozen=True, kw_only=True)
class WithToys(Code):
    """The notebook takes its toys from here, so that they go wherever a hand-out puts the checks."""

    toys: tuple = (story_model, story_tok, link_model, link_tok, story_embeddings)


STORY_TOY, LINK_TOY = (story_model, story_tok), (link_model, link_tok)

# Exercise 1's table: each token, and its probability after `a`.
AFTER_A = {
    " t": 0.05,
    " ti": 0.01,
    " tiger": 0.07,
    " time": 0.12,
    " tea": 0.7,
    "tin": 0.02,
    "ara": 0.03,
}
FITTING = {piece: p for piece, p in AFTER_A.items() if piece.startswith(" ti")}
WORDS, SCRAPS = [1 / 2, 1 / 8, 1 / 4], [1 / 2, 1, 1 / 4, 1 / 2, 1, 1 / 4]

NOT_TAKEN_BACK = "the last token not taken back"
BACKWARDS = "the prefix test turned round"
PROMPT_LEFT_OUT = "the prompt left out"
ANYWHERE = "found anywhere in the token"
AS_TEXT = "text compared instead of bytes"


def forgiving(answer):
    """Ids in any order, numbers to two places, and a space however it is written."""

    def entry(value):
        if isinstance(value, str):
            return value.replace("␣", " ").strip().lower()
        if isinstance(value, list | set | frozenset | range):
            return sorted(value)
        return value if value is ... else round(float(value), 2)

    return {key: entry(value) for key, value in plain(answer).items()}


def surprise_cases():
    rng = random.Random(9)
    for (model, tok), text in [(STORY_TOY, STORY), (LINK_TOY, LINKS)]:
        ids = tok.encode(text)
        yield model, ids[:2]
        for size in [3, 4, 5, 6, 8] * 6:
            start = rng.randrange(len(ids) - size)
            sample = ids[start : start + size]
            if rng.random() < 0.6:
                sample[rng.randrange(size)] = rng.choice(ids)
            lowest, second = np.sort(given(model, sample))[:2]
            if second - lowest > 1e-3:  # no rounding may decide a case
                yield model, sample


def given(model, ids, rows=slice(None, -1), normalize=True):
    """The log-probability of each token but the first."""
    logits = model(ids)[rows]
    totals = np.logaddexp.reduce(logits, axis=1) if normalize else 0
    return logits[np.arange(len(logits)), ids[-len(logits) :]] - totals


def own_column(model, ids):
    """Each token looked up in its own row, and the last row left out."""
    logits = model(ids)[:-1]
    return int((logits[:, ids[:-1]].diagonal() - np.logaddexp.reduce(logits, axis=1)).argmin()) + 1


def least_expected(model, ids, **how):
    return int(given(model, ids, **how).argmin()) + 1


def snippets(text, how_many):
    """Stretches of the text that end anywhere, and are too long to be one token."""
    starts = random.Random(9).sample(range(len(text) - 9), how_many)
    return [text[start : start + 9] for start in starts]


def healing_cases():
    stories = ["a ", "a ti", "a tin", "a t", "once upon a ", "once upon a tim", "once upon a tige"]
    stories += ["a tiny", "had te", "once upon", "in a caf", "in a cafè", "a ☃", "so the tiger s"]
    stories += ["once upon at", "had tin of ti"]
    links = ["is http:", "the link is http:/", "the link is http", "the li", "http://cat.", "one l"]
    stories += snippets(STORY, 4)
    for pair, prompts in [(STORY_TOY, stories), (LINK_TOY, links)]:
        yield from ((*pair, prompt, count) for prompt, count in zip(prompts, cycle([1, 3, 2])))


def healed(model, tok, prompt, count, fits=bytes.startswith, back=1, strict=1, read="token_bytes"):
    """The options make the mistakes: `strict` is how many of the choices are constrained."""
    ids, spelled = tok.encode(prompt), getattr(tok, read)
    if read == "decode":
        spelled, fits = (lambda i: tok.decode([i])), str.startswith
    cut, ids = spelled(ids[-1]), ids[: len(ids) - back]
    for step in range(count):
        order = np.argsort(-model(ids)[-1]).tolist()
        ids += [next(i for i in order if step >= strict or fits(spelled(i), cut))]
    return tok.decode(ids)


def first_chosen_by(choose, stale=False):
    """Healing whose first id is `choose(logits, is_allowed)`, with `stale` of the whole prompt."""

    def answer(model, tok, prompt, count):
        *ids, last = tok.encode(prompt)
        starts = [tok.token_bytes(i).startswith(tok.token_bytes(last)) for i in range(model.size)]
        ids += [choose(model([*ids, last] if stale else ids)[-1], starts)]
        for _ in range(count - 1):
            ids += [model(ids)[-1].argmax()]
        return tok.decode(ids)

    return answer


def from_one_row(model, tok, prompt, count):
    *ids, last = tok.encode(prompt)
    order = np.argsort(-model(ids)[-1]).tolist()
    first = next(i for i in order if tok.token_bytes(i).startswith(tok.token_bytes(last)))
    return tok.decode([*ids, first] + order[:1] * (count - 1))


def only_the_end(yours, *arguments):
    """An end that starts inside a character begins with U+FFFD."""
    return yours and healed(*arguments).endswith(yours.lstrip("\ufffd"))


def table_cases():
    yield np.array([[1.0, 0], [0, 1], [3, 1]]), [0], 1
    yield np.array([[1.0, 0], [9, 9], [2, 1]]), [0], 1
    yield np.array([[1.0, 0], [1, 1], [9, 1]]), [0], 1
    yield np.array([[2.0, 0], [0, 2], [3, 1], [4, 4]]), [0, 1], 1
    rng = random.Random(9)
    for size in [4, 5, 6, 7, 8] * 8:
        table = np.array(
            [[rng.randint(-9, 9) or 1.0 for _ in range(3)] for _ in range(size)], float
        )
        unused = sorted(rng.sample(range(size), rng.randint(1, 2)))
        if table[unused].sum(axis=0).any() and np.diff(np.sort(cosine(table, unused))).min() > 1e-3:
            yield table, unused, rng.randint(1, size - len(unused))
    yield story_embeddings(), list(range(0xF5, 0x100)), 5


def dot(table, unused):
    return table @ table[unused].sum(axis=0)


def cosine(table, unused):
    return dot(table, unused) / np.hypot.reduce(table, axis=1) / np.hypot.reduce(sum(table[unused]))


def ranked(table, unused, count, score=cosine, skip=True):
    order = np.argsort(-score(table, unused), kind="stable")
    return order[~np.isin(order, unused if skip else [])][:count].tolist()


def ranked_by(score):
    return lambda table, unused, count: ranked(table, unused, count, score)


def rewind_cases():
    stories = [
        "a tin",
        "once upo",
        "once upon",
        "a ",
        " upo",
        "a cafè",
        "a café",
        "had te",
        "a Zyxx",
        "a on",
    ]
    links = [
        "is http:",
        "is http:/",
        "the las",
        "one lis",
        "the cat.",
        "is http://do",
        " an",
        " las",
    ]
    stories += snippets(STORY, 3)
    for (_, tok), prompts in [(STORY_TOY, stories), (LINK_TOY, links)]:
        for prompt in prompts:
            spelled_out = list(prompt.encode())  # these tokenizers' first 256 ids are the bytes
            yield from ((tok, ids) for ids in (tok.encode(prompt), spelled_out) if len(ids) > 1)


def rewound(tok, ids, choose=min, fits=bytes.startswith):
    """`choose` picks among the places where the prompt can be cut."""
    spelled = {i: tok.token_bytes(i) for i in range(tok.vocab_size)}
    tails = {cut: b"".join(map(spelled.get, ids[cut:])) for cut in range(1, len(ids))}
    options = {cut: [i for i in spelled if fits(spelled[i], t)] for cut, t in tails.items()}
    cut = choose([cut for cut in options if options[cut]])
    return ids[:cut], options[cut]


def starts_as_text(piece, tail):
    return piece.decode(errors="replace").startswith(tail.decode(errors="replace"))


def before_the_first_gap(cuts):
    return max(cut for cut in cuts if cut - 1 not in cuts)


def in_order(answer):
    kept, allowed = plain(answer)
    return [kept, sorted(allowed)]


EXERCISES = [
    Pencil(
        id="09-heal-by-hand",
        title="Heal a prompt by hand",
        variable="by_hand",
        points=1,
        expected={
            "allowed ids": [i for i, piece in enumerate(AFTER_A) if piece in FITTING],
            "probability of the winner": max(FITTING.values()) / sum(FITTING.values()),
            "text": "a" + max(FITTING, key=FITTING.get),
        },
        tidy=forgiving,
        hints=[
            "Take `␣ti` off the prompt. Which column applies to what is left?",
            "A token is allowed if its first three characters are the space, `t` and `i`.",
            "Divide the greatest probability of an allowed token by the sum for all of them. The "
            "winner takes the place of what you took back.",
        ],
        mistakes=[
            Mistake(
                "an allowed token missed",
                "A token has to start with what was taken back. It does not have to be longer.",
                like={"allowed ids": [2, 3]},
            ),
            Mistake(
                "a token that is too short allowed",
                "`␣t` is shorter than what was taken back, so choosing it would lose the typed `i`.",
                like={"allowed ids": [0, 1, 2, 3], "probability of the winner": 0.48},
                when=lambda yours: 0 in yours["allowed ids"],
            ),
            Mistake(
                "the leading space ignored",
                "The space is part of `␣ti`, and `tin` does not start with one.",
                like={"allowed ids": [1, 2, 3, 5], "probability of the winner": 0.55},
                when=lambda yours: {5, 6} & set(yours["allowed ids"]) == {5},
            ),
            Mistake(
                "probabilities not scaled up",
                "Once the other tokens are ruled out, the allowed ones must add up to 1.",
                like={"probability of the winner": 0.12},
                when=lambda yours: yours["probability of the winner"] == AFTER_A[" time"],
            ),
            Mistake(
                PROMPT_LEFT_OUT,
                "That is one token alone. The whole text starts with the part of the prompt that was kept.",
                like={"text": " time"},
                when=lambda yours: yours["text"] in map(str.strip, AFTER_A),
            ),
            Mistake(
                NOT_TAKEN_BACK,
                "Healing takes `␣ti` off the prompt. Check both things that follow: the "
                "probabilities are those after `a` alone, and the winner replaces `␣ti` in the "
                "text.",
                like={"text": "a tiger"},
                when=lambda yours: (
                    yours["text"] in ("a tiara", "a tiger", "a ti time", "a ti tiger", "a titime")
                ),
            ),
            Mistake(
                "the winner not among the allowed",
                "The winner is the likeliest of the tokens that start with what was taken back, "
                "and not of all tokens.",
                like={"text": "a tea"},
            ),
        ],
    ),
    Pencil(
        id="09-perplexity",
        title="Two perplexities by hand",
        variable="compared",
        points=2,
        expected={
            "perplexity of A": prod(WORDS) ** (-1 / len(WORDS)),
            "perplexity of B": prod(SCRAPS) ** (-1 / len(SCRAPS)),
            "higher probability": "equal",
        },
        tidy=forgiving,
        hints=[
            "For each model, multiply its probabilities, and count how many there are.",
            "Turn the product upside down. Then take the third root for A, and the sixth for B.",
            "Four probabilities of 1/3 multiply to 1/81, and 3 × 3 × 3 × 3 = 81, so their perplexity "
            "is 3. For the last entry, compare the products and not the perplexities.",
        ],
        mistakes=[
            Mistake(
                "the root forgotten",
                "That is 1 over the product. Perplexity is per token, so take the nth root.",
                like={"perplexity of A": 64, "perplexity of B": 64},
                when=lambda yours: yours["perplexity of A"] == 1 / prod(WORDS),
            ),
            Mistake(
                "the first token counted",
                "A has four tokens but three probabilities, so take the third root.",
                like={"perplexity of A": 2.8, "perplexity of B": 1.8},
                when=lambda yours: abs(yours["perplexity of A"] - prod(WORDS) ** (-1 / 4)) < 0.05,
            ),
            Mistake(
                "not turned upside down",
                "That is the typical probability of a token. Perplexity is 1 divided by it.",
                like={"perplexity of A": 0.25, "perplexity of B": 0.5},
                when=lambda yours: yours["perplexity of A"] == round(prod(WORDS) ** (1 / 3), 2),
            ),
            Mistake(
                "added instead of multiplied",
                "That comes from an ordinary average. Multiply the probabilities and take a root.",
                like={"perplexity of A": 4.666666666666667, "perplexity of B": 2.3333333333333335},
                when=lambda yours: any(
                    abs(yours["perplexity of A"] - mean) < 0.05
                    for mean in (3 / sum(WORDS), sum(1 / p for p in WORDS) / 3)
                ),
            ),
            Mistake(
                "perplexities compared across tokenizers",
                "B's perplexity is an average over more tokens. The probability of the whole text "
                "is the product, so compare the two products.",
                like={"higher probability": "B"},
            ),
            Mistake(
                "certain tokens left out",
                "A probability of 1 is still a token's probability, and counts in the root.",
                like={"perplexity of B": 2.83},
            ),
            Mistake(
                "bits given as perplexity",
                "That is the number of bits for each token. Perplexity is 2 to that power.",
                like={"perplexity of A": 2, "perplexity of B": 1},
            ),
            Mistake(
                "fewer tokens taken for likelier",
                "The number of tokens does not decide it. Multiply each model's probabilities, and "
                "compare the products.",
                like={"higher probability": "A"},
            ),
        ],
    ),
    Code(
        id="09-surprise",
        title="The most surprising token",
        variable="most_surprising",
        points=2,
        parameters=["model", "ids"],
        reference=least_expected,
        cases=surprise_cases,
        hints=[
            "One call of `model(ids)` gives all that you need. Turn its rows into probabilities.",
            "The probability of the token at position `p` is in row `p - 1`, in column `ids[p]`.",
            "Go through the positions from 1 to `len(ids) - 1`, and keep the one whose probability "
            "is lowest. `min` with a `key` does that.",
        ],
        mistakes=[
            Mistake(
                "an earlier copy of the id found",
                "An id can occur twice, and `ids.index` finds the first. Keep the position itself.",
                like=lambda model, ids: ids.index(ids[least_expected(model, ids)]),
            ),
            Mistake(
                "the row returned instead of the position",
                "Row 0 predicts the token at position 1. Add 1 to the row that you found.",
                like=lambda model, ids: least_expected(model, ids) - 1,
            ),
            Mistake(
                "one row out",
                "Row `p` scores what comes after position `p`. Look the token up in row `p - 1`.",
                like=lambda model, ids: least_expected(model, ids, rows=slice(1, None)),
            ),
            Mistake(
                "the wrong token looked up",
                "Row `i` scores what comes next, so its column is `ids[i + 1]` and not `ids[i]`.",
                like=own_column,
            ),
            Mistake(
                "logits compared across rows",
                "Each row of logits has its own scale. Apply softmax before you compare rows.",
                like=lambda model, ids: least_expected(model, ids, normalize=False),
            ),
            Mistake(
                "the likeliest token found",
                "The most surprising token is the one with the lowest probability.",
                like=lambda model, ids: int(given(model, ids).argmax()) + 1,
            ),
            Mistake(
                "the id returned instead of the position",
                "That is a token's id. Return where it stands in `ids`.",
                like=lambda model, ids: ids[least_expected(model, ids)],
            ),
            Mistake(
                "the model's own doubt measured",
                "Look at the probability of the token that really came, `ids[p]`, and not at the "
                "highest in the row.",
                like=lambda model, ids: (
                    int(
                        (model(ids).max(axis=1) - np.logaddexp.reduce(model(ids), axis=1))[
                            :-1
                        ].argmin()
                    )
                    + 1
                ),
            ),
        ],
        rules=[
            Rule(
                "not a position from 1 on",
                "Your result is not between 1 and `len(ids) - 1`. Check that it is a position in "
                "`ids`, and not an id, a row or a probability. If you use `ids.index`, mind that "
                "an id can occur twice.",
                broken=lambda yours, right, model, ids: not 0 < yours < len(ids),
            ),
            Rule(
                "the last token",
                "Here the most surprising token is the last one, which has to be looked at too.",
                on=lambda model, ids: least_expected(model, ids) == len(ids) - 1,
            ),
            Rule(
                "rows on different scales",
                "Here the lowest logit is not the lowest probability. Check that softmax is "
                "applied to each whole row by itself, before you pick the token's entry.",
                on=differ(least_expected, functools.partial(least_expected, normalize=False)),
            ),
        ],
    ),
    WithToys(
        id="09-healing",
        title="Write with token healing",
        variable="complete",
        points=3,
        parameters=["model", "tok", "prompt", "count"],
        reference=healed,
        cases=healing_cases,
        hints=[
            "Encode the prompt and take its last id off. Treat the first choice apart from the rest.",
            "List the ids whose `tok.token_bytes` start with the bytes of the id that you took off. "
            "Of those, append the one with the highest logit in the last row.",
            "Then, `count - 1` times, run the model on the ids so far and append the `argmax` of the "
            "last row. Decode all of the ids together.",
        ],
        mistakes=[
            Mistake(
                ANYWHERE,
                "The new token must start with those bytes. Use `startswith` and not `in`.",
                like=lambda *arguments: healed(*arguments, fits=bytes.__contains__),
            ),
            Mistake(
                "no healing",
                "This goes on from the prompt as it is. Take its last token back first.",
                like=lambda *arguments: healed(*arguments, back=0, strict=0),
            ),
            Mistake(
                NOT_TAKEN_BACK,
                "The last token is still in your ids, so its text comes out twice. Remove it.",
                like=lambda *arguments: healed(*arguments, back=0),
            ),
            Mistake(
                "any token allowed",
                "The first choice must start with the bytes taken back, or typed text gets lost.",
                like=lambda *arguments: healed(*arguments, strict=0),
            ),
            Mistake(
                "every choice constrained",
                "Only the first choice has to start with those bytes. After it, allow every token.",
                like=lambda *arguments: healed(*arguments, strict=99),
            ),
            Mistake(
                BACKWARDS,
                "The new token must start with the old one, and not the old with the new.",
                like=lambda *arguments: healed(*arguments, fits=lambda a, b: b.startswith(a)),
            ),
            Mistake(
                AS_TEXT,
                "This prompt's last token is part of a character, and all such tokens decode to "
                "the same `�`. Compare `tok.token_bytes` instead.",
                like=lambda *arguments: healed(*arguments, read="decode"),
            ),
            Mistake(
                "ruled out with a logit of 0",
                "Logits can be negative, so 0 may still win. Rule a token out with `-np.inf`.",
                like=first_chosen_by(lambda logits, allowed: np.where(allowed, logits, 0).argmax()),
            ),
            Mistake(
                "a place in the list taken for an id",
                "`argmax` over the allowed logits gives a place in that short list. Look up the id "
                "that stands there.",
                like=first_chosen_by(lambda logits, allowed: logits[allowed].argmax()),
            ),
            Mistake(
                "the same logits used again",
                "Each new token changes what comes next. Run the model again on all the ids so far.",
                like=from_one_row,
            ),
            Mistake(
                "the first row used",
                "Row 0 scores what follows the first id. The next token's logits are in the last row.",
                like=lambda model, *rest: healed(lambda ids: model(ids[:1]), *rest),
            ),
            Mistake(
                "one token too many",
                "The healed token is the first of the `count` tokens, so `count - 1` follow it.",
                like=lambda model, tok, prompt, count: healed(model, tok, prompt, count + 1),
            ),
            Mistake(
                PROMPT_LEFT_OUT,
                "Return the whole text: decode the ids that you kept as well as the new ones.",
                like=lambda *case: healed(*case).partition(" ")[2] or healed(*case),
                when=only_the_end,
            ),
            Mistake(
                "scored before the token is taken back",
                "The first choice replaces the last token, so the model must read the prompt "
                "without it.",
                like=first_chosen_by(
                    lambda logits, allowed: np.where(allowed, logits, -np.inf).argmax(), stale=True
                ),
            ),
        ],
        rules=[
            Rule(
                "a last token that is part of a character",
                "Here the prompt's last token is only part of a character. Check that you take "
                "back an id, compare bytes and not text, and decode all the ids together at the "
                "end.",
                on=lambda model, tok, prompt, count: (
                    "\ufffd" in tok.decode(tok.encode(prompt)[-1:])
                ),
            ),
            Rule(
                "more than one token to choose",
                "Here `count` is above 1. After the healed token come `count - 1` free choices, "
                "each from the last row for all the ids so far.",
                on=lambda model, tok, prompt, count: count > 1,
            ),
            Rule(
                "the same token chosen again",
                "Here the best choice is the very token that was taken back. It starts with its "
                "own bytes, so it is allowed.",
                on=lambda model, tok, prompt, count: healed(model, tok, prompt, 1) == prompt,
            ),
            Rule(
                "typed text lost",
                "Your result does not start with the whole prompt. Check that you take back just "
                "one id, that the first new token's bytes start with all of its bytes, space "
                "included, and that you decode the kept ids too.",
                broken=lambda yours, right, model, tok, prompt, count: not yours.startswith(prompt),
            ),
            Rule(
                "another first choice",
                "Your text does not go on with the right first token. That is the likeliest of "
                "all the tokens that start with the bytes taken back. Check that you take back "
                "one whole id, which tokens you allow, and that the logits are the last row for "
                "the ids that are kept.",
                broken=lambda yours, right, model, tok, prompt, count: (
                    yours.startswith(prompt) and not yours.startswith(healed(model, tok, prompt, 1))
                ),
            ),
        ],
    ),
    Code(
        id="09-under-trained",
        title="Detect under-trained tokens",
        variable="under_trained",
        points=2,
        parameters=["embeddings", "unused", "count"],
        reference=ranked,
        cases=table_cases,
        hints=[
            "First make one row: the mean of `embeddings[unused]` along `axis=0`.",
            "`embeddings @ row` gives every dot product at once, and "
            "`np.linalg.norm(embeddings, axis=1)` every row's length.",
            "`np.argsort` puts the smallest first, so sort the negated cosines. Drop the ids in "
            "`unused`, and only then take the first `count`.",
        ],
        mistakes=[
            Mistake(
                "cut short before the unused ids are dropped",
                "Drop the unused ids first, and take `count` of those that are left.",
                like=lambda table, unused, count: [
                    i for i in ranked(table, unused, count, skip=False) if i not in unused
                ],
            ),
            Mistake(
                "least alike first",
                "Sorting puts the lowest cosine first. The suspects have the highest.",
                like=ranked_by(lambda table, unused: -cosine(table, unused)),
            ),
            Mistake(
                "not divided by each row's length",
                "A dot product favours long rows. Divide by each row's own length: that is "
                "`np.linalg.norm`, with `axis=1` for a whole table, and not `len`.",
                like=ranked_by(dot),
            ),
            Mistake(
                "distance instead of cosine",
                "A row can be far from the mean and still point the same way. Use the cosine.",
                like=ranked_by(lambda t, unused: -((t - t[unused].mean(axis=0)) ** 2).sum(axis=1)),
            ),
            Mistake(
                "the cosine's sign dropped",
                "A cosine near −1 means that the row points the other way. Don't use `abs`.",
                like=ranked_by(lambda table, unused: abs(cosine(table, unused))),
            ),
            Mistake(
                "ids shifted by deleting rows",
                "Deleting the unused rows renumbers the rest. Rank them all, and then drop those ids.",
                like=lambda table, unused, count: [
                    i - sum(u < i for u in unused) for i in ranked(table, unused, count)
                ],
            ),
            Mistake(
                "the mean of all rows",
                "Average only the rows in `unused`: they are the ones known to be untrained.",
                like=ranked_by(lambda table, unused: cosine(table, list(range(len(table))))),
            ),
        ],
        rules=[
            Rule(
                "an unused id in the result",
                "Your result holds an id from `unused`. If you delete those rows, check how a "
                "place in the smaller table is turned back into its id: no single offset does "
                "that. If you keep the rows, drop them by id, since they need not rank first, and "
                "a score of 0 beats a negative cosine.",
                broken=lambda yours, right, table, unused, count: set(yours) & set(unused),
            ),
            Rule(
                "too few or too many ids",
                "Your list does not have `count` ids. Check where you cut it short, and that this "
                "comes after the unused ids are dropped.",
                broken=lambda yours, right, *_: len(yours) != len(right),
            ),
            Rule(
                "not highest first",
                "These are the right ids, in another order. Check that the highest cosine comes "
                "first, and that no later step reorders them. If so, check the cosine: it is to "
                "the mean of the unused rows as they are, and is divided by each row's own "
                "length.",
                broken=lambda yours, right, *_: sorted(yours) == sorted(right),
            ),
            Rule(
                "several unused rows",
                "Here there are several unused rows. Average them as they are, column by column, "
                "and take each cosine to that one mean.",
                on=lambda table, unused, count: len(unused) > 1,
            ),
        ],
    ),
    Code(
        id="09-rewind",
        title="Go back as far as it takes",
        variable="rewind",
        points=3,
        parameters=["tok", "ids"],
        reference=rewound,
        cases=rewind_cases,
        tidy=in_order,
        hints=[
            "Each place to cut gives a tail: the bytes of all the ids from there on, joined.",
            "`b''.join(...)` joins bytes. For one tail, list the ids whose bytes start with it.",
            "Try the longest tail first, by cutting at 1, then at 2, and so on. Return at the first "
            "cut whose list is not empty.",
        ],
        mistakes=[
            Mistake(
                "only one token taken back",
                "Your result never takes back more than one token, but several together can be the "
                "start of a longer token. Either the longer tails are not tried, or their bytes are "
                "not joined in the order of the text, or the longest that fits is not the one kept.",
                like=lambda tok, ids: rewound(tok, ids, max),
            ),
            Mistake(
                "stopped at the first tail that fails",
                "No token starts with `po`, and yet one starts with `␣upo`. Try every tail.",
                like=lambda tok, ids: rewound(tok, ids, before_the_first_gap),
            ),
            Mistake(
                BACKWARDS,
                "A token must start with the tail, and not the tail with the token.",
                like=lambda tok, ids: rewound(tok, ids, fits=lambda a, b: b.startswith(a)),
            ),
            Mistake(
                "longer tokens left out",
                "List every token that starts with the tail, and not just one that equals it.",
                like=lambda tok, ids: rewound(tok, ids, fits=bytes.__eq__),
            ),
            Mistake(
                ANYWHERE,
                "A token must start with the tail. Use `startswith` and not `in`.",
                like=lambda tok, ids: rewound(tok, ids, fits=bytes.__contains__),
            ),
            Mistake(
                AS_TEXT,
                "The last id here is part of a character, and you allow tokens that do not fit "
                "it. As text, all such parts look alike, so check that you join and compare "
                "`tok.token_bytes`.",
                like=lambda tok, ids: rewound(tok, ids, fits=starts_as_text),
                when=lambda yours, tok, ids: (
                    "\ufffd" in tok.decode(ids[-1:]) and set(yours[1]) - set(rewound(tok, ids)[1])
                ),
            ),
            Mistake(
                "pieces returned instead of ids",
                "Both lists should hold ids.",
                like=lambda tok, ids: [[*map(tok.token_bytes, part)] for part in rewound(tok, ids)],
                when=lambda yours, tok, ids: isinstance(yours[1][0], bytes | str),
            ),
        ],
        rules=[
            Rule(
                "every id taken back",
                "At least one id is kept, so the first is never taken back.",
                broken=lambda yours, *_: yours[0] == [],
            ),
            Rule(
                "too few ids taken back",
                "You keep too many ids: some token starts with a longer tail. Check that you try "
                "every cut from position 1 on, even if a shorter tail fits or fails, and keep "
                "only the ids before it. A tail's bytes are joined in order, and a token may be "
                "longer than the tail.",
                broken=lambda yours, right, tok, ids: yours[0] == ids[: len(yours[0])] > right[0],
            ),
            Rule(
                "too many ids taken back",
                "No token starts with all the bytes that your first list leaves out. Check that "
                "you keep every id before the longest tail that fits, and not before the last "
                "tail that you tried.",
                broken=lambda yours, right, tok, ids: yours[0] == ids[: len(yours[0])] < right[0],
            ),
            Rule(
                "other tokens than those that fit",
                "You keep the right ids, but your second list is wrong. It holds, once each, "
                "every id whose bytes start with that same tail, even one that equals it. Check "
                "that it is not left from another tail, and that you search the whole vocabulary.",
                broken=lambda yours, right, *_: yours[0] == right[0],
            ),
        ],
    ),
]
