"""The benchmark runs, and its contestants do the same job. No speed is asserted."""

import importlib.util
from pathlib import Path

import pytest

import minbpe

spec = importlib.util.spec_from_file_location(
    "speed", Path(__file__).parents[1] / "benchmarks" / "speed.py"
)
speed = importlib.util.module_from_spec(spec)
spec.loader.exec_module(speed)


@pytest.fixture
def sample(tmp_path):
    path = tmp_path / "some prose.txt"
    path.write_text(speed.topics["specialnames"][:6000], encoding="utf-8")
    return str(path)


@pytest.mark.parametrize(
    "contestant", sorted({c for race in speed.RACES for c in race[1:3] if "encode" not in c})
)
def test_every_trainer_reaches_the_size_asked_for(sample, contestant):
    assert speed.prepare(contestant, sample, 300)() == 300


def test_both_encoders_give_the_same_ids(sample):
    try:
        ours = speed.prepare("ours:encode", sample, 0)()
    except minbpe.Unavailable as error:
        pytest.skip(str(error))
    assert ours == speed.prepare("tiktoken:encode", sample, 0)()


def test_jobs_run_in_processes_of_their_own_and_a_failure_is_named(sample, capsys):
    good, bad = ("ours:byte-bpe", sample, 300), ("ours:byte-bpe", sample, 3)
    runs = speed.measure([good, bad], rounds=1)
    assert list(runs) == [good] and runs[good]["megabytes"] > 1
    assert "at least 256" in capsys.readouterr().out


def test_the_growth_table_gives_every_trainer_ten_times_the_text(tmp_path, capsys, monkeypatch):
    def run_in_turn(jobs):
        return {job: [{"seconds": Path(job[1]).stat().st_size, "megabytes": 1}] for job in jobs}

    monkeypatch.setattr(speed, "run_in_turn", run_in_turn)
    speed.main(["--udhr", str(tmp_path), "--only", "growth"])
    assert capsys.readouterr().out.count("**10.0x** | 15x |") == 10


def test_a_missing_folder_drops_its_input_and_a_missed_target_is_marked(
    tmp_path, capsys, monkeypatch
):
    def measure(jobs, rounds):
        return {job: {"seconds": 4 if job[0].startswith("ours") else 1} for job in jobs}

    monkeypatch.setattr(speed, "measure", measure)
    speed.main(["--udhr", str(tmp_path), "--only", "races"])
    printed = capsys.readouterr().out
    assert "--udhr" in printed and "| many scripts |" not in printed
    assert "**4.00x** | 3x (missed) |" in printed and "**4.00x** | 5x |" in printed
