"""Time our tokenizers beside the compiled libraries, and print the tables of docs/benchmarks.md.

Each figure is CPU time on one thread: outside `growth`, the best of several rounds in which the
contestants take turns. Each run has a new process, so no cache is warm. Imports and set-up are not
timed.
"""

import argparse
import io
import json
import os
import platform
import string
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from pydoc_data.topics import topics
from statistics import fmean
from typing import Any

import minbpe
import minbpe_engine
from minbpe.bytelevel import CL100K
from minbpe_engine.published.cache import rank_folder

Job = tuple[str, str, int]  # a contestant, a file or a vocabulary's name, and a size
Work = Callable[[], Any]

UDHR = Path(__file__).resolve().parents[2] / "shared" / "data" / "udhr"
MERGES = {"prose": 2000, "code": 8000, "many scripts": 8000}
PIECES = 2000
VOCABULARIES = "gpt2 bert-base-uncased bert-base-cased t5-small xlm-roberta-base smollm2"
VOCABULARIES += " cl100k_base o200k_base"
ONE_THREAD = {"RAYON_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false", "OMP_NUM_THREADS": "1"}

# Work, our contestant, the peer's, and for each input the ratio that we mean to stay under.
RACES: list[tuple[str, str, str, dict[str, float | None]]] = [
    (
        "train byte-level BPE",
        "ours:byte-bpe",
        "tokenizers:byte-bpe",
        dict(zip(MERGES, (1, 1, 2.5))),
    ),
    ("train byte-level BPE", "ours:byte-bpe", "rustbpe:byte-bpe", dict.fromkeys(MERGES)),
    ("encode with cl100k", "ours:encode", "tiktoken:encode", dict(zip(MERGES, (3, 3, 4)))),
    ("train WordPiece", "ours:wordpiece", "tokenizers:wordpiece", {"prose": 5}),
    ("train Unigram", "ours:unigram", "sentencepiece:unigram", {"prose": 5}),
]


def prepare(contestant: str, source: str, size: int) -> Work:
    """Do a contestant's imports and set-up, and give back the part to be timed."""
    who, task = contestant.split(":")
    if task == "load":
        import_module("huggingface_hub.file_download")
        return lambda: minbpe.load(source).encode("Hello")
    if task == "file":
        return lambda: minbpe.train(Path(source), "byte-bpe", vocab_size=size).vocab_size
    if task == "encode-file":
        tok = minbpe.load("cl100k_base")
        return lambda: sum(
            len(tok.encode(part)) for part in minbpe_engine.files.texts(Path(source))
        )
    text = minbpe.read_text(source)
    if task == "encode":
        encode = minbpe.load("cl100k_base").encode
        if who == "tiktoken":
            os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(rank_folder()))  # share our download
            encode = import_module("tiktoken").get_encoding("cl100k_base").encode_ordinary
        encode("a")  # whatever is built on first use belongs to loading
        return lambda: encode(text)
    if who == "ours":
        return lambda: minbpe.train(text, task, vocab_size=size).vocab_size
    if who == "textbook":
        return lambda: sum(1 for _ in islice(minbpe.bytelevel.steps(text), size))
    # The peers are quicker on parts than on the whole.
    parts = iter(list(minbpe_engine.files.texts(text)))
    if who == "rustbpe":
        rust = import_module("rustbpe").Tokenizer()
        return lambda: rust.train_from_iterator(parts, size, pattern=CL100K) or rust.vocab_size
    if who == "sentencepiece":
        return prepare_sentencepiece(iter(text.splitlines()), size)
    return prepare_tokenizers(task, parts, size, CL100K)


def prepare_sentencepiece(lines: Iterator[str], size: int) -> Work:
    import sentencepiece

    def work() -> Any:
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=lines,
            model_writer=model,
            vocab_size=size,
            character_coverage=1,
            num_threads=1,
            minloglevel=2,
        )
        return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()).vocab_size()

    return work


def prepare_tokenizers(task: str, parts: Iterator[str], size: int, pattern: str) -> Work:
    from tokenizers import Regex, Tokenizer, models, trainers
    from tokenizers import pre_tokenizers as pre

    if task == "wordpiece":
        tok: Any = Tokenizer(models.WordPiece())
        tok.pre_tokenizer = pre.BertPreTokenizer()
        trainer: Any = trainers.WordPieceTrainer(vocab_size=size, show_progress=False)
    else:
        tok = Tokenizer(models.BPE())
        as_bytes = pre.ByteLevel(add_prefix_space=False, use_regex=False)
        tok.pre_tokenizer = pre.Sequence([pre.Split(Regex(pattern), "isolated"), as_bytes])
        trainer = trainers.BpeTrainer(
            vocab_size=size, initial_alphabet=pre.ByteLevel.alphabet(), show_progress=False
        )
    return lambda: tok.train_from_iterator(parts, trainer) or tok.get_vocab_size()


