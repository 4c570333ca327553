"""Checks for problem set 3."""

import math
import random
from dataclasses import dataclass

from minbpe_course.checking import Code, Mistake, Rule
from minbpe_course.practice import bugs
from minbpe_course.practice.sets import find_the_bug, pencil_problem

TEMPLATE = 3  # tokens for each message
MESSAGES = ["", "hi", "yes", "the tea", "is the tea hot", "茶", "🍵🍵", "then the other one", "no"]
TOKENS = [" t", " to", " top", " toy", " toys", " tea", "to", "top", " stop", " a", " To"]


def in_rows(values, width, filler):
    count = math.ceil(len(values) / width)
    padded = values + [filler] * width
    return [padded[row * width :][:width] for row in range(count)]


def packed(documents, width, end_id, keep=len):
    ids = sum((document + [end_id] for document in documents), [])
    ids = ids[: keep(ids)]
    return in_rows(ids, width, end_id), in_rows([1] * len(ids), width, 0)


def masked_by_id(documents, width, end_id):
    rows, _ = packed(documents, width, end_id)
    return rows, [[int(token != end_id) for token in row] for row in rows]


def padded_with_zeros(documents, width, end_id):
    rows, mask = packed(documents, width, end_id)
    return [[token * bit for token, bit in zip(*line)] for line in zip(rows, mask)], mask


def pack_cases():
    yield from [([], 2, 0), ([[]], 2, 9), ([[5]], 2, 9), ([[5]], 1, 0), ([[9, 5]], 4, 9)]
    rng = random.Random(1)
    for _ in range(50):
        documents = [rng.choices(range(8), k=rng.randint(0, 5)) for _ in range(rng.randint(1, 4))]
        yield documents, rng.randint(1, 5), rng.choice([0, 9])


@dataclass(frozen=True)
class Toy:
    """A tokenizer with a token for every so many bytes."""

    bytes_per_token: int

    def __repr__(self):
        return f"<a tokenizer whose tokens are {self.bytes_per_token} bytes long>"

    def encode(self, text):
        return list(text.encode()[:: self.bytes_per_token])


def cost(messages, encode, template=TEMPLATE):
    return sum(len(encode(message)) + template for message in messages)


def fitted(messages, encode, room, template=TEMPLATE):
    options = ([messages[0], *messages[first:]] for first in range(1, len(messages)))
    return next((kept for kept in options if cost(kept, encode, template) <= room), None)


def with_gaps(messages, tok, window, reply):
    kept = messages[:1]
    for message in reversed(messages[1:]):
        if cost([*kept, message], tok.encode) <= window - reply:
            kept.insert(1, message)
    return kept if len(kept) > 1 else None


def has_a_gap(yours, messages, tok, window, reply):
    return len(yours) > 1 and yours == with_gaps(messages, tok, window, reply)


def instructions_free(messages, tok, window, reply):
    return fitted(messages, tok.encode, window - reply + cost(messages[:1], tok.encode))


def chat_cases():
    for window in [8, 9, 12, 13, 14, 24, 25]:
        yield ["a", "b", "a long one", "c"], Toy(1), window, 1
    rng = random.Random(2)
    for _ in range(50):
        messages = rng.choices(MESSAGES, k=rng.randint(2, 5))
        newest = messages[rng.randint(1, len(messages) - 1) :]
        tok, reply = Toy(rng.randint(1, 3)), rng.randint(0, 6)
        just_enough = cost([messages[0], *newest], tok.encode) + reply
        yield messages, tok, just_enough + rng.choice([-1, 0, 0, 2, 5]), reply


def continuations(probs, typed):
    return {
        token.removeprefix(typed): p
        for token, p in probs.items()
        if token.startswith(typed) and len(token) > len(typed)
    }


def letter_shares(probs, typed, combine=sum):
    rests = continuations(probs, typed)
    letters = {rest[0]: combine([rests[r] for r in rests if r[0] == rest[0]]) for rest in rests}
    return {letter: p / sum(letters.values()) for letter, p in letters.items()}


def keyboard_cases():
    yield from [
        ({"a": 1.0}, ""),
        ({"a": 1.0}, "a"),
        ({"a": 1.0}, "b"),
        ({"ab": 0.5, "b": 0.5}, "a"),
    ]
    yield {"aab": 0.25, "aac": 0.25, "ab": 0.5}, "a"
    rng = random.Random(3)
    for _ in range(60):
        tokens = rng.sample(TOKENS, rng.randint(2, 6))
        probs = {token: rng.randint(1, 16) / 100 for token in tokens}
        yield probs, rng.choice(["", " ", " t", " to", " to", "t", "to"])


def same_shares(expected, yours):
    is_close = (math.isclose(expected[key], yours[key], rel_tol=1e-6) for key in expected)
    return expected.keys() == yours.keys() and all(is_close)


