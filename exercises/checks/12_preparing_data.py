"""Checks for the exercises of lesson 12. The libraries are imported only when a check runs."""

import io
import random
import re
from functools import cache, partial

from minbpe_course.checking import Code, Mistake, Pencil, Rule
from minbpe_course.small_tokenizers import small_bert, small_chat

bert, chatty = cache(small_bert), cache(small_chat)
SKIP = -100
TEN_LABELS = [SKIP, 1, SKIP, 0, 1, SKIP, 0, 2, SKIP, SKIP]
WORDS = ["the", "old", "miller", "boats", "in", "red", "lighthouse", "Ada", "met", "1844"]


def sentence(rng, longest):
    return " ".join(rng.choices(WORDS, k=rng.randint(1, longest)))


def cut(texts, size, text, forms=("NFKC", "Lowercase"), unknown="<unk>", ends=True):
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

    tok = Tokenizer(models.BPE(unk_token=unknown))
    tok.normalizer = normalizers.Sequence([getattr(normalizers, form)() for form in forms])
    tok.pre_tokenizer = pre_tokenizers.Metaspace()
    options = {"vocab_size": size, "special_tokens": ["<unk>", "</s>"], "show_progress": False}
    tok.train_from_iterator(texts, trainers.BpeTrainer(**options))
    return tok.encode(text).tokens + (["</s>"] if ends else [])


def pipeline_cases():
    yield from [(["ab ab"], size, "ab") for size in (5, 6, 7)]
    yield from [(["ab ab"], 7, "AB c"), (["fi fi"], 7, "\ufb01"), (["AB AB"], 7, "ab")]
    yield ["a2 a2"], 7, "a²"
    rng = random.Random(12)
    for _ in range(4):
        yield [sentence(rng, 6), sentence(rng, 6)], rng.randint(20, 30), sentence(rng, 3)


def pieces(lines, size, text, **changed):
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    options = {"model_type": "bpe", "byte_fallback": True, "split_digits": True}
    options |= {"normalization_rule_name": "identity", "remove_extra_whitespaces": False}
    options |= {"character_coverage": 1.0, "vocab_size": size, "minloglevel": 2, "num_threads": 1}
    file = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(lines), model_writer=file, **options | changed
    )
    return SentencePieceProcessor(model_proto=file.getvalue()).encode(text, out_type=str)


def sentencepiece_cases():
    lines = ["sum = 100", "sum = sum + 100", "  return sum"]
    for text in ["sum", "100", "  sum", "sum  = 1", "é", "\ufb01", "1²", "return 1000"]:
        yield lines, 276, text
    yield ["the sum of the sums " * 110, "Q"], 274, "Q sum"  # a character below the usual coverage


def packed(tok, documents, length, starts=False, as_text=True, ends=True):
    ids = []
    for document in documents:
        ids += tok(document, add_special_tokens=starts, split_special_tokens=as_text)["input_ids"]
        ids += [tok.eos_token_id] if ends else []
    rows = [ids[at : at + length] for at in range(0, len(ids), length)]
    return [row for row in rows if len(row) == length]


def pack_cases():
    rng = random.Random(12)
    fixed = [(["a"], 2), (["ab", "c"], 2), (["a"], 3), ([], 2), (["", "a"], 3), (["<s>"], 2)]
    drawn = [([sentence(rng, 2) for _ in range(3)], rng.randint(2, 7)) for _ in range(6)]
    return [(chatty(), *case) for case in [*fixed, (["a</s>b", "é"], 3), (["ab"], 1), *drawn]]


def places(
    tok, question, passage, start, end, max_length, texts=(1,), whole=True, truncation="only_second"
):
    row = tok(
        question, passage, truncation=truncation, max_length=max_length, return_offsets_mapping=True
    )
    spans = row["offset_mapping"]
    found = [
        i
        for i, (a, b) in enumerate(spans)
        if row.sequence_ids()[i] in texts and a < end and b > start
    ]
    if not found or (whole and spans[found[-1]][1] < end):
        return 0, 0
    return found[0], found[-1]


def first_of_none(*arguments):
    if places(*arguments, whole=False) == (0, 0):
        raise IndexError("list index out of range")
    return places(*arguments)