def run_here(job: Job) -> dict[str, float]:
    work = prepare(*job)
    start = time.process_time()
    work()
    return {"seconds": time.process_time() - start, "megabytes": peak_bytes() / 1e6}


def peak_bytes() -> int:
    if sys.platform == "win32":
        return int(import_module("psutil").Process().memory_info().peak_wset)
    if sys.platform == "linux":  # where getrusage would count the parent process's peak too
        status = Path("/proc/self/status").read_text(encoding="utf-8")
        return int(status.split("VmHWM:")[1].split()[0]) * 1024
    return int(import_module("resource").getrusage(0).ru_maxrss)


def run_in_turn(jobs: list[Job]) -> dict[Job, list[dict[str, float]]]:
    """Each job's runs. A job that fails is left out, and its error is printed."""
    runs: dict[Job, list[dict[str, float]]] = {job: [] for job in jobs}
    for job in jobs:
        if job in runs:
            command = [sys.executable, __file__, "--job", json.dumps(job)]
            done = subprocess.run(command, capture_output=True, env=os.environ | ONE_THREAD)
            if done.returncode:
                cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
                print(f"Left out {job[0]} on {Path(job[1]).name}: {cause}\n")
                del runs[job]
            else:
                runs[job].append(json.loads(done.stdout.splitlines()[-1]))
    return runs


def measure(jobs: list[Job], rounds: int) -> dict[Job, dict[str, float]]:
    """Each job's quickest run."""
    runs = run_in_turn(list(dict.fromkeys(jobs)) * rounds)
    return {job: min(found, key=lambda run: run["seconds"]) for job, found in runs.items()}


def races(inputs: dict[str, Path], rounds: int) -> Iterator[list[str]]:
    def job(contestant: str, name: str) -> Job:
        size = 256 + MERGES[name] if contestant.endswith("byte-bpe") else PIECES
        return contestant, str(inputs[name]), size

    jobs = [job(c, n) for n in inputs for _, *both, names in RACES if n in names for c in both]
    times = {job: run["seconds"] for job, run in measure(jobs, rounds).items()}
    yield ["work", "peer", "input", "ours (s)", "peer (s)", "ratio", "target"]
    for work, ours, peer, targets in RACES:
        for name in filter(inputs.__contains__, targets):
            a, b, target = times.get(job(ours, name)), times.get(job(peer, name)), targets[name]
            if a and b:
                figures = [f"{a:.2f}", f"{b:.2f}", f"**{a / b:.2f}x**", verdict(a / b, target)]
                yield [work, f"`{peer.split(':')[0]}`", name, *figures]


def verdict(ratio: float, target: float | None) -> str:
    if target is None:
        return ""
    return f"{target:g}x (missed)" if ratio > target else f"{target:g}x"


def growth(inputs: dict[str, Path], rounds: int) -> Iterator[list[str]]:
    yield ["trainer", "text", "small (s)", "large (s)", "ratio", "target", "peak (MB)"]
    prose = inputs["prose"].read_bytes()
    for name, data in {"prose": prose, "no spaces": prose.replace(b" ", b"")}.items():
        small, large = (inputs["prose"].with_name(f"{size}.txt") for size in ("small", "large"))
        data = (data * 2)[:500_000].decode(errors="ignore").encode()
        small.write_bytes(data)
        large.write_bytes(b"".join(shifted(data, places) for places in range(10)))
        for algorithm in minbpe_engine.training.OWN_TOKENS:
            short = f"ours:{algorithm}", str(small), 3000
            long = f"ours:{algorithm}", str(large), 30000
            # Means over equal spans of time: only a short run can fit into a machine's quick spell.
            runs = run_in_turn([*[short] * 5, long, *[short] * 5] * min(rounds, 2))
            if len(runs) == 2:
                a, b = (fmean(run["seconds"] for run in runs[job]) for job in (short, long))
                figures = [f"{a:.2f}", f"{b:.2f}", f"**{b / a:.1f}x**", verdict(b / a, 15)]
                yield [f"`{algorithm}`", name, *figures, f"{runs[long][0]['megabytes']:.0f}"]


