import runpy
import sys

import pytest
import tagalong


@pytest.fixture
def run(root, monkeypatch, capsys):
    def run_example(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(root / "examples" / name)
        return capsys.readouterr().out.splitlines()

    return run_example


def test_tracking(run, data):
    lines = run("track_video.py", data / "stereoboard/walk")
    assert sum("lost" not in line for line in lines[100:245]) > 130


def test_following(run):
    lines = run("follow_in_simulation.py")
    following = [line for line in lines if "tracking" in line]
    assert len(following) > len(lines) / 2
    assert all(0.8 < float(line.split()[-3]) < 3.5 for line in following)


def test_training(run, poses, tmp_path):
    lines = run(
        "train_on_folder.py", poses, "--epochs", 10, "--out", tmp_path / "a.tgnn"
    )
    assert float(lines[-1].split()[-1]) < 0.7 * float(lines[0].split()[-1])
    assert tagalong.Network(tmp_path / "a.tgnn").shape == (96, 160)
