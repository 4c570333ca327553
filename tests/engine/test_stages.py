"""Each kind of step, held to the same step in `tokenizers`, and the fast code to the plain."""

import json
import random

import pytest
from texts import CODE, HARD, random_texts
from tokenizers import Regex, decoders, normalizers, pre_tokenizers

from minbpe import bpe, bytelevel
from minbpe_engine.formats import patterns, steps
from minbpe_engine.stages import memo, merging, spans, splitting
from minbpe_engine.stages.pretokenizers import Split

TEXTS = [*HARD, *random_texts(300, seed=4)]
BEHAVIORS = ["isolated", "removed", "contiguous", "merged_with_previous", "merged_with_next"]
PATTERNS = [
    r"\d{1,3}+", r"(a|\d){2}+", r"^\w|\s$", r"\b\w{2}", r"[\w']+|\W", r"\p{Lu}\p{Ll}*", r"(?i:A)",
    r"[\xe9-\xff]", r"a*", r"\B.", r".\Z",
]  # fmt: skip


def ours(stage, theirs):
    return list(steps.read(stage, json.loads(theirs.__getstate__())))


def cut(theirs, text):
    return [chunk for chunk, _ in theirs.pre_tokenize_str(text)]


@pytest.mark.parametrize(
    "theirs",
    [
        normalizers.NFC(), normalizers.NFD(), normalizers.NFKC(), normalizers.NFKD(),
        normalizers.Lowercase(), normalizers.StripAccents(), normalizers.Prepend("▁"),
        normalizers.Strip(), normalizers.Strip(left=False), normalizers.Replace(".", "\\1"),
        normalizers.Replace(Regex(" {2,}"), " "), normalizers.BertNormalizer(),
        normalizers.BertNormalizer(False, False, strip_accents=True, lowercase=False),
    ],
    ids=repr,
)  # fmt: skip
def test_normalizers(theirs):
    (step,) = ours("normalizer", theirs)
    for text in [*TEXTS, "a" + "\u0301\u0323\u0f73" * 500]:
        assert step(text) == theirs.normalize_str(text), ascii(text)
        traced = spans.normalize(step, spans.Traced(text, [(i, i + 1) for i in range(len(text))]))
        assert len(traced.origins) == len(traced.text)
        assert traced.origins == sorted(traced.origins)


def test_a_span_covers_neighbours_that_normalize_into_one():
    (step,) = ours("normalizer", normalizers.NFKC())
    traced = spans.normalize(step, spans.Traced("aㄱㅏb", [(i, i + 1) for i in range(4)]))
    assert traced == ("a가b", [(0, 1), (1, 3), (3, 4)])


@pytest.mark.parametrize(
    "theirs",
    [
        pre_tokenizers.Whitespace(), pre_tokenizers.WhitespaceSplit(),
        pre_tokenizers.BertPreTokenizer(), pre_tokenizers.Digits(), pre_tokenizers.Digits(True),
        pre_tokenizers.Metaspace(), pre_tokenizers.Metaspace("_", "never", split=False),
        *map(pre_tokenizers.Punctuation, BEHAVIORS),
        *(pre_tokenizers.Split(" ", b, invert) for b in BEHAVIORS for invert in (False, True)),
        *(pre_tokenizers.Split(Regex(p), "isolated") for p in bytelevel.PATTERNS.values()),
        *(pre_tokenizers.Split(Regex(p), "isolated") for p in PATTERNS if r"\x" not in p),
    ],
    ids=lambda step: repr(step)[:60],
)  # fmt: skip
def test_pre_tokenizers(theirs):
    (step,) = ours("pre_tokenizer", theirs)
    for text in TEXTS:
        assert step(text) == cut(theirs, text), ascii(text)


@pytest.mark.parametrize("pattern", [*PATTERNS, r"(?P<x>[[a])", r"(?s).\s", "\\U0001F9A9"])
def test_a_python_pattern_cuts_the_same_once_written(pattern):
    theirs = pre_tokenizers.Split(Regex(patterns.write(pattern)["Regex"]), "isolated")
    for text in TEXTS:
        assert Split(pattern)(text) == cut(theirs, text), ascii(text)


