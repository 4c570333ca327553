"""Checks for problem set 1."""

import random
from itertools import chain, pairwise

from minbpe import bpe
from minbpe_course.checking import Code, Mistake, Rule
from minbpe_course.practice import bugs
from minbpe_course.practice.sets import find_the_bug, pencil_problem


def uses(program, pair):
    return len(program) - len(bpe.merge(tuple(program), pair))


def macro(programs, uses=uses):
    pairs = dict.fromkeys(pair for program in programs for pair in pairwise(program))
    saved = {pair: sum(uses(program, pair) for program in programs) for pair in pairs}
    if not saved:
        return None
    top = max(saved.values())
    return min(pair for pair in saved if saved[pair] == top), top


def macro_cases():
    yield from [([],), ([[]],), ([["up"]],), ([["up"], ["go"]],), ([["up", "go"]],)]
    yield from [([["up", "go", "on"]],), ([["up"] * 3],), ([["go", "on"] * 2],)]
    yield ([["go", "on"], ["go", "on"]],)
    yield ([["up"] * 4 + ["go"], ["go", "on"], ["go", "on"], ["go", "on"]],)
    yield ([["go", "on"], ["goo", "n"], ["goo", "n"]],)
    yield ([["go", "on"], ["ago", "only"]],)  # one command is part of another
    rng = random.Random(1)
    for _ in range(60):
        lengths = [rng.randint(0, 7) for _ in range(rng.randint(1, 3))]
        yield ([rng.choices(["up", "up", "go", "left"], k=length) for length in lengths],)


def surviving(merges, banned):
    def stays(rank):
        sources = ["".join(merges[i]) for i in range(rank) if is_kept[i]]
        missing = [half for half in merges[rank] if half[1:] and half not in sources]
        return not missing and "".join(merges[rank]) != banned

    is_kept = []
    for rank in range(len(merges)):
        is_kept.append(stays(rank))
    return [pair for pair, kept in zip(merges, is_kept) if kept]


def lost_for_good(merges, banned, may_be_remade=False):
    """A token counts as gone once any merge that makes it has gone."""
    gone, kept = {banned}, []
    for pair in merges:
        token = "".join(pair)
        if gone.intersection(pair) or token == banned or (token in gone and not may_be_remade):
            gone.add(token)
        else:
            kept.append(pair)
    return kept


def ban_cases():
    yield from [([], "ab"), ([("a", "b")], "ab"), ([("a", "b")], "ba")]
    yield [("a", "b"), ("ab", "c"), ("abc", "d")], "ab"
    yield [("c", "d"), ("ab", "c"), ("a", "b"), ("b", "c"), ("bc", "d")], "cd"  # `ab` comes late
    yield [("a", "b"), ("b", "c"), ("ab", "c"), ("a", "bc"), ("abc", "d")], "ab"
    yield [("a", "b"), ("b", "c"), ("a", "bc"), ("ab", "c"), ("d", "abc")], "ab"
    yield [("a", "b"), ("b", "c"), ("ab", "c"), ("abc", "d"), ("a", "bc")], "ab"
    yield [("a", "b"), ("b", "c"), ("ab", "c"), ("a", "bc")], "abc"
    rng = random.Random(2)
    for _ in range(60):
        merges, tokens = [], list("abc")
        for _ in range(rng.randint(2, 7)):
            pair = rng.choice(tokens), rng.choice(tokens)
            if pair not in merges:
                merges.append(pair)
                tokens.append("".join(pair))
        yield merges, rng.choice(tokens[3:6])


def first_bytes(tokens, count):
    """The tokens cut down to their first `count` bytes in all. Some may be left empty."""
    starts = [len(b"".join(tokens[:i])) for i in range(len(tokens))]
    return [token[: max(0, count - start)] for token, start in zip(tokens, starts)]


def all_but_the_last_character(tokens):
    return b"".join(tokens).decode()[:-1].encode()


def last_character(tokens):
    return b"".join(tokens).decode()[-1].encode()


def with_empty_tokens(tokens):
    return first_bytes(tokens, len(all_but_the_last_character(tokens)))


def after_backspace(tokens):
    return list(filter(None, with_empty_tokens(tokens)))


