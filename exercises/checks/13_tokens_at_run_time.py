"""Checks for the exercises of lesson 13."""

import functools
import math
import random
import re
from os.path import commonprefix
from statistics import mean

from minbpe_course.checking import Code, Mistake, Pencil, Rule, plain

OLD_ROWS = {"cat": [1, -3], "dog": [-2, -1], "fish": [-2, -5]}
LAST_LAYER = [1, 2]

CLOCK = "00:00"  # what every match looks like, with 0 for each digit
CLOCK_TOKENS = ["1", "12", "123", "2:", ":", ":3", "30"]
TEXTS_SO_FAR = {"nothing yet": ""} | {
    f"after {text}": text for text in ["1", "12", "12:3", "12:30"]
}


def combined(rows, combine=mean):
    return [combine(column) for column in zip(*rows)]


def logit(row):
    return sum(a * b for a, b in zip(row, LAST_LAYER))


def with_new_row(combine=mean, pick=max):
    answers = {}
    for name, row in {"zeros": [0, 0], "the mean": combined(OLD_ROWS.values(), combine)}.items():
        rows = OLD_ROWS | {"bird": row}
        answers[f"logit with {name}"] = logit(row)
        answers[f"likeliest with {name}"] = pick(zip(map(logit, rows.values()), rows))[1]
    return answers


def shape(text):
    return re.sub(r"\d", "0", text)


def matches(text):
    return shape(text) == CLOCK


def could_match(written, token):
    return CLOCK.startswith(shape(written + token))


def masked(fits=could_match, may_end=matches):
    masks = {}
    for label, written in TEXTS_SO_FAR.items():
        masks[label] = [token for token in CLOCK_TOKENS if fits(written, token)]
        if may_end(written):
            masks[label].append("END")
    return masks


def in_any_order(masks):
    return {
        label: sorted(map(str, tokens)) if isinstance(tokens, list | set) else tokens
        for label, tokens in plain(masks).items()
    }


def merged_rows(embeddings, merges, combine=mean, collect=list):
    def old_ids(token):
        if token < len(embeddings):
            return [token]
        return [i for half in merges[token - len(embeddings)] for i in old_ids(half)]

    new_ids = range(len(embeddings), len(embeddings) + len(merges))
    return [combined([embeddings[i] for i in collect(old_ids(n))], combine) for n in new_ids]


def mean_of_halves(embeddings, merges):
    rows = list(embeddings)
    for left, right in merges:
        rows.append(combined([rows[left], rows[right]]))
    return rows[len(embeddings) :]


def nearly_equal(expected, yours):
    if not isinstance(expected, list):
        return isinstance(yours, int | float) and math.isclose(expected, yours, abs_tol=1e-5)
    if not isinstance(yours, list) or len(yours) != len(expected):
        return False
    return all(map(nearly_equal, expected, yours))


def merge_cases():
    for merges in [[(0, 1)], [(1, 1)], [(0, 1), (2, 1)], [(0, 1), (0, 2)], [(0, 1), (2, 2)]]:
        yield [[0.0], [6.0]], merges
    yield [[0.0, 2.0], [4.0, 8.0], [5.0, 5.0]], [(0, 1)]
    rng = random.Random(13)
    for _ in range(25):
        size = rng.randint(2, 4)
        rows = [[float(rng.randint(-9, 9)) for _ in range(2)] for _ in range(size)]
        ids_so_far = range(size, size + rng.randint(1, 4))
        yield rows, [(rng.randrange(n), rng.randrange(n)) for n in ids_so_far]


def shared_start(old, new):
    return len(commonprefix([list(old), list(new)]))


def computed(requests, reused=shared_start, remembered=lambda earlier: earlier):
    return [
        len(ids) - max((reused(old, ids) for old in remembered(requests[:n])), default=0)
        for n, ids in enumerate(requests)
    ]


def equal_places(old, new):
    return sum(a == b for a, b in zip(old, new))


def whole_request(old, new):
    return len(old) if new[: len(old)] == old else 0


def request_cases():
    yield ([],)
    yield ([[1, 2]],)
    yield ([[1], [1]],)
    yield ([[1], [1, 2]],)
    yield ([[1, 2], [1]],)
    yield ([[1, 2], [1, 3]],)
    yield ([[1, 2], [3, 2]],)
    yield ([[1], [2], [1]],)
    yield ([[1, 2], [12], [1, 23]],)
    yield ([[1, 2], [3, 4], [1, 4]],)
    yield ([[1, 2, 3], [9, 2, 3], [1, 2, 4, 5]],)
    rng = random.Random(13)
    for _ in range(40):
        yield ([rng.choices([1, 2], k=rng.randint(1, 5)) for _ in range(rng.randint(2, 5))],)