@pytest.mark.parametrize(
    "theirs",
    [
        decoders.ByteLevel(), decoders.WordPiece(), decoders.WordPiece(cleanup=False),
        decoders.Metaspace(), decoders.Metaspace(prepend_scheme="never"), decoders.BPEDecoder(),
        decoders.ByteFallback(), decoders.Strip("a", 1), decoders.Replace("▁", " "),
    ],
    ids=repr,
)  # fmt: skip
def test_decoders(theirs):
    (step,) = ours("decoder", theirs)
    stock = ["a", "aa▁", "▁b", "##c", "##", "d</w>", ".", "n't", "Ã", "©", "<0xC3>", "<0xA9>", "é "]
    rng = random.Random(0)
    for _ in range(300):
        pieces = rng.choices(stock, k=rng.randrange(1, 7))
        assert "".join(step(pieces)) == theirs.decode(pieces)


@pytest.mark.parametrize("pattern", bytelevel.PATTERNS.values(), ids=bytelevel.PATTERNS)
def test_cutting_in_blocks_changes_no_chunk(pattern):
    rng = random.Random(0)
    letters = " \t\r\n\x0b\x1c\x85aB1's/.é語\u0301"
    noise = ["".join(rng.choices(letters[:n], k=20_000)) for n in (6, 14, len(letters))]
    for text in [CODE, *noise]:
        blocks = splitting.blocks(text, size=1)
        in_blocks = [chunk for block in blocks for chunk in splitting.split_known(block, pattern)]
        assert in_blocks == splitting.split_known(text, pattern) == bytelevel.chunks(text, pattern)


@pytest.mark.parametrize("pattern", bytelevel.PATTERNS.values(), ids=bytelevel.PATTERNS)
def test_the_shortcuts_for_latin_text_change_no_chunk(pattern):
    rng = random.Random(0)
    for code in [*range(0x80, 0x2A0), *range(0x2000, 0x2030)]:
        text = "".join(rng.choices([*"aZs1.' \n", chr(code)], k=100))
        in_full = [chunk for chunk, _ in splitting.stretches(text, pattern)]
        assert splitting.split_known(text, pattern) == in_full, hex(code)


@pytest.mark.parametrize("seed", range(30))
def test_the_fast_encoder_equals_the_textbook_one(seed):
    rng = random.Random(seed)
    words = {"".join(rng.choices("abc"[: 1 + seed % 3], k=30)): 1 for _ in range(8)}
    ranks = {step.pair: rank for rank, step in enumerate(bpe.steps(words, marker=""))}
    for length in 0, 1, 2, 9, 33, 400:
        word = rng.choices("aaabc", k=length)
        assert merging.encode(word, ranks) == list(bpe.encode(word, ranks))


def test_look_ups_grow_in_step_with_an_unbroken_run():
    class Counting(dict):
        calls = 0

        def get(self, *arguments):
            self.calls += 1
            return super().get(*arguments)

    ranks = Counting({("a" * 2**i, "a" * 2**i): i for i in range(5)})
    assert merging.encode("a" * 32_000, ranks) == ["a" * 32] * 1000
    assert ranks.calls < 3 * 32_000


def test_dropout_on_a_long_word():
    ranks, word = {("a", "b"): 0}, list("ab" * 500)
    assert merging.sample(word, ranks, 1.0, None) == word
    assert merging.sample(word, ranks, 0.0, None) == ["ab"] * 500
    pieces = merging.sample(word, ranks, 0.9, random.Random(0))
    assert "".join(pieces) == "ab" * 500
    assert set(pieces) == {"a", "b", "ab"}


def test_the_cache_keeps_only_so_many_texts_and_only_short_ones(monkeypatch):
    monkeypatch.setattr(memo, "MAX_ENTRIES", 2)
    worked_out, long = [], "x" * (memo.MAX_LENGTH + 1)
    map_over = memo.mapper(worked_out.append)
    for texts in ["a", "a"], ["a"], [long, long], [long], ["b"], ["c"], ["a"]:
        map_over(texts)
    assert worked_out == ["a", long, long, "b", "c", "a"]