def backspace_cases():
    yield from [([],), ([b"a"],), ([b"ab"],), ([b"a", b"b"],), ([b"\xc3", b"\xa9"],)]
    yield from [([b"a", b"\xc2\x80"],), ([b"a\xc3", b"\xbf"],), ([b"a\x7f"],), ([b"a", b"b "],)]
    yield from [(["茶".encode()],), (["🍵".encode()],), ([b"\xe8", b"\x8c", b"\xb6"],)]
    rng = random.Random(3)
    for _ in range(60):
        data = "".join(rng.choices("ab é茶🍵", k=rng.randint(1, 4))).encode()
        edges = [0, *(i for i in range(1, len(data)) if rng.random() < 0.4), len(data)]
        yield ([data[start:end] for start, end in pairwise(edges)],)


EXERCISES = [
    pencil_problem(
        "S1", "pair-counts", 1, "Find each place where the pair stands, and add its word's count."
    ),
    pencil_problem(
        "S1", "merges", 3, "After each merge, write the words out again and count afresh."
    ),
    pencil_problem(
        "S1", "encoding", 2, "Write each pair's rank between its pieces, and merge the lowest."
    ),
    pencil_problem(
        "S1", "bytes", 2, "Write all the bytes in a row, and draw a ring round each character."
    ),
    pencil_problem(
        "S1", "chunks", 2, "Go from the left, and ask which rule fits at the next character."
    ),
    find_the_bug(
        "S1",
        bugs.bpe_lineup,
        "Look for two merges that want the same letter, for a merge of two equal letters, and for "
        "a merge whose space is on the right.",
    ),
    Code(
        id="S1-macro",
        title="A macro for a robot",
        variable="best_macro",
        points=3,
        parameters=["programs"],
        reference=macro,
        cases=macro_cases,
        hints=[
            "A macro is a merge, and the commands are its symbols. Each use saves one command.",
            "How many commands does the macro for `up`, `up` save in `up`, `up`, `up`? Count the "
            "places where a pair would merge, and not the places where it stands.",
        ],
        mistakes=[
            Mistake(
                "overlapping uses counted",
                "Three equal commands in a row hold their pair twice, but the macro fits only once.",
                like=lambda programs: macro(programs, lambda p, pair: [*pairwise(p)].count(pair)),
            ),
            Mistake(
                "one use for each program",
                "The macro is used wherever it fits, which may be several times in one program.",
                like=lambda programs: macro(programs, lambda p, pair: pair in pairwise(p)),
            ),
            Mistake(
                "programs run together",
                "The last command of one program is no neighbour of the first of the next.",
                like=lambda programs: macro([list(chain(*programs))]),
            ),
        ],
        rules=[
            Rule(
                "no pair at all",
                "Here no program has two commands, so the answer is `None`. Commands of different "
                "programs make no pair.",
                on=lambda programs: macro(programs) is None,
            ),
            Rule(
                "a pair that is in no program",
                "Your two commands are never neighbours, in that order, inside one program. Check "
                "that no pair runs from one program into the next.",
                broken=lambda yours, right, programs: (
                    set(yours[0]) <= set(chain(*programs))
                    and not any(tuple(yours[0]) in pairwise(p) for p in programs)
                ),
            ),
            Rule(
                "one command inside another",
                "Here a command's name is part of another's. Compare whole commands, and not "
                "joined text.",
                on=lambda programs: {"goo", "ago"} & set(chain(*programs)),
            ),
            Rule(
                "a tie between pairs",
                "Your pair saves as many as the right one. Of those, take the one that sorts "
                "first. If you do, then you miss some uses of the right pair, which can start at "
                "any place.",
                broken=lambda yours, right, programs: (
                    yours[1] == right[1] == sum(uses(p, tuple(yours[0])) for p in programs)
                ),
            ),
            Rule(
                "a run of equal commands",
                "Here equal commands stand in a row, so their pair overlaps itself. Count each "
                "pair's uses by itself, from the left: three in a row give one use, and four give "
                "two.",
                on=lambda programs: any(
                    a == b for program in programs for a, b in pairwise(pairwise(program))
                ),
            ),
            Rule(
                "the saving miscounted",
                "Your pair is right. Each use of the macro saves one command, and the uses in all "
                "the programs are added up.",
                broken=lambda yours, right, _: yours[0] == right[0],
            ),
        ],
    ),
    Code(
        id="S1-ban",
        title="Take a token out",
        variable="without_token",
        points=3,
        parameters=["merges", "banned"],
        reference=surviving,
        cases=ban_cases,
        hints=[
            "Every token has a family tree. Which tokens have the banned one in theirs?",
            "Go through the merges in order, and keep a set of the tokens that can still be made.",
        ],
        mistakes=[
            Mistake(
                "only one generation removed",
                "When a merge goes, its own token may go too, and so may the merges that need that.",
                like=lambda merges, banned: [m for m in merges if banned not in [*m, "".join(m)]],
            ),
            Mistake(
                "every token with those letters removed",
                "A longer token can hold the banned letters and still be made of other halves.",
                like=lambda merges, banned: [m for m in merges if banned not in "".join(m)],
            ),
            Mistake(
                "a second way to make a token overlooked",
                "A token is still there if any earlier merge that stays makes it. Keep track of "
                "the tokens that can be made, instead of those that were lost.",
                like=lambda merges, banned: lost_for_good(merges, banned, may_be_remade=True),
            ),
            Mistake(
                "a merge removed for its token's sake",
                "Only the banned token may not be made. Any other merge stays if both its halves "
                "can be made, even when another merge for the same token has gone.",
                like=lost_for_good,
            ),
        ],
        rules=[
            Rule(
                "the banned token still made",
                "Every merge whose halves join up to the banned token goes, and there may be two.",
                broken=lambda yours, right, merges, banned: banned in map("".join, yours),
            ),
            Rule(
                "a merge that can no longer happen",
                "A merge that you keep has a half that is neither a single character nor made by "
                "an earlier merge that stays. A later merge, or one that has gone, does not count.",
                broken=lambda yours, right, merges, banned: any(
                    pair not in right and tuple(pair) in merges and "".join(pair) != banned
                    for pair in yours
                ),
            ),
            Rule(
                "a merge removed that can stay",
                "A merge that you drop does not make the banned token, and each of its halves is a "
                "single character or is made by some earlier merge that stays.",
                broken=lambda yours, right, *_: any(pair not in yours for pair in right),
            ),
        ],
    ),
    Code(
        id="S1-backspace",
        title="The backspace key",
        variable="backspace",
        points=3,
        parameters=["tokens"],
        reference=after_backspace,
        cases=backspace_cases,
        hints=[
            "The last character has one to four bytes, and they may lie in as many tokens.",
            "First find how many bytes must go: join the tokens before you decode them. Then take "
            "that many from the end of the list.",
        ],
        mistakes=[
            Mistake(
                "one byte taken for a character",
                "A character can take up to four bytes, and all of them must go.",
                like=lambda tokens: [
                    token for token in first_bytes(tokens, len(b"".join(tokens)) - 1) if token
                ],
            ),
            Mistake(
                "one token taken for a character",
                "The last token may hold more than the last character, or only a part of it.",
                like=lambda tokens: tokens[:-1],
            ),
            Mistake(
                "part of a character decoded",
                "Some bytes that you decoded start or end inside a character. Only all the tokens "
                "together are sure to be valid UTF-8.",
                like=lambda tokens: after_backspace([token.decode().encode() for token in tokens]),
                when=lambda yours, tokens: isinstance(yours, UnicodeDecodeError),
            ),
        ],
        rules=[
            Rule(
                "an empty token kept",
                "Drop a token that has lost all its bytes.",
                broken=lambda yours, *_: b"" in yours,
            ),
            Rule(
                "bytes moved to other tokens",
                "You keep the right bytes, but each must stay in its own token. Take bytes off the "
                "end, and join or cut nothing else.",
                broken=lambda yours, right, _: b"".join(yours) == b"".join(right),
            ),
            Rule(
                "a last character in three tokens or more",
                "Here the last character's bytes lie in more than two tokens. Check that you go on "
                "to the token before for as long as any of them are left.",
                on=lambda tokens: len(b"".join(tokens[-2:])) < len(last_character(tokens)),
            ),
            Rule(
                "a character of four bytes",
                "Here the last character takes four bytes, and all of them must go.",
                on=lambda tokens: len(last_character(tokens)) == 4,
            ),
            Rule(
                "a last character in several tokens",
                "Here the last character's bytes lie in more than one token, and all of them must "
                "go. Check how many are still to go after each token, and that the earliest of "
                "those tokens keeps its other bytes.",
                on=lambda tokens: len(tokens[-1]) < len(last_character(tokens)),
            ),
            Rule(
                "a last character of several bytes",
                "Here the last character takes several bytes. Its first is `C0` or more, and the "
                "rest are from `80` to `BF`. All of them must go, and no others.",
                on=lambda tokens: tokens[-1][-1] >= 0x80,
            ),
        ],
    ),
]