def textbook(inputs: dict[str, Path], rounds: int) -> Iterator[list[str]]:
    yield ["input", "merges", "textbook loop (s)", "`minbpe.train` (s)", "speed-up"]
    for name in inputs:
        merges = MERGES[name] if name == "prose" else 100  # all 8,000 would take many minutes
        slow = "textbook:byte-bpe", str(inputs[name]), merges
        fast = "ours:byte-bpe", str(inputs[name]), 256 + merges
        runs = measure([slow], 1) | measure([fast], rounds)
        if len(runs) == 2:
            a, b = runs[slow]["seconds"], runs[fast]["seconds"]
            yield [name, f"{merges:,}", f"{a:.2f}", f"{b:.2f}", f"{a / b:.0f}x"]


def loading(inputs: dict[str, Path], rounds: int) -> Iterator[list[str]]:
    yield ["vocabulary", "load and first `encode` (s)", "peak memory (MB)"]
    jobs = [("ours:load", name, 0) for name in VOCABULARIES.split()]
    for (_, name, _), run in measure(jobs, min(rounds, 3)).items():
        yield [f"`{name}`", f"{run['seconds']:.2f}", f"{run['megabytes']:.0f}"]


def scale(inputs: dict[str, Path], rounds: int) -> Iterator[list[str]]:
    yield ["file", "distinct chunks", "train (s)", "peak (MB)", "encode (s)", "peak (MB)"]
    code, path = inputs["code"].read_bytes(), inputs["code"].with_name("large.txt")
    for name, megabytes, shift in ("5 MB", 5, 0), ("50 MB", 50, 0), ("50 MB, varied", 50, 1):
        size = megabytes * 10**6
        data = b"".join(shifted(code, shift * n) for n in range(size // len(code) + 1))
        path.write_bytes(data[: data.rindex(b"\n", 0, size)])
        jobs = [
            (f"ours:{task}", str(path), 256 + MERGES["code"]) for task in ("file", "encode-file")
        ]
        runs = measure(jobs, min(rounds, 2))
        split = minbpe_engine.training.stages("byte-bpe").pre_tokenize
        distinct = {chunk for part in minbpe_engine.files.texts(path) for chunk in split(part)}
        row = [name, f"{len(distinct):,}"]
        for run in map(runs.get, jobs):
            row += [f"{run['seconds']:.1f}", f"{run['megabytes']:.0f}"] if run else ["", ""]
        yield row


def shifted(data: bytes, places: int) -> bytes:
    """The same text with new words: each small letter moves along the alphabet."""
    letters, places = string.ascii_lowercase.encode(), places % 26
    return data.translate(bytes.maketrans(letters, letters[places:] + letters[:places]))


TABLES = {
    "races": races,
    "textbook": textbook,
    "loading": loading,
    "scale": scale,
    "growth": growth,
}


def write_inputs(folder: Path, udhr: Path) -> dict[str, Path]:
    def joined(paths: Iterator[Path]) -> str:
        return "".join(path.read_text(encoding="utf-8") for path in sorted(paths))

    texts = {
        "prose": "\n".join(topics.values()),
        "code": joined(Path(sysconfig.get_path("stdlib")).glob("*.py")),
        "many scripts": joined(udhr.glob("*.txt")),
    }
    if not texts["many scripts"]:
        print(f"Left out 'many scripts': {udhr} has no .txt files. Name a folder with --udhr.\n")
    inputs = {name: folder / f"{name}.txt" for name, text in texts.items() if text}
    for name, path in inputs.items():
        path.write_bytes(texts[name].encode())
    return inputs


def markdown(rows: Iterator[list[str]]) -> str:
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body])


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--udhr", type=Path, default=UDHR, help="a folder of UTF-8 .txt files")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each job (default: 5)")
    parser.add_argument("--only", choices=TABLES, action="append", help="print this table alone")
    parser.add_argument("--job", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args(arguments)
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if options.job:
        print(json.dumps(run_here(options.job)))
        return
    with tempfile.TemporaryDirectory() as folder:
        inputs = write_inputs(Path(folder), options.udhr)
        peers = [f"{name} {version(name)}" for name in ("tokenizers", "tiktoken", "sentencepiece")]
        sizes = [f"{name} {path.stat().st_size / 1e6:.2f} MB" for name, path in inputs.items()]
        print(f"{platform.system()} {platform.machine()}, Python {platform.python_version()}")
        print(", ".join(peers), ", ".join(sizes), sep="\n", end="\n\n")
        for name in options.only or TABLES:
            print(markdown(TABLES[name](inputs, options.rounds)), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
