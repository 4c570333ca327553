"""Checks for the exercises of lesson 04."""

import codecs
import random
from itertools import accumulate, islice, pairwise

from minbpe import bpe, bytelevel
from minbpe_course.checking import Code, Mistake, Pencil, Rule, differ, plain

TEAS = ["tea", "thé", "5 €", "茶 🍵"]
DEBT = "We'll owe 25000 now!?"

CHARACTERS = "characters instead of bytes"
SPACES_DROPPED = "the spaces dropped"
ONE_BY_ONE = "tokens decoded one by one"


def texts(seed, letters="ab é☃🦩\n", how_many=30):
    rng = random.Random(seed)
    return ["".join(rng.choices(letters, k=rng.randint(2, 8))) for _ in range(how_many)]


def cut_anywhere(text, rng):
    data = text.encode()
    edges = sorted(rng.sample(range(1, len(data)), rng.randint(0, len(data) - 1)))
    return [data[start:end] for start, end in pairwise([0, *edges, len(data)])]


def with_spaces(cuts):
    """Accept a space however the lesson draws it."""
    spaces = str.maketrans("Ġ␣’", "  '")
    return {
        name: [chunk.translate(spaces) for chunk in cut] if isinstance(cut, list) else cut
        for name, cut in plain(cuts).items()
    }


def any_chunk(test):
    return lambda yours: any(test(chunk) for cut in yours.values() for chunk in cut)


def fallen_back(text, known, spell=bytelevel.byte_fallback):
    return [symbol for c in text for symbol in ([c] if c in known else spell(c))]


def bare_hex(symbol):
    return symbol if len(symbol) == 1 else symbol.lower().lstrip("<0x").rstrip(">")


def fallback_cases():
    yield from [("", set()), ("a", {"a"}), ("a", set()), ("é", {"é"}), ("é", set()), ("\n", set())]
    yield from [("☃", set()), ("né", {"n"}), ("\t", {"a"})]
    yield from ((text, known) for text in texts(3) for known in [{"a", "é"}, {"b", " ", "☃"}])


def decode_cases():
    yield from [([],), (["a"],), (["Ġa"],), (["Ċ"],), (["Ã©"],), (["Ã", "©"],), (["a", "b"],)]
    yield from [(["cafÃ"],), (["©", "a"],), (["a", "ĠðŁ"],), (["a", "ĠcafÃ", "©"],)]
    rng = random.Random(4)
    yield from (([*map(bytelevel.spell, cut_anywhere(text, rng))],) for text in texts(4))


def raw(pieces):
    return bytelevel.to_bytes("".join(pieces))


def each_decoded(pieces, errors):
    return "".join(bytelevel.to_bytes(piece).decode(errors=errors) for piece in pieces)


def encoded(text, ranks, pattern="gpt2"):
    return bytelevel.encode(text, ranks, pattern)


def encode_cases():
    yield from [("", {}), ("a", {}), ("é", {}), ("☃", {}), ("a b", {}), ("a\n", {})]
    yield from [("a b", {("a", "Ġ"): 0}), ("a!", {("a", "!"): 0}), ("a 1", {("Ġ", "1"): 0})]
    yield from [("1234", {("3", "4"): 0}), ("abc", {("b", "c"): 0, ("a", "b"): 1})]
    yield "a bé", {("Ã", "©"): 0, ("Ġ", "b"): 1}
    for text in texts(5, "aab  é☃1!"):
        merges = islice(bytelevel.steps(text, pattern=r"(?s).+"), 3)
        yield text, {step.pair: rank for rank, step in enumerate(merges)}


def spelled_by(spell):
    return lambda text, ranks: [
        piece for part in bytelevel.chunks(text, "gpt2") for piece in bpe.encode(spell(part), ranks)
    ]


def streamed(tokens):
    return list(bytelevel.stream(tokens))