EXERCISES = [
    pencil_problem(
        "S3", "batch", 2, "Draw the batch: a row for each text, and a box for each id in it."
    ),
    pencil_problem(
        "S3", "budget", 2, "Write the text out token by token, and mark where the room runs out."
    ),
    pencil_problem(
        "S3", "healing", 2, "Cross out each token that does not start with what was taken back."
    ),
    find_the_bug(
        "S3",
        bugs.pipeline_lineup,
        "An unknown word hides most faults, so use the vocabulary's own words. Three of the faults "
        "show only on a text that is too long.",
    ),
    Code(
        id="S3-pack",
        title="Pack documents into rows",
        variable="pack",
        points=3,
        parameters=["documents", "width", "end_id"],
        reference=packed,
        cases=pack_cases,
        hints=[
            "Make one long list first, and cut it into rows afterwards.",
            "The ids can't tell you which `end_id` is padding. Make a row's mask from its length "
            "before you pad it.",
        ],
        mistakes=[
            Mistake(
                "the mask made from the ids",
                "The `end_id` that ends a document is a real token, which the model must read. Only "
                "the padding gets a 0.",
                like=masked_by_id,
            ),
            Mistake(
                "no end after the last document",
                "`end_id` goes after every document, and not only between them.",
                like=lambda *arguments: packed(*arguments, keep=lambda ids: len(ids) - 1),
            ),
            Mistake(
                "the short last row dropped",
                "The ids that are left over make one more row, which is padded.",
                like=lambda documents, width, end_id: packed(
                    documents, width, end_id, keep=lambda ids: len(ids) // width * width
                ),
            ),
            Mistake(
                "padded with zeros",
                "The rows are padded with `end_id`, which need not be 0.",
                like=padded_with_zeros,
            ),
        ],
        rules=[
            Rule(
                "an empty document",
                "Here a document is empty. It still gets its `end_id`.",
                on=lambda documents, *_: [] in documents,
            ),
            Rule(
                "a row of another width",
                "One of your rows or masks does not have `width` entries. Check that you cut the "
                "whole joined list into rows, and pad both the last row and its mask to that "
                "width.",
                broken=lambda yours, right, documents, width, _: any(
                    len(row) != width for part in yours for row in part
                ),
            ),
            Rule(
                "ids that fill their rows exactly",
                "Here no row is left partly filled, so there is no padding: no further row, and "
                "no 0 in the mask.",
                on=lambda *case: all(map(all, packed(*case)[1])),
            ),
            Rule(
                "a wrong mask",
                "Your rows are right. The mask has a 1 for every id of the joined list, with each "
                "document's `end_id`, and a 0 only for the padding.",
                broken=lambda yours, right, *_: yours[0] == right[0],
            ),
            Rule(
                "more than one document",
                "Here there are several documents. Each is followed by one `end_id`, and the next "
                "goes straight on in the same row.",
                on=lambda documents, *_: len(documents) > 1,
            ),
        ],
    ),
    Code(
        id="S3-chat",
        title="A chat that has grown too long",
        variable="fit_chat",
        points=3,
        parameters=["messages", "tok", "window", "reply"],
        reference=lambda messages, tok, window, reply: fitted(messages, tok.encode, window - reply),
        cases=chat_cases,
        hints=[
            "First work out the room that is left after the reply and the instructions.",
            "Go backwards from the newest message, and stop at the first that does not fit.",
        ],
        mistakes=[
            Mistake(
                "no room left for the reply",
                "The window holds the messages and the reply together.",
                like=lambda messages, tok, window, reply: fitted(messages, tok.encode, window),
            ),
            Mistake(
                "characters counted",
                "A message's length in characters is not its length in tokens. Use `tok.encode`.",
                like=lambda messages, tok, window, reply: fitted(messages, list, window - reply),
            ),
            Mistake(
                "the template's tokens forgotten",
                "Each message costs 3 tokens more than its own, and so do the instructions.",
                like=lambda messages, tok, window, reply: fitted(
                    messages, tok.encode, window - reply, template=0
                ),
            ),
            Mistake(
                "the instructions not counted",
                "The first message always stays, but it takes up room like any other.",
                like=instructions_free,
            ),
            Mistake(
                "no template for the instructions",
                "The instructions are a message too, so they also cost 3 tokens more.",
                like=lambda messages, tok, window, reply: fitted(
                    messages, tok.encode, window - reply + TEMPLATE
                ),
            ),
            Mistake(
                "an exact fit refused",
                "Messages that use up the very last token of the room still fit.",
                like=lambda messages, tok, window, reply: fitted(
                    messages, tok.encode, window - reply - 1
                ),
            ),
            Mistake(
                "a gap in the chat",
                "Stop at the first message that does not fit, even if an older one is shorter.",
                like=with_gaps,
                when=has_a_gap,
            ),
            Mistake(
                "the template counted once",
                "The 3 tokens of the template are added for each message, and not once for the chat.",
                like=lambda messages, tok, window, reply: fitted(
                    messages, tok.encode, window - reply - TEMPLATE, template=0
                ),
            ),
        ],
        rules=[
            Rule(
                "the newest message does not fit",
                "Here the instructions and the newest message do not fit together, each with 3 "
                "tokens more and with room for the reply. Then the answer is `None`.",
                broken=lambda yours, right, *_: right is None,
            ),
            Rule(
                "the instructions sent twice",
                "The first message stays in any case, so leave it out when you go back through the "
                "others.",
                broken=lambda yours, right, messages, *_: (
                    yours.count(messages[0]) > messages.count(messages[0])
                ),
            ),
            Rule(
                "the messages out of order",
                "These are the right messages. Send the instructions first, and the others from "
                "the oldest to the newest.",
                broken=lambda yours, right, *_: sorted(yours) == sorted(right),
            ),
            Rule(
                "the instructions not first",
                "Your list does not start with the first message. That always stays, unchanged "
                "and in front, and only the others can be forgotten.",
                broken=lambda yours, right, *_: yours[0] != right[0],
            ),
            Rule(
                "not the newest messages",
                "After the instructions, your list is not the end of the chat. Keep the newest "
                "messages, in their order, each one whole and with no gap.",
                broken=lambda yours, right, messages, *_: (
                    yours[1:] != messages[len(messages) - len(yours) + 1 :]
                ),
            ),
            Rule(
                "too much kept",
                "Your messages and the reply do not fit in the window together. Check that each "
                "message costs its tokens and 3 more, the instructions too, and that you test "
                "whether it fits before you keep it.",
                broken=lambda yours, right, *_: len(yours) > len(right),
            ),
            Rule(
                "too little kept",
                "More fits than you keep. A message costs only its tokens and 3 more, `reply` is "
                "taken off once, and an exact fit is allowed.",
                broken=lambda yours, right, *_: len(yours or []) < len(right),
            ),
        ],
    ),
    Code(
        id="S3-keyboard",
        title="A keyboard that guesses the next letter",
        variable="next_letters",
        points=3,
        parameters=["probs", "typed"],
        reference=letter_shares,
        cases=keyboard_cases,
        same=same_shares,
        hints=[
            "As in token healing, only tokens that start with what was typed are possible.",
            "Several tokens may go on with the same character. Add them up, and then divide by "
            "the total of all that you have added.",
        ],
        mistakes=[
            Mistake(
                "one token for each letter",
                "Where several tokens go on with the same character, add their probabilities.",
                like=lambda probs, typed: letter_shares(probs, typed, combine=lambda ps: ps[-1]),
            ),
            Mistake(
                "longer tokens left out",
                "A token may go on for several characters. It counts for the first of them.",
                like=lambda probs, typed: letter_shares(
                    {token: p for token, p in probs.items() if len(token) == len(typed) + 1}, typed
                ),
            ),
            Mistake(
                "spaces ignored",
                "A space is a character of the token: `to` does not start with a space.",
                like=lambda probs, typed: letter_shares(
                    {token.strip(): p for token, p in probs.items()}, typed.strip()
                ),
            ),
            Mistake(
                "tokens counted instead of their probabilities",
                "Each token adds its probability to its next character, and not 1.",
                like=lambda probs, typed: letter_shares(dict.fromkeys(probs, 1), typed),
            ),
        ],
        rules=[
            Rule(
                "a token that is finished",
                "Here a token equals `typed`. It has no next character, so leave it out, also from "
                "the total.",
                on=lambda probs, typed: typed in probs,
            ),
            Rule(
                "keys that are not single characters",
                "One of your keys is not a single character. A key is the one that comes next, "
                "`token[len(typed)]`, and a token that equals `typed` has none.",
                broken=lambda yours, *_: any(len(key) != 1 for key in {**yours}),
            ),
            Rule(
                "other characters than can come next",
                "A token counts only if it starts with all of `typed`, spaces and capitals "
                "included. Its next character is `token[len(typed)]`.",
                broken=lambda yours, right, *_: yours.keys() != right.keys(),
            ),
            Rule(
                "tokens with the same next character",
                "Here several tokens go on with the same character, and their probabilities add "
                "up. Check that a later one does not replace an earlier one in your dict.",
                on=lambda *case: len(letter_shares(*case)) < len(continuations(*case)),
            ),
            Rule(
                "shares that do not add up to 1",
                "Your shares do not add up to 1. Check that each is divided by one total, that of "
                "just the tokens that go on from `typed`. Check too that each of those tokens is "
                "added to its character's share, and that nothing is rounded.",
                broken=lambda yours, *_: not math.isclose(sum(yours.values()), 1),
            ),
        ],
    ),
]