def answer_cases():
    yield from [(bert(), "Who?", "the miller", 4, 10, length) for length in (6, 7, 8, 20)]
    yield bert(), "Who?", "a a a", 2, 3, 20
    yield bert(), "Who?", "(a).", 1, 2, 20
    yield bert(), "Where is the old red boat?", "in the mill", 7, 11, 12
    rng = random.Random(12)
    for _ in range(12):
        question, passage = sentence(rng, 3) + "?", sentence(rng, 6) + "."
        words = list(re.finditer(r"\w+", passage))
        first, last = sorted(rng.choices(range(len(words)), k=2))
        length = len(bert()(question)["input_ids"]) + rng.randint(2, 12)
        yield bert(), question, passage, words[first].start(), words[last].end(), length


def labelled(tok, chat, marker=False, end=True, only_last=False, starts=1):
    """Written from this template's format, which a learner's answer need not know."""
    labels = [SKIP] * starts
    replies = [message for message in chat if message["role"] == "assistant"]
    for message in chat:
        text = tok(message["content"], add_special_tokens=False)["input_ids"]
        if message["role"] != "assistant" or (only_last and message is not replies[-1]):
            labels += [SKIP] * (len(text) + 2)
        else:
            labels.append(tok.convert_tokens_to_ids("<|assistant|>") if marker else SKIP)
            labels += text
            labels.append(tok.eos_token_id if end else SKIP)
    return labels


def chat_cases():
    rng = random.Random(12)
    names = {"s": "system", "u": "user", "a": "assistant"}
    for turns in ["ua", "su", "uau", "sua", "uaua", "suaua", "uaa", "uuau", "uauaua"]:
        for texts in (["a"], ["hi", "no", "é", "", "ok?"]):
            yield chatty(), [{"role": names[turn], "content": rng.choice(texts)} for turn in turns]


def sequence_ids(tok, question, passage, start, end, max_length):
    return tok(question, passage, truncation="only_second", max_length=max_length).sequence_ids()


def labelled_places(labels):
    return {place for place, label in enumerate(labels) if label != SKIP}


def roles(chat):
    return "".join(message["role"][0] for message in chat)


