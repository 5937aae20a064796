import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class Tosim:
    """Runs the program in a test's own folder."""

    program = os.environ.get("TOSIM", str(ROOT / "build/tosim"))
    samples = ROOT / "test/samples"

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *words, code=0, **options):
        command = [self.program, *map(str, words)]
        run = subprocess.run(
            command,
            cwd=self.folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=300,
            **options,
        )
        assert run.returncode == code, run.stderr
        return run

    def refuses(self, *words, saying, code=4, **options):
        before = set(self.folder.rglob("*"))
        message = self(*words, code=code, **options).stderr
        assert all(part in message for part in saying), message
        assert set(self.folder.rglob("*")) == before

    def stats(self, *words):
        self("run", *words, "--stats", "stats.json")
        return json.loads((self.folder / "stats.json").read_text())

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def graph(self, *changes):
        """The sample graph with some of its text replaced."""
        text = (self.samples / "add.json").read_text()
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        return self.write("graph.json", text)


@pytest.fixture
def tosim(tmp_path):
    return Tosim(tmp_path)


@pytest.fixture
def shared():
    if not (ROOT.parent / "shared/networks").exists():
        pytest.skip("../shared is not there")
    return ROOT.parent / "shared"
