"""Write minbpe_engine/stages/unicode_tables.py, by asking the reference libraries about every character.

Run `python tests/engine/unicode_tables.py` after moving to a newer `tokenizers` or `tiktoken`.
"""

import textwrap
from itertools import groupby
from pathlib import Path

import tiktoken
from tokenizers import Tokenizer, normalizers, pre_tokenizers

TARGET = Path(__file__).parents[2] / "minbpe_engine" / "stages" / "unicode_tables.py"
HEADER = '''"""What the Rust libraries know about Unicode, as ranges of code points in hex.

Written by tests/engine/unicode_tables.py: don't edit. See `unicode.py` for why they are needed.
"""
'''
FOOTER = "\nUNICODE_16 = UNICODE_9 + ADDED_BY_16\n"
EVERY = [chr(c) for c in range(0x110000) if not 0xD800 <= c < 0xE000]


def matching(pattern):
    ranks = {bytes([byte]): byte for byte in range(256)}
    encoding = tiktoken.Encoding("probe", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    return encoding.decode(encoding.encode_ordinary("".join(EVERY)))


def ranges(characters):
    runs = groupby(enumerate(sorted(map(ord, characters))), lambda item: item[1] - item[0])
    for _, run in runs:
        first, *rest = (code for _, code in run)
        yield f"{first:X}-{rest[-1]:X}" if rest else f"{first:X}"


def tables():
    def bert(**on):
        off = dict.fromkeys(["clean_text", "handle_chinese_chars", "strip_accents", "lowercase"])
        return normalizers.BertNormalizer(**dict.fromkeys(off, False) | on).normalize_str

    def removed(normalize):
        return ranges(c for c in EVERY if not normalize(c))

    def isolated(step):
        return ranges(c for c in EVERY if len(step.pre_tokenize_str(f"a{c}a")) == 3)

    lower, old = normalizers.Lowercase().normalize_str, set(matching(r"\p{Age=14.0}"))
    # T5's table drops the accent of "ª\u0301", unless what follows makes that grapheme longer.
    t5 = Tokenizer.from_pretrained("google-t5/t5-small").normalizer.normalize_str
    newer = (c for c in matching(r"\P{Age=16.0}") if c < "\U00020000")
    return {
        "NEW_MARKS": ranges(c for c in newer if "\u0301" in t5("ª\u0301" + c)),
        "UNICODE_9": ranges(matching(r"\p{Age=9.0}")),
        "ADDED_BY_16": ranges(matching(r"[\p{Age=16.0}&&\P{Age=9.0}]")),
        "CONTROLS": removed(bert(clean_text=True)),
        "ACCENTS": removed(bert(strip_accents=True)),
        "MARKS": removed(normalizers.StripAccents().normalize_str),
        "PUNCTUATION": isolated(pre_tokenizers.Punctuation()),
        "DIGITS": isolated(pre_tokenizers.Digits()),
        "NEW_CAPITALS": (
            f"{ord(c):X}:{ord(lower(c)):X}" for c in EVERY if c not in old and lower(c) != c
        ),
    }


if __name__ == "__main__":
    blocks = [
        f'\n{name} = """\n{textwrap.fill(" ".join(items), 100, break_on_hyphens=False)}\n"""\n'
        for name, items in tables().items()
    ]
    TARGET.write_text(HEADER + "".join(blocks) + FOOTER, encoding="utf-8", newline="\n")