EXERCISES = [
    Pencil(
        id="12-labels",
        title="Labels by hand",
        variable="ten_labels",
        points=1,
        entry="token",
        expected=TEN_LABELS,
        hints=[
            "Under each token, write which word it comes from. The special tokens come from none.",
            "Five tokens start a word, and get that word's label. The lesson names the number that "
            "leaves a token out of the loss.",
        ],
        mistakes=[
            Mistake(
                "labels every token of a word",
                "Only a word's first token gets its label. A piece with `##` is left out.",
                like=[SKIP, 1, 1, 0, 1, 1, 0, 2, SKIP, SKIP],
            ),
            Mistake(
                "uses 0 to leave a token out",
                "Here 0 is a real label, so the model would be graded on these tokens too.",
                like=[0, 1, 0, 0, 1, 0, 0, 2, 0, 0],
            ),
            Mistake(
                "labels the special tokens",
                "`[CLS]`, `[SEP]` and `[PAD]` belong to no word, so they are left out too.",
                like=[0, 1, SKIP, 0, 1, SKIP, 0, 2, 0, 0],
                when=lambda yours: yours[1:8] == TEN_LABELS[1:8] and len(yours) == 10,
            ),
            Mistake(
                "leaves out the words that are not names",
                "The model must also learn what is not a name, so those words keep their label.",
                like=[SKIP, 1, SKIP, SKIP, 1, SKIP, SKIP, 2, SKIP, SKIP],
            ),
            Mistake(
                "labels not moved to the tokens",
                "The labels belong to words. Put each at its word's first token, and fill the "
                "places between.",
                like=[SKIP, 1, 0, 1, 0, 2, SKIP, SKIP, SKIP, SKIP],
                when=lambda yours: any(yours[i : i + 5] == [1, 0, 1, 0, 2] for i in (0, 1)),
            ),
            Mistake(
                "labels a word's last token",
                "A word's label goes to its first token, and not to its last.",
                like=[SKIP, SKIP, 1, 0, SKIP, 1, 0, 2, SKIP, SKIP],
            ),
            Mistake(
                "another number for leaving out",
                "Your labels are in the right places. The loss skips one particular number, which "
                "the lesson names.",
                like=[-1, 1, -1, 0, 1, -1, 0, 2, -1, -1],
                when=lambda yours: (
                    [100 if n == yours[0] else n for n in yours] == [*map(abs, TEN_LABELS)]
                ),
            ),
            Mistake(
                "uses 0 for the rest of a word",
                "Here 0 is a real label. A piece with `##` is left out of the loss, as the special "
                "tokens are.",
                like=[SKIP, 1, 0, 0, 1, 0, 0, 2, SKIP, SKIP],
            ),
        ],
    ),
    Code(
        id="12-pipeline",
        title="Assemble another pipeline",
        variable="train_and_cut",
        points=2,
        parameters=["texts", "vocab_size", "text"],
        reference=cut,
        cases=pipeline_cases,
        hints=[
            "Start from `Tokenizer(models.BPE(...))`, and set its `normalizer` and `pre_tokenizer` "
            "before you train. Each step is made by calling it, as in `normalizers.NFKC()`.",
            "The unknown token is named twice: to the model, and among the trainer's `special_tokens`.",
            "Set the `post_processor` after training, when `token_to_id` knows the end token's id. "
            "`encode` gives an object, and its `.tokens` is the list.",
        ],
        mistakes=[
            Mistake(
                "no end token",
                "Reserving `</s>` only gives it an id. The post-processor has to add it.",
                like=partial(cut, ends=False),
            ),
            Mistake(
                "drops unseen characters",
                "The model skips what it cannot spell, unless you give it its `unk_token`.",
                like=partial(cut, unknown=None),
            ),
            Mistake(
                "no NFKC",
                "Characters such as `ﬁ` are not replaced. A second assignment to `normalizer` "
                "overwrites the first, so put both steps in one `Sequence`.",
                like=partial(cut, forms=["Lowercase"]),
            ),
            Mistake(
                "no lowercasing",
                "Capitals are kept. Put both steps in one `normalizers.Sequence`.",
                like=partial(cut, forms=["NFKC"]),
            ),
            Mistake(
                "no normalizer",
                "The text is not normalized at all. Set `normalizer` before you train.",
                like=partial(cut, forms=[]),
            ),
            Mistake(
                "ignores the vocabulary size",
                "Training goes on until no pair is left. Pass `vocab_size` to the trainer, and the "
                "trainer to `train_from_iterator`.",
                like=lambda texts, size, text: cut(texts, 30000, text),
            ),
            Mistake(
                "a special token not reserved",
                "You learn one merge too many. Both `<unk>` and `</s>` go in the trainer's "
                "`special_tokens`, where each takes an id.",
                like=lambda texts, size, text: cut(texts, size + 1, text),
            ),
            Mistake(
                "ids instead of tokens",
                "Return the encoding's `.tokens`, and not its `.ids`.",
                like=lambda *case: [*range(len(cut(*case)))],
                when=lambda yours, *_: isinstance(yours[0], int),
            ),
        ],
        rules=[
            Rule(
                "the end token missing or out of place",
                "Your tokens do not end in a single `</s>`. Check that the post-processor is set "
                "before you encode, that its template is `$A </s>`, and that nothing else adds "
                "the token.",
                broken=lambda yours, *_: yours[-1] != "</s>" or yours.count("</s>") > 1,
            ),
            Rule(
                "no mark before the first word",
                "Your tokens do not start with the `▁` of the first word. Check that "
                "`pre_tokenizer` is `Metaspace()`, with its defaults, and that nothing is put "
                "before the text.",
                broken=lambda yours, *_: "▁" not in yours[0] and "<unk>" not in yours,
            ),
            Rule(
                "too few unknown tokens",
                "An unseen character should become `<unk>` here. Check that the model has that "
                "very `unk_token`, that the trainer reserves it, and that you train on `texts` "
                "alone.",
                broken=lambda yours, right, *_: yours.count("<unk>") < right.count("<unk>"),
            ),
            Rule(
                "too many unknown tokens",
                "A character is unknown here that training should have seen. Check that both "
                "normalizers and the pre-tokenizer are set before you train, and that you train "
                "on all of `texts`.",
                broken=lambda yours, right, *_: yours.count("<unk>") > right.count("<unk>"),
            ),
            Rule(
                "other merges learned",
                "Your text is right, but it is merged differently. Check that the stages are "
                "attached before you train on `texts`, and that the `BpeTrainer` gets just "
                "`vocab_size` and the two special tokens.",
                broken=lambda yours, right, *_: "".join(yours) == "".join(right),
            ),
        ],
    ),
    Code(
        id="12-sentencepiece",
        title="SentencePiece for code and numbers",
        variable="code_pieces",
        points=2,
        parameters=["lines", "vocab_size", "text"],
        reference=pieces,
        cases=sentencepiece_cases,
        hints=[
            "The lesson's `train_sentencepiece` shows how to train into an `io.BytesIO` and open it. "
            "The lines must be passed as an iterator, with `iter`.",
            "You need the four options from the lesson's table, `model_type` and `split_digits`. "
            "`encode` gives strings if you pass `out_type=str`.",
        ],
        mistakes=[
            Mistake(
                "trains Unigram",
                'Unigram is the default. Ask for the other algorithm with `model_type="bpe"`.',
                like=partial(pieces, model_type="unigram"),
            ),
            Mistake(
                "normalizes",
                "The default rule applies NFKC. The rule that changes nothing is called `identity`.",
                like=partial(pieces, normalization_rule_name="nmt_nfkc"),
            ),
            Mistake(
                "drops rare characters",
                "A rare character of the lines has no id. Raise `character_coverage` to all of them.",
                like=partial(pieces, character_coverage=0.9995),
            ),
            Mistake(
                "no byte fallback",
                "Without `byte_fallback` there are no byte pieces, and these few lines cannot fill "
                "the 256 ids that were meant for them.",
                like=partial(pieces, byte_fallback=False),
            ),
            Mistake(
                "ids instead of pieces",
                "`encode` gives ids unless you pass `out_type=str`.",
                like=lambda *case: [*range(len(pieces(*case)))],
                when=lambda yours, *_: isinstance(yours[0], int),
            ),
        ],
        rules=[
            Rule(
                "the first space left out",
                "Your first piece does not start with `▁`. Check that `add_dummy_prefix` is left "
                "as it is, and that you return the pieces unchanged. Spaces are kept by another "
                "option, `remove_extra_whitespaces`.",
                broken=lambda yours, *_: not yours[0].startswith("▁"),
            ),
            Rule(
                "merges digits",
                "Digits are joined into longer pieces. Turn `split_digits` on.",
                broken=lambda yours, *_: any(
                    re.fullmatch(r"▁?\d\d+|▁\d", piece) for piece in yours
                ),
            ),
            Rule(
                "loses spaces",
                "Your pieces hold too few spaces. Check that `remove_extra_whitespaces` is off, "
                "since it shortens runs of them, and that you don't strip or split the text "
                "yourself.",
                broken=lambda yours, right, *_: (
                    "".join(yours).count("▁") < "".join(right).count("▁")
                ),
            ),
            Rule(
                "other pieces learned",
                "Your text is right, but it is cut differently. Check that you train on `lines` "
                'as they are, with `model_type="bpe"`, the given `vocab_size`, and just the '
                "options asked for.",
                broken=lambda yours, right, *_: "".join(yours) == "".join(right),
            ),
        ],
    ),
    Code(
        id="12-pack",
        title="Pack documents into rows",
        variable="pack",
        points=2,
        parameters=["tok", "documents", "length"],
        reference=packed,
        cases=pack_cases,
        hints=[
            'Look at `chatty.encode("a")` and `chatty.encode("<s>")`. Each has an id that you do not want.',
            "`encode` has one option to stop it adding special tokens, and another to stop it finding "
            "them in the text. The second is `split_special_tokens`.",
            "Append the end token as an id. There are `len(ids) // length` full rows.",
        ],
        mistakes=[
            Mistake(
                "no end token",
                "The tokenizer does not add its end token. Append its id after each document.",
                like=partial(packed, ends=False),
            ),
            Mistake(
                "relies on the tokenizer's own special tokens",
                "This tokenizer adds a start token and no end token, and you need the opposite.",
                like=partial(packed, starts=True, ends=False),
            ),
            Mistake(
                "takes text for a special token",
                "A document that spells `<s>` or `</s>` gets the real signal. Encode it with "
                "`split_special_tokens=True`, and append the end token as an id.",
                like=partial(packed, as_text=False),
            ),
            Mistake(
                "spells the end token as text",
                "With `split_special_tokens` on, an end token that you add to the text is cut into "
                "characters too. Append its id instead.",
                like=lambda tok, documents, length: packed(
                    tok, [document + tok.eos_token for document in documents], length, ends=False
                ),
            ),
            Mistake(
                "a full last row dropped",
                "Where the ids fill their rows exactly, your last row is missing. Check that you "
                "drop the last row only if it is short, that your loop reaches it, and that the "
                "last document has its end token.",
                like=lambda tok, documents, length: packed(tok, documents, length)[
                    : (len(packed(tok, documents, 1)) - 1) // length
                ],
            ),
        ],
        rules=[
            Rule(
                "a document that spells a special token",
                "Here a document spells `<s>` or `</s>`, which must stay plain text. Check that "
                "you encode it unchanged, with `split_special_tokens=True`, and remove none of "
                "its ids afterwards.",
                on=lambda tok, documents, length: "s>" in "".join(documents),
            ),
            Rule(
                "an empty document",
                "Here a document is empty. It still gets its end token.",
                on=lambda tok, documents, length: "" in documents,
            ),
            Rule(
                "a start token",
                "One of your rows holds id 0, which is `<s>`. The tokenizer puts it before each "
                "text unless `add_special_tokens` is off. If it is off, check that you don't pad "
                "with 0, or let a document spell that token.",
                broken=lambda yours, *_: any(0 in row for row in yours),
            ),
            Rule(
                "a row of another length",
                "Every row has exactly `length` ids, and a shorter one at the end is dropped.",
                broken=lambda yours, right, tok, documents, length: any(
                    len(row) != length for row in yours
                ),
            ),
            Rule(
                "too few rows",
                "Your rows are right so far, but the ids fill more. Check that every document and "
                "every end token reaches the list, and that only a short last row is dropped.",
                broken=lambda yours, right, *_: yours == right[: len(yours)],
            ),
            Rule(
                "more than one document",
                "Here there are several documents. Check that they all go into one list, each "
                "with one end token, and that only then is it cut into rows.",
                on=lambda tok, documents, length: len(documents) > 1,
            ),
        ],
    ),
    Code(
        id="12-answer",
        title="An answer that may be cut off",
        variable="answer_places",
        points=2,
        parameters=["tok", "question", "passage", "start", "end", "max_length"],
        reference=places,
        cases=answer_cases,
        hints=[
            "Call `tok(question, passage, ...)` with `truncation`, `max_length` and "
            "`return_offsets_mapping`, and find the answer's tokens as the lesson did.",
            "The answer is whole if you found some tokens, and the last of them reaches `end`.",
        ],
        mistakes=[
            Mistake(
                "looks in the question too",
                "The question's offsets also start from 0. Keep only tokens whose sequence id is 1.",
                like=partial(places, texts=(0, 1)),
            ),
            Mistake(
                "accepts half an answer",
                "At this `max_length` the row ends inside the answer, so the result is `(0, 0)`. "
                "Check that the passage is truncated, and that the last token found reaches "
                "`end`.",
                like=partial(places, whole=False),
                when=lambda yours, *arguments: (
                    places(*arguments) == (0, 0)
                    and 0 < yours[0] == places(*arguments, whole=False)[0]
                ),
            ),
            Mistake(
                "expects to find the answer",
                "Here all of the answer was cut off, so none of its tokens is found. Test for that "
                "before you take the first or the last of them.",
                like=first_of_none,
            ),
            Mistake(
                "cuts the question",
                '`truncation=True` shortens whichever text is longer. Ask for `"only_second"`.',
                like=partial(places, truncation=True),
            ),
            Mistake(
                "does not truncate",
                "The row is longer than `max_length`. Pass both `truncation` and `max_length`.",
                like=lambda *arguments: places(*arguments[:5], 1000),
            ),
        ],
        rules=[
            Rule(
                "an answer that is cut off",
                "Here truncation takes some or all of the answer. Unless its last character is "
                "still in a token of the passage, return `(0, 0)`.",
                on=lambda *case: places(*case) == (0, 0),
            ),
            Rule(
                "a place outside the passage",
                "One of your places is that of a question's token or a special token. Their "
                "offsets also start from 0, so check that you use only tokens whose sequence id "
                "is 1. Check too that you count places in the whole row, and that the second is "
                "not one past the answer.",
                broken=lambda yours, right, *case: (
                    any(yours) and any(sequence_ids(*case)[place] != 1 for place in yours)
                ),
            ),
            Rule(
                "an answer whose words occur earlier too",
                "Here the answer's text is also earlier in the passage. Check that you find it by "
                "its offsets, since a search for its text or ids finds the earlier one.",
                on=lambda tok, question, passage, start, end, _: (
                    passage.index(passage[start:end]) < start
                ),
            ),
            Rule(
                "no answer although it is all there",
                "You return `(0, 0)`, but all of the answer is in the row. Check your test for a "
                "cut: the answer's last character is at `end - 1`, and the offsets to look at are "
                "those whose sequence id is 1.",
                broken=lambda yours, right, *_: yours == [0, 0],
            ),
            Rule(
                "the last place wrong",
                "Your first place is right. The second is that of the token that holds the "
                "character at `end - 1`, and not one past it.",
                broken=lambda yours, right, *_: yours[0] == right[0],
            ),
            Rule(
                "the first place wrong",
                "Your last place is right. The first is that of the token that holds the character "
                "at `start`. A token that ends there does not.",
                broken=lambda yours, right, *_: yours[1] == right[1],
            ),
        ],
    ),
    Code(
        id="12-chat-labels",
        title="Learn every reply",
        variable="chat_labels",
        points=3,
        parameters=["tok", "chat"],
        reference=labelled,
        cases=chat_cases,
        hints=[
            "`tok.apply_chat_template(messages, return_dict=False)` gives the ids of any part of a chat.",
            "A reply begins where the messages before it end, with `add_generation_prompt=True`. It "
            "ends where the messages up to and including it end.",
        ],
        mistakes=[
            Mistake(
                "labels only the last reply",
                "The earlier replies are left out. Go through all of the assistant's messages.",
                like=partial(labelled, only_last=True),
            ),
            Mistake(
                "labels the marker",
                "`<|assistant|>` is part of the prompt. Count it with the text before the reply, "
                "which `add_generation_prompt=True` does.",
                like=partial(labelled, marker=True),
            ),
            Mistake(
                "leaves out the end token",
                "Without a label on the `</s>` after a reply, the model never learns to stop.",
                like=partial(labelled, end=False),
            ),
            Mistake(
                "two start tokens",
                "The template writes `<s>`, and encoding its text adds another. Turn "
                "`add_special_tokens` off, or let the template give you the ids.",
                like=partial(labelled, starts=2),
            ),
            Mistake(
                "takes a dict for the ids",
                "Without `return_dict=False`, `apply_chat_template` gives a dict, and its length is "
                "the number of its keys, 2.",
                like=lambda tok, chat: [SKIP] * len(tok.apply_chat_template(chat)),
            ),
            Mistake(
                "labels nothing",
                "Every label is -100. The template has no generation marks, so its own mask is of no "
                "use: find each reply by counting tokens.",
                like=lambda tok, chat: [SKIP] * len(labelled(tok, chat)),
            ),
        ],
        rules=[
            Rule(
                "not one label for each id",
                "There is one label for each id of the whole chat, formatted once, with one start "
                "token and no generation prompt at its end.",
                broken=lambda yours, right, *_: len(yours) != len(right),
            ),
            Rule(
                "turns that do not alternate",
                "Here the chat has a system message, or two turns of one role in a row. Check "
                "that you tell a reply by its `role` being `assistant`, and that you count every "
                "message before it, whatever its role.",
                on=lambda tok, chat: roles(chat) != ("ua" * len(chat))[: len(chat)],
            ),
            Rule(
                "labels that are not the ids",
                "Your labels are in the right places. Each is the id at that very place, with no shift.",
                broken=lambda yours, right, *_: labelled_places(yours) == labelled_places(right),
            ),
            Rule(
                "another turn's end token labelled",
                "Every turn ends in `</s>`, but only the one that closes a reply gets a label.",
                broken=lambda yours, right, tok, chat: (
                    {a for a, b in zip(yours, right) if a != b} == {tok.eos_token_id}
                ),
            ),
            Rule(
                "a reply whose text occurs earlier too",
                "Here a reply has the same text as an earlier message. Check that you find each "
                "reply by counting the tokens before it, since a search for its text, or `index`, "
                "finds the earlier one.",
                on=lambda tok, chat: any(
                    m["role"] == "assistant" and m["content"] in [e["content"] for e in chat[:i]]
                    for i, m in enumerate(chat)
                ),
            ),
            Rule(
                "labels in the wrong places",
                "Other places have labels than should. Each reply's labels start after its marker "
                "and end with its `</s>`, and no other turn has any. Check which messages you "
                "label, and that you find both ends by counting ids in the formatted chat.",
                broken=lambda yours, right, *_: (
                    labelled_places(yours) not in (set(), labelled_places(right))
                ),
            ),
        ],
    ),
]