def stream_cases():
    yield from [([],), ([b"a"],), ([b"a", b"b"],), ([b"\xc3\xa9"],), ([b"\xc3", b"\xa9"],)]
    yield from [([b"a\xc3", b"\xa9"],), ([b"a\xe2", b"\x98", b"\x83!"],)]
    yield from [([b"\xc3", b"\xa9\xc3", b"\xa9"],), ([b"a\xef\xbf", b"\xbd", b"\xef\xbf\xbd"],)]
    yield from [([b"a\xf0\x9f\xa6", b"\xa9"],), ([b"\xe2\x98\x83", b"a"],)]
    rng = random.Random(6)
    yield from ((cut_anywhere(text, rng),) for text in texts(6))


def all_or_nothing(tokens):
    shown, start = [], 0
    for end in range(1, len(tokens) + 1):
        try:
            shown.append(b"".join(tokens[start:end]).decode())
            start = end
        except UnicodeDecodeError:
            shown.append("")
    return shown


def trimmed_by(rest):
    def answer(tokens):
        waiting = b""
        for token in tokens:
            text = (waiting + token).decode(errors="ignore")
            waiting = rest(waiting + token, text)
            yield text

    return answer


EXERCISES = [
    Pencil(
        id="04-byte-counts",
        title="Before any merge",
        variable="token_counts",
        points=1,
        expected={text: len(text.encode()) for text in TEAS},
        hints=[
            "With no merges, the tokens are the base symbols. What are those here?",
            "Write each character's number of bytes under it, and add them up.",
            "`é 5` would be 2 + 1 + 1 = 4. The space counts, and there is no end marker.",
        ],
        mistakes=[
            Mistake(
                CHARACTERS,
                "You counted characters. Each byte is a token, so `é` alone takes two.",
                like={text: len(text) for text in TEAS},
            ),
            Mistake(
                SPACES_DROPPED,
                "A space is a byte like any other, and without a merge it is a token of its own.",
                like={text: len(text.replace(" ", "").encode()) for text in TEAS},
            ),
            Mistake(
                "an end marker added",
                "Byte-level BPE has no `</w>`. It keeps the spaces themselves.",
                like={"tea": 4, "thé": 5, "5 €": 6, "茶 🍵": 9},
                when=lambda yours: yours["tea"] == len("tea") + 1,
            ),
        ],
    ),
    Pencil(
        id="04-chunks",
        title="Cut it two ways",
        variable="two_cuts",
        points=2,
        expected={name: bytelevel.chunks(DEBT, name) for name in ["gpt2", "cl100k"]},
        tidy=with_spaces,
        hints=[
            "Go from left to right. Joined together, your chunks must give the text back exactly.",
            "A space never ends a word's chunk: it starts the next one, if that can take it.",
            "The two answers differ only at the number. In cl100k, ` 1234` would be three chunks: "
            "the space, `123` and `4`.",
        ],
        mistakes=[
            Mistake(
                "one string instead of a list",
                "Give each chunk as a string of its own, in a list: `['Hello', ' world']`.",
                like={"gpt2": "We|'ll| owe| 25000| now|!?"},
                when=lambda yours: any(isinstance(cut, str) for cut in yours.values()),
            ),
            Mistake(
                SPACES_DROPPED,
                "A pre-tokenizer of this kind loses nothing. Every space is in some chunk.",
                like={"cl100k": ("We", "'ll", " owe", "250", "00", " now", "!?")},
                when=lambda yours: any("".join(cut).count(" ") < 3 for cut in yours.values()),
            ),
            Mistake(
                "the space given to the word before",
                "A space goes with what follows it: `' world'`, not `'Hello '`.",
                like={"gpt2": ["We", "'ll ", "owe ", "25000 ", "now", "!?"]},
                when=any_chunk(lambda chunk: chunk.strip() and chunk.endswith(" ")),
            ),
            Mistake(
                "a contraction left on its word",
                "An apostrophe is not a letter, so the run of letters ends before it.",
                like={"gpt2": ["We'll", " owe", " 25000", " now", "!?"]},
                when=any_chunk(lambda chunk: chunk == "We'll"),
            ),
            Mistake(
                "digits grouped from the right",
                "People group digits from the right. The pattern takes its three from the left.",
                like={"cl100k": ("We", "'ll", " owe", " ", "25", "000", " now", "!?")},
                when=lambda yours: "000" in yours["cl100k"],
            ),
            Mistake(
                "a space joined to digits in cl100k",
                "In cl100k digits take no space, so the one before the number stands alone.",
                like={"cl100k": ("We", "'ll", " owe", " 250", "00", " now", "!?")},
                when=lambda yours: " 250" in yours["cl100k"],
            ),
            Mistake(
                "a run of punctuation cut up",
                "Neighbouring punctuation marks are one run, and so one chunk.",
                like={"gpt2": ["We", "'ll", " owe", " 25000", " now", "!", "?"]},
                when=any_chunk(lambda chunk: chunk == "?"),
            ),
            Mistake(
                "the number cut by the other pattern",
                "One of your answers cuts the number as the other pattern does. Only cl100k limits "
                "how many digits a chunk may have.",
                like={"cl100k": bytelevel.chunks(DEBT, "gpt2")},
                when=lambda yours: (
                    "25000" in map(str.strip, yours["cl100k"])
                    or "250" in map(str.strip, yours["gpt2"])
                ),
            ),
            Mistake(
                "a space left alone",
                "A run of letters takes the space before it, and in gpt2 so does a run of digits.",
                like={"gpt2": ["We", "'ll", " owe", " ", "25000", " now", "!?"]},
                when=lambda yours: " " in yours["gpt2"],
            ),
            Mistake(
                "a contraction cut up",
                "The first rule keeps the apostrophe together with its letters.",
                like={"gpt2": ["We", "'", "ll", " owe", " 25000", " now", "!?"]},
                when=any_chunk(lambda chunk: chunk == "'"),
            ),
        ],
    ),
    Code(
        id="04-fallback",
        title="Byte fallback",
        variable="with_fallback",
        points=2,
        parameters=["text", "known"],
        reference=fallen_back,
        cases=fallback_cases,
        off_limits=[bytelevel.byte_fallback],
        hints=[
            "Loop over the text's characters, not its bytes: only a character can be in `known`.",
            "For a character that is not known, `character.encode()` gives its bytes. A loop over "
            "those gives numbers from 0 to 255.",
            "Append one string for each number: `<0x`, the number in the format `02X`, and `>`.",
        ],
        mistakes=[
            Mistake(
                "hex written another way",
                "The bytes are right. Write each as `<0x`, two digits in the format `02X`, and `>`.",
                like=lambda *case: [symbol.lower() for symbol in fallen_back(*case)],
                when=lambda yours, *case: (
                    [*map(bare_hex, yours)] == [*map(bare_hex, fallen_back(*case))]
                ),
            ),
            Mistake(
                CHARACTERS,
                "`ord` gives a character's number in Unicode. Its bytes come from `.encode()`.",
                like=lambda text, known: fallen_back(text, known, lambda c: [f"<0x{ord(c):02X}>"]),
            ),
            Mistake(
                "known characters spelled as bytes",
                "Bytes are only the fallback. A character in `known` stays whole, even if it is `é`.",
                like=lambda text, known: fallen_back(text, set()),
                when=lambda yours, text, known: any(
                    c in known and c not in yours and bytelevel.byte_fallback(c)[0] in yours
                    for c in text
                ),
            ),
            Mistake(
                "a symbol broken into characters",
                "`+=` and `extend` add a string one character at a time. Add a symbol with `append`.",
                like=lambda *case: list("".join(fallen_back(*case))),
            ),
            Mistake(
                "English letters taken as known",
                "Only `known` decides. A character that is not in it falls back, even a plain `a`.",
                like=lambda text, known: fallen_back(text, known | set(filter(str.isascii, text))),
            ),
            Mistake(
                "a character's bytes in one symbol",
                "Each byte is a symbol of its own, so that 256 of them are enough.",
                like=lambda *case: fallen_back(*case, lambda c: ["".join(fallen_back(c, ()))]),
                when=lambda yours, *case: (
                    "".join(yours) == "".join(fallen_back(*case))
                    and any(symbol.count("<") > 1 for symbol in yours)
                ),
            ),
        ],
        rules=[
            Rule(
                "an unknown character kept",
                "Your result holds a character that is not in `known`. Every such character is "
                "spelled in bytes, even a plain letter or white space.",
                broken=lambda yours, right, text, known: set(yours) & set(text) - known,
            ),
            Rule(
                "too few bytes",
                "Your result has too few symbols like `<0xC3>`. An unknown character gives one for "
                "each byte of its `.encode()`: one for `a`, two for `é` and three for `☃`. Check "
                "that none is skipped, and that `ord` is not taken for a byte, even below 256.",
                broken=lambda yours, right, *_: (
                    "".join(yours).count("<") < "".join(right).count("<")
                ),
            ),
        ],
    ),
    Code(
        id="04-decode",
        title="From pieces back to text",
        variable="pieces_to_text",
        points=2,
        parameters=["pieces"],
        reference=bytelevel.decode,
        cases=decode_cases,
        off_limits=[bytelevel.to_bytes],
        hints=[
            "Every character of a piece stands for one byte, even a plain `a`.",
            "Collect the bytes of all the pieces in one list of numbers before you decode anything.",
            "`bytes(numbers)` turns that list into bytes. Call `.decode` on it once, and tell it "
            "what to do with errors.",
        ],
        mistakes=[
            Mistake(
                "no plan for broken bytes",
                "Ids can stop in the middle of a character. Decode with `errors='replace'`.",
                like=lambda pieces: raw(pieces).decode(),
            ),
            Mistake(
                ONE_BY_ONE,
                "A piece may hold only part of a character. Join all the bytes, then decode once.",
                like=lambda pieces: each_decoded(pieces, "replace"),
            ),
            Mistake(
                ONE_BY_ONE,
                "A piece may hold only part of a character. Join all the bytes, then decode once.",
                like=lambda pieces: each_decoded(pieces, "strict"),
            ),
            Mistake(
                "broken bytes dropped",
                "Bytes that are not UTF-8 have vanished. `.decode(errors='replace')` leaves a `�`.",
                like=lambda pieces: raw(pieces).decode(errors="ignore"),
            ),
            Mistake(
                "each byte read as a character",
                "`chr` makes a character of each byte, but `é` is two bytes. Use `bytes` and `.decode`.",
                like=lambda pieces: raw(pieces).decode("latin-1"),
            ),
            Mistake(
                "stand-ins left in the text",
                "`Ġ` is not the only stand-in. Look up every character in `bytelevel.BYTE`.",
                like=lambda pieces: "".join(pieces).replace("Ġ", " "),
                when=lambda yours, pieces: (
                    yours.replace(" ", "Ġ").replace("\n", "Ċ") == "".join(pieces)
                ),
            ),
            Mistake(
                "a whole piece looked up",
                "`bytelevel.BYTE` holds single stand-ins. Loop over the characters of each piece.",
                like=lambda pieces: bytes(bytelevel.BYTE[p] for p in pieces).decode(
                    errors="replace"
                ),
            ),
            Mistake(
                "bytes printed instead of decoded",
                "`str` of a `bytes` gives the way that Python writes it, `b'...'`. Use `.decode`.",
                like=lambda pieces: str(raw(pieces)),
            ),
            Mistake(
                "bytes returned instead of text",
                "These are the right bytes. One step is left: decode them.",
                like=raw,
            ),
        ],
        rules=[
            Rule(
                "a character spread over pieces",
                "Here a character's bytes lie in several pieces. Join all the bytes, and then "
                "decode once.",
                on=differ(bytelevel.decode, lambda pieces: each_decoded(pieces, "replace")),
            ),
            Rule(
                "bytes that are not valid UTF-8",
                'Here the bytes hold a broken character. Decode with `errors="replace"`, which '
                "puts `�` for that part alone.",
                on=lambda pieces: "\ufffd" in bytelevel.decode(pieces),
            ),
            Rule(
                "a stand-in for another byte",
                "Here a piece holds a stand-in for some other byte than its own. Check that every "
                "character is looked up in `bytelevel.BYTE`, and that the bytes are then decoded "
                "as UTF-8.",
                on=lambda pieces: not "".join(pieces).isascii(),
            ),
        ],
    ),
    Code(
        id="04-encode",
        title="GPT-2's encoder",
        variable="text_to_pieces",
        points=2,
        parameters=["text", "ranks"],
        reference=encoded,
        cases=encode_cases,
        off_limits=[bytelevel.encode, bytelevel.spell],
        hints=[
            "Handle one chunk at a time, and collect the pieces of all of them in one list.",
            "A loop over `chunk.encode()` gives the chunk's bytes as numbers. Look each one up in "
            "`bytelevel.ALPHABET`.",
            "Pass that list of stand-ins to `bpe.encode`, with no end marker, and `extend` your "
            "result with what comes back.",
        ],
        mistakes=[
            Mistake(
                "merges across chunks",
                "A merge joined two chunks. Run `bpe.encode` on each chunk separately.",
                like=lambda text, ranks: bpe.encode(bytelevel.spell(text), ranks),
            ),
            Mistake(
                "another split pattern",
                "`bytelevel.chunks` cuts as cl100k does unless you pass it `'gpt2'`.",
                like=lambda text, ranks: encoded(text, ranks, "cl100k"),
            ),
            Mistake(
                CHARACTERS,
                "`ord` gives a character's number in Unicode. Its bytes come from `.encode()`.",
                like=spelled_by(lambda chunk: [bytelevel.ALPHABET[ord(c)] for c in chunk]),
            ),
            Mistake(
                "chr taken for the stand-in",
                "`chr(byte)` is the stand-in only where it is visible. Use `bytelevel.ALPHABET`.",
                like=spelled_by(lambda chunk: map(chr, chunk.encode())),
            ),
            Mistake(
                "a character's bytes in one symbol",
                "Each byte starts as a symbol of its own. Only a merge may join the two of `é`.",
                like=spelled_by(lambda chunk: map(bytelevel.spell, chunk)),
            ),
            Mistake(
                "characters not turned into stand-ins",
                "The merges are written in stand-ins, so spell every byte of a chunk as one first.",
                like=spelled_by(list),
                when=lambda yours, text, ranks: (
                    "".join(yours).replace("Ġ", " ")
                    == text
                    != bytelevel.spell(text).replace("Ġ", " ")
                    or " " in "".join(yours)
                ),
            ),
            Mistake(
                SPACES_DROPPED,
                "`text.split()` throws the white space away. `bytelevel.chunks` keeps it.",
                like=lambda text, ranks: [
                    piece
                    for word in text.split()
                    for piece in bpe.encode(bytelevel.spell(word), ranks)
                ],
            ),
        ],
        rules=[
            Rule(
                "other stand-ins than the text's",
                "Joined up, your pieces should be the stand-ins of all the text's UTF-8 bytes, "
                "spaces included, with no end marker.",
                broken=lambda yours, right, *_: "".join(yours) != "".join(right),
            ),
            Rule(
                "a piece that no merge makes",
                "One of your pieces is neither one byte's stand-in nor made by a merge. Check that "
                "`bpe.encode` gets one symbol for each byte, and that its pieces are added as they "
                "are.",
                broken=lambda yours, right, text, ranks: (
                    set(yours) - {*bytelevel.ALPHABET, *map("".join, ranks)}
                ),
            ),
            Rule(
                "a merge left undone",
                "Two of your pieces should have merged. Check that the text itself is cut, with "
                "`'gpt2'`, and that each whole chunk goes to `bpe.encode` in stand-ins, with "
                "`ranks`.",
                broken=lambda yours, right, *_: len(yours) > len(right),
            ),
            Rule(
                "a merge across chunks",
                "You have fewer pieces than GPT-2's chunks allow. Check that the text itself is "
                "cut with `'gpt2'`, before it is spelled in stand-ins, and that each chunk is "
                "merged alone.",
                broken=lambda yours, right, *_: len(yours) < len(right),
            ),
        ],
    ),
    Code(
        id="04-stream",
        title="Decode a stream",
        variable="stream_text",
        points=3,
        parameters=["tokens"],
        reference=streamed,
        cases=stream_cases,
        off_limits=[bytelevel.stream, codecs.getincrementaldecoder],
        hints=[
            "Keep a `bytes` of what has arrived but has not been shown. Add each token to it.",
            "What is waiting is some whole characters, then perhaps the start of one more. You need "
            "to find where the whole ones end.",
            "Try to decode all that is waiting. On a `UnicodeDecodeError`, try one byte fewer, and so "
            "on. Show what decodes, and keep the rest for the next token.",
        ],
        mistakes=[
            Mistake(
                "whole characters held back",
                "A token can hold whole characters and then the start of another. Show the whole "
                "ones now, and hold back only the rest.",
                like=all_or_nothing,
            ),
            Mistake(
                ONE_BY_ONE,
                "The start of a character has to be kept until a later token brings its end.",
                like=lambda tokens: [token.decode() for token in tokens],
            ),
            Mistake(
                ONE_BY_ONE,
                "The start of a character has to be kept until a later token brings its end.",
                like=lambda tokens: [token.decode(errors="replace") for token in tokens],
            ),
            Mistake(
                ONE_BY_ONE,
                "The start of a character has to be kept until a later token brings its end.",
                like=lambda tokens: [token.decode(errors="ignore") for token in tokens],
            ),
            Mistake(
                "the waiting bytes thrown away",
                "After the whole characters there may be the start of another. Keep those bytes.",
                like=trimmed_by(lambda waiting, text: b"" if text else waiting),
            ),
            Mistake(
                CHARACTERS,
                "`len(text)` counts characters. What you have shown is `len(text.encode())` bytes.",
                like=trimmed_by(lambda waiting, text: waiting[len(text) :]),
            ),
            Mistake(
                "text shown twice",
                "Give only what is new. Once bytes are shown, take them out of what is waiting.",
                like=lambda tokens: list(accumulate(streamed(tokens))),
            ),
            Mistake(
                "a real replacement character taken for damage",
                "A text may hold `�` itself, as the bytes `EF BF BD`. So seeing one does not prove "
                "that a character is unfinished. Look at the bytes, or catch the error.",
                like=lambda tokens: [text.replace("\ufffd", "") for text in streamed(tokens)],
                when=lambda yours, tokens: "\ufffd".encode() in b"".join(tokens),
            ),
        ],
        rules=[
            Rule(
                "not one string for each token",
                "The list has one string for each token: all the characters that it completes, "
                'joined, or `""`.',
                broken=lambda yours, right, _: len(yours) != len(right),
            ),
            Rule(
                "a character of four bytes",
                "Here a character takes four bytes, so up to three may have to wait. Its first "
                "byte is `F0` or more.",
                on=lambda tokens: max(b"".join(tokens)) >= 0xF0,
            ),
            Rule(
                "characters shown at the wrong time",
                "Your text is right, but some of it comes with the wrong token. Each character "
                "belongs to the token that brings its last byte, so hold back an unfinished one "
                "and nothing else.",
                broken=lambda yours, right, _: "".join(yours) == "".join(right),
            ),
            Rule(
                "a character cut between tokens",
                "Here a token ends inside a character, whose bytes must wait for the rest. Check "
                "that exactly those bytes are kept, for as many tokens as it takes, and that they "
                "are dropped once they are shown.",
                on=lambda tokens: any(token[0] >> 6 == 0b10 for token in tokens),
            ),
        ],
    ),
]