def can_spell(text, vocab):
    @functools.cache
    def from_place(start):
        ends = [start + len(token) for token in vocab if text.startswith(token, start)]
        return start == len(text) or any(map(from_place, ends))

    return from_place(0)


def can_spell_by_longest_match(text, vocab):
    while text:
        longest = max(filter(text.startswith, vocab), key=len, default=None)
        if longest is None:
            return False
        text = text.removeprefix(longest)
    return True


def can_start(text, vocab):
    return not text or any(map(text.startswith, vocab))


def safe(vocab, choices, written, can_finish=can_spell):
    def leads_to_a_choice(text):
        rests = [choice.removeprefix(text) for choice in choices if choice.startswith(text)]
        return any(can_finish(rest, vocab) for rest in rests)

    return [token for token in vocab if leads_to_a_choice(written + token)]


def dead_end_cases():
    yield ["a"], [], ""
    yield ["a"], ["a"], ""
    yield ["a"], ["a"], "a"
    yield ["a"], ["ab"], ""
    yield ["a"], ["aaa"], ""
    yield ["a", "b"], ["ab"], "a"
    yield ["a", "b"], ["ab"], "b"
    yield ["b"], ["ab"], "a"
    yield ["a", "b"], ["abc"], ""
    yield ["a", "b"], ["ac", "ab"], ""
    yield ["a", "b"], ["a", "ab"], "a"
    yield ["a", "ab", "bc"], ["aabc"], ""
    yield ["y", "ye", "es", "no"], ["yes", "no"], ""
    yield ["a", "aa", "aaa"], ["a" * 39 + "b"], ""
    rng = random.Random(13)

    def strings(count, longest):
        drawn = ("".join(rng.choices("ab", k=rng.randint(1, longest))) for _ in range(count))
        return list(dict.fromkeys(drawn))

    for _ in range(60):
        choices = strings(3, 7)
        yield strings(5, 3), choices, choices[0][: rng.randint(0, 2)]


def fitting(choices, text):
    return [choice for choice in choices if choice.startswith(text)]


