"""fuzz_importers.py FRAMEWORK SECONDS FOLDER CONVERSIONS: gives an importer damaged models.

A model may convert, be refused or crash its framework's library, since tosim makes a message of
that. It is a finding, and is kept in FOLDER, if it takes much time or memory for its size. A model
that reaches new lines is changed further, and its conversion goes to CONVERSIONS, as a seed of
conversion.cpp. Each is tried in a fork of this process, which has the libraries loaded.
"""

import collections
import contextlib
import copy
import faulthandler
import hashlib
import importlib
import os
import pickle
import random
import resource
import signal
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "frontends"), str(ROOT / "test/frontends")]

from framework_models import FRAMEWORKS  # noqa: E402
from importers.conversion import save  # noqa: E402
from importers.refusal import Refusal  # noqa: E402
from importers.request import Request  # noqa: E402
from importers.tosa import limits  # noqa: E402
from mutations import changed_bytes, mutate  # noqa: E402

IMPORTERS = str(ROOT / "frontends/importers")
MOST_CPU_SECONDS = 5
MOST_BYTES = 1 << 30
MOST_SOUND_MODELS = 12
FINDINGS = ("too slow", "too much memory")
# As conversion.cpp takes them apart.
CONVERSION_FILES = ("manifest.json", "graph.json", "constants.bin", "converted.tosa")
SEPARATOR = b"\n--next--\n"


@contextlib.contextmanager
def folder_for(content):
    """It has no neighbours, since an importer takes those for a cache to trim."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "conversion")
        folder.mkdir()
        (folder / "model").write_bytes(content)
        yield folder


def convert(importer, folder):
    """How it ended, and the importers' lines that it reached."""
    lines = set()

    def trace(frame, _event, _argument):
        if not frame.f_code.co_filename.startswith(IMPORTERS):
            return None
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    sys.settrace(trace)
    try:
        save(importer.convert(Request(folder / "model", folder, [], [], False, None)), folder)
        return "converted", lines
    except Refusal:
        return "refused", lines
    except Exception:
        return "refused as damaged", lines
    finally:
        sys.settrace(None)


def convert_in_fork(importer, folder):
    """What it prints, and where it is when its time is up, goes to the folder's log."""
    child = os.fork()
    if child == 0:
        log = os.open(folder / "log", os.O_WRONLY | os.O_CREAT)
        os.dup2(log, 1)
        os.dup2(log, 2)
        tempfile.tempdir = str(folder)
        faulthandler.register(signal.SIGXCPU, chain=True)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS + 1))
        resource.setrlimit(resource.RLIMIT_DATA, (4 * MOST_BYTES, 4 * MOST_BYTES))
        (folder / "outcome").write_bytes(pickle.dumps(convert(importer, folder)))
        os._exit(0)
    _, status, usage = os.wait4(child, 0)
    growth_bytes = 1024 * (usage.ru_maxrss - resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    if growth_bytes > MOST_BYTES:
        return "too much memory", set()
    if usage.ru_utime + usage.ru_stime > MOST_CPU_SECONDS - 1:
        return "too slow", set()
    if status != 0:
        return "crashed a library", set()
    return pickle.loads((folder / "outcome").read_bytes())


def keep_conversion(folder, conversions):
    content = SEPARATOR.join((folder / file).read_bytes() for file in CONVERSION_FILES)
    (conversions / hashlib.sha1(content).hexdigest()).write_bytes(content)


def warm_up(importer, contents, conversions):
    """The libraries load much at their first use, which no fork should repeat."""
    reached = set()
    for content in contents:
        with folder_for(content) as folder:
            outcome, lines = convert(importer, folder)
            assert outcome == "converted", f"a sound model is {outcome}"
            keep_conversion(folder, conversions)
        reached |= lines
    return reached


def mutants(trees, pack):
    """Endless trees with their files. Some files are damaged after they are packed."""
    while True:
        tree = copy.deepcopy(random.choice(trees))
        try:
            for _ in range(random.choice((1, 1, 2, 4))):
                mutate(tree, random.choice(trees), random)
            content = pack(tree)
        except Exception:  # The format cannot hold that value.
            continue
        yield (None, changed_bytes(content, random)) if random.random() < 0.1 else (tree, content)


def fuzz(framework, seconds, findings, conversions):
    importer = importlib.import_module(f"importers.from_{framework}")
    make_trees, pack = FRAMEWORKS[framework]
    trees = list(make_trees())
    sound = trees[:: 1 + len(trees) // MOST_SOUND_MODELS]
    reached = warm_up(importer, map(pack, sound), conversions)
    counts = collections.Counter()
    end = time.monotonic() + seconds
    for tree, content in mutants(trees, pack):
        if time.monotonic() > end:
            break
        stem = f"{framework}-{hashlib.sha1(content).hexdigest()[:12]}"
        with folder_for(content) as folder:
            outcome, lines = convert_in_fork(importer, folder)
            counts[outcome] += 1
            if outcome in FINDINGS:
                (findings / stem).write_bytes(content)
                print(f"{stem}: {outcome}", (folder / "log").read_text(errors="replace")[-3000:])
            if outcome == "converted" and not lines <= reached:
                keep_conversion(folder, conversions)
                trees += [] if tree is None else [tree]
            reached |= lines
    print(f"{framework}: {counts.total()} runs reached {len(reached)} lines: {dict(counts)}")
    return not any(counts[finding] for finding in FINDINGS)


def main(framework, seconds, findings, conversions):
    sys.stdout.reconfigure(line_buffering=True)
    # With these, whatever is within the limits is quick, so slow work has come before its check.
    limits.TENSOR_BYTES = 1 << 20
    limits.OPERATORS = 10_000
    return 0 if fuzz(framework, float(seconds), Path(findings), Path(conversions)) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
