import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent


class Tosim:
    """Runs the program in a test's own folder."""

    program = os.environ.get("TOSIM", str(ROOT / "build/tosim"))
    samples = ROOT / "test/samples"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tosim"

    def __init__(self, folder):
        self.folder = folder
        self.processes = []

    def start(self, command, **options):
        """Starts any command, which the end of the test kills. It can be interrupted even where
        the tests themselves cannot, as in a shell's background job."""
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=self.folder,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **options,
        )
        self.processes.append(process)
        return process

    def kill_all(self):
        for process in self.processes:
            with process, contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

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
    runner = Tosim(tmp_path)
    yield runner
    runner.kill_all()


@pytest.fixture
def importers_in_this_python(monkeypatch):
    monkeypatch.setenv("TOSIM_PYTHON", sys.executable)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report offline, and fails the test on any console message or further request.

    A relative path is in the test's own folder. Options, such as `color_scheme`, are Playwright's.
    """
    pages, trouble = [], []

    def note_request(request):
        if not request.is_navigation_request():
            trouble.append(request.url)

    def open_report(path, width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 1000}, offline=True, **options)
        pages.append(page)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", note_request)
        page.goto((tmp_path / path).as_uri())
        return page

    yield open_report
    for page in pages:
        page.close()
    assert trouble == []


@pytest.fixture(scope="session")
def shared():
    if not (ROOT.parent / "shared/networks").exists():
        pytest.skip(
            "../shared is missing. It holds whole networks and Arm's test cases, and is not part of"
            " this repository; put a copy beside the clone."
        )
    return ROOT.parent / "shared"


@pytest.fixture(scope="session")
def arm_tools():
    """The folder of Arm's converter, reference model and test generator."""
    tools = Tosim.cache / "tflite/bin"
    if not (tools / "tosa_reference_model").exists():
        pytest.skip("Arm's TOSA tools are missing; `build/tosim install-tflite` installs them.")
    return tools


def pytest_terminal_summary(terminalreporter):
    """Ends the report with each reason for a skip, and the tests that it cost."""
    skipped = defaultdict(Counter)
    for report in terminalreporter.stats.get("skipped", []):
        _, _, reason = report.longrepr
        test = report.nodeid.partition("[")[0]
        skipped[reason.removeprefix("Skipped: ")][test] += 1
    if skipped:
        terminalreporter.section("skipped, and why")
    for reason, tests in skipped.items():
        terminalreporter.line(f"{tests.total()} skipped: {reason}")
        for test, count in tests.items():
            terminalreporter.line(f"{count:6}  {test}")