EXERCISES = [
    Pencil(
        id="13-new-row",
        title="A new row by hand",
        variable="new_row",
        points=1,
        expected=with_new_row(),
        hints=[
            "Work out the logits of the three old tokens first. They don't change.",
            "The mean row has two numbers: the mean of the first numbers, and that of the second.",
            "The likeliest token has the highest logit. Of two negative numbers, the higher one is "
            "the one nearer to zero.",
        ],
        mistakes=[
            Mistake(
                "rows added but not averaged",
                "You added up the old rows. For their mean, divide by how many there are.",
                like=with_new_row(combine=sum),
            ),
            Mistake(
                "the lowest logit taken",
                "The likeliest token has the highest logit, and not the one furthest from zero.",
                like=with_new_row(pick=min),
            ),
            Mistake(
                "not the highest logit",
                "A token that you give does not have the highest logit. Work out all four logits, "
                "and compare them with their signs. A logit is not a probability, so 0 does not "
                "mean that a token has no chance.",
                like=with_new_row() | {"likeliest with zeros": "dog"},
                when=lambda yours: (
                    yours["likeliest with zeros"] == "dog"
                    or yours["likeliest with the mean"] == "cat"
                ),
            ),
            Mistake(
                "a step missed in the mean row's logit",
                "The mean row has a mean for each column, over the three old rows. Check that "
                "first. Then check that you multiply it by the forward pass's numbers, one by "
                "one, and add.",
                like={"logit with the mean": -4},
                when=lambda yours: yours["logit with the mean"] in (-2, -4, -6, -5.25),
            ),
            Mistake(
                "the new token taken to win",
                "Work out the logits of all three old tokens, and compare the new one with those.",
                like={"likeliest with the mean": "bird"},
                when=lambda yours: yours["likeliest with the mean"] == "bird",
            ),
        ],
    ),
    Pencil(
        id="13-masks",
        title="Mask by hand",
        variable="masks",
        points=2,
        expected=masked(),
        tidy=in_any_order,
        hints=[
            "Write each token after the text so far, and read the result against the pattern.",
            "Every character of the token must fit, and a token may hold both a digit and the colon.",
            "The result must be the start of some text with the shape digit, digit, colon, digit, "
            "digit, or the whole of one.",
        ],
        mistakes=[
            Mistake(
                "only the first character tested",
                "A token can start well and then break the pattern. Test all of its characters.",
                like=masked(lambda written, token: could_match(written, token[0])),
            ),
            Mistake(
                "tokens kept inside one part of the pattern",
                "A token may cover a digit and the colon together, as long as both fit.",
                like=masked(
                    lambda written, token: (
                        could_match(written, token) and (token.isdigit() or len(token) == 1)
                    )
                ),
            ),
            Mistake(
                "judged by meaning",
                "The pattern knows nothing about clocks. Any two digits may stand before the colon.",
                like=masked(
                    lambda written, token: could_match(written, token) and written + token != "30"
                ),
            ),
            Mistake(
                "the end never allowed",
                "When the text is a complete match, the model must be allowed to stop.",
                like=masked(may_end=lambda written: False),
                when=lambda yours: yours["after 12:30"] == [],
            ),
            Mistake(
                "the text may end too early",
                "The text may stop only when it is a complete match, and not a partial one.",
                like=masked(may_end=lambda written: True),
                when=lambda yours: "END" in yours["after 12:3"] + yours["after 12"],
            ),
            Mistake(
                "a token that goes too far",
                "A token can start well and then break the pattern, or run past its end. Test all "
                "of its characters.",
                like={"after 12:3": ["1", "12"]},
                when=lambda yours: any(
                    could_match(text, t[0]) and not could_match(text, t)
                    for label, text in TEXTS_SO_FAR.items()
                    for t in yours[label]
                ),
            ),
            Mistake(
                "a token that fills only part of the pattern missed",
                "A token need not finish a part of the pattern. It is allowed if the text could "
                "still become a match.",
                like={"nothing yet": ["12", "30"]},
                when=lambda yours: "1" not in yours["nothing yet"],
            ),
        ],
    ),
    Code(
        id="13-merge-rows",
        title="Rows for new merges",
        variable="rows_for_merges",
        points=2,
        parameters=["embeddings", "merges"],
        reference=merged_rows,
        cases=merge_cases,
        same=nearly_equal,
        hints=[
            "For every id, old or new, keep a list of the old ids that it is made of.",
            "An old id is made of just itself. A merge's list is its two halves' lists, joined.",
            "Pick out the rows of those old ids. `np.mean(rows, axis=0)` averages a list of rows.",
        ],
        mistakes=[
            Mistake(
                "the two halves averaged",
                "If one half is made of more old tokens than the other, it must count for more. "
                "Average the old tokens themselves.",
                like=mean_of_halves,
            ),
            Mistake(
                "rows added but not averaged",
                "That is the sum of the rows. Divide it by the number of old tokens.",
                like=lambda embeddings, merges: merged_rows(embeddings, merges, combine=sum),
            ),
            Mistake(
                "a repeated token counted once",
                "An old token that occurs twice in the new one counts twice. Use a list, not a set.",
                like=lambda embeddings, merges: merged_rows(embeddings, merges, collect=set),
            ),
            Mistake(
                "one number for a whole row",
                "Average each column by itself. With NumPy, that takes `axis=0`.",
                like=lambda embeddings, merges: list(map(mean, merged_rows(embeddings, merges))),
            ),
        ],
        rules=[
            Rule(
                "not one row for each merge",
                "Your result does not have one row for each merge. Check that you return all the "
                "new rows, and none of the old ones.",
                broken=lambda yours, right, *_: len(yours) != len(right),
            ),
            Rule(
                "a row of the wrong width",
                "A new row must have as many numbers as an old one. Check that you average each "
                "column by itself, which in NumPy takes `axis=0`, and mind that `+` joins two "
                "lists.",
                broken=lambda yours, right, *_: len(yours[0]) != len(right[0]),
            ),
            Rule(
                "a merge of a new token",
                "Here a merge uses the id of an earlier merge. Check that you follow such an id "
                "all the way down to its old tokens, count each as often as it occurs, and leave "
                "what you stored for it unchanged.",
                on=lambda embeddings, merges: max(map(max, merges)) >= len(embeddings),
            ),
        ],
    ),
    Code(
        id="13-cache",
        title="What a cache saves",
        variable="tokens_computed",
        points=2,
        parameters=["requests"],
        reference=computed,
        cases=request_cases,
        hints=[
            "Compare each request with every request that came before it, and keep the best result.",
            "Two requests share a start up to the first place where they differ, or where one ends.",
            "The first request has nothing to be compared with, so all its tokens are computed.",
        ],
        mistakes=[
            Mistake(
                "only the last request remembered",
                "The cache keeps all the earlier requests. The best match may be an older one.",
                like=lambda requests: computed(requests, remembered=lambda earlier: earlier[-1:]),
            ),
            Mistake(
                "tokens reused after a difference",
                "After the first id that differs, nothing can be reused, even where the ids agree.",
                like=lambda requests: computed(requests, equal_places),
            ),
            Mistake(
                "only whole requests reused",
                "The start of an earlier request can be reused even if the rest of it differs.",
                like=lambda requests: computed(requests, whole_request),
            ),
            Mistake(
                "reused tokens counted",
                "You gave the tokens found in the cache. Give the ones that are left to compute.",
                like=lambda requests: [len(r) - n for r, n in zip(requests, computed(requests))],
            ),
        ],
        rules=[
            Rule(
                "a request that is wholly in the cache",
                "Here a whole request is in the cache, as an earlier request or as the start of "
                "one. It costs 0: the shared start can be as long as the shorter of the two.",
                on=lambda requests: 0 in computed(requests),
            ),
            Rule(
                "ids of several digits",
                "Here ids would run together if they were joined into text. Compare the ids themselves.",
                on=lambda requests: max(map(max, requests)) > 9,
            ),
            Rule(
                "too few tokens computed",
                "Your first wrong count is too low. A request costs its length, less the start "
                "that it shares with one earlier request. Check that a match ends at the first id "
                "that differs, that parts of different requests don't add up, and that a request "
                "is not matched with itself.",
                broken=lambda yours, right, _: len(yours) == len(right) and yours < right,
            ),
            Rule(
                "too many tokens computed",
                "Your first wrong count is too high. A request costs its length, less the longest "
                "start that it shares with an earlier one. Check that you compare with all of "
                "them, each up to its last id, and that each count starts afresh.",
                broken=lambda yours, right, _: len(yours) == len(right) and yours > right,
            ),
        ],
    ),
    Code(
        id="13-dead-ends",
        title="A mask with no dead ends",
        variable="safe_tokens",
        points=3,
        parameters=["vocab", "choices", "written"],
        reference=safe,
        cases=dead_end_cases,
        tidy=sorted,
        if_endless="Many sequences of tokens lead to the same text. Remember the answer for each "
        "text, so that you work it out only once.",
        hints=[
            "First solve a smaller problem: from a given text, can some choice still be reached?",
            "It can if the text is a choice, or if adding some token gives a text from which one "
            "can be reached. Give up on a text that is not the start of any choice.",
            "Remember each text's answer, in a dict or with `functools.cache`. Or work backwards "
            "from the end of each choice.",
        ],
        mistakes=[
            Mistake(
                "looks only one token ahead",
                "Another token can follow this one, but the dead end comes later. Go on to the end.",
                like=lambda *case: safe(*case, can_start),
            ),
            Mistake(
                "only the longest match tried",
                "The longest token that fits can lead to a dead end where a shorter one does not.",
                like=lambda *case: safe(*case, can_spell_by_longest_match),
            ),
            Mistake(
                "the text so far ignored",
                "Each token is added to `written`, so it need not be the start of a choice.",
                like=lambda vocab, choices, written: safe(vocab, choices, ""),
            ),
        ],
        rules=[
            Rule(
                "a token listed twice",
                "List each safe token once, however many choices it leads to.",
                broken=lambda yours, *_: len(set(yours)) < len(yours),
            ),
            Rule(
                "a token that fits no choice",
                "With one of your tokens, the text is not the start of any choice. All of "
                "`written`, and then the token, must match from the choice's first character.",
                broken=lambda yours, right, vocab, choices, written: any(
                    not fitting(choices, written + token) for token in yours
                ),
            ),
            Rule(
                "a dead end allowed",
                "One of your tokens fits the start of a choice, but whole tokens of `vocab` can't "
                "spell exactly the rest of it.",
                broken=lambda yours, right, vocab, choices, written: any(
                    fitting(choices, written + token)
                    for token in set(yours) & set(vocab) - set(right)
                ),
            ),
            Rule(
                "a token that finishes a choice missed",
                "A token after which the text is a whole choice is safe, with nothing more to add.",
                broken=lambda yours, right, vocab, choices, written: any(
                    written + token in choices for token in set(right) - set(yours)
                ),
            ),
            Rule(
                "a token that fits several choices",
                "Here a token fits the start of several choices. It is safe if any one of them can "
                "be finished, so try them all.",
                on=lambda vocab, choices, written: any(
                    len(fitting(choices, written + token)) > 1 for token in vocab
                ),
            ),
            Rule(
                "a way to finish missed",
                "A token that you leave out is safe. Check that you try every choice that it "
                "fits. The rest of a choice may take any number of tokens, the same one again, "
                "and not always the longest.",
                broken=lambda yours, right, *_: set(yours) < set(right),
            ),
        ],
    ),
]
