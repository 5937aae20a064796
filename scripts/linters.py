"""Runs clang-format, clang-tidy, ruff, mypy and tsc. Start it through scripts/lint.

clang-tidy is slow, so each clean result is remembered under a key made of everything that it
depends on. No absolute path enters a key, so all checkouts share the results.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)
INCLUDE_FOLDERS = [ROOT, ROOT / "build" / "generated"]
RUFF = [sys.executable, "-m", "ruff"]
TSC = [
    *("tsc", "--allowJs", "--checkJs", "--noEmit", "--strict", "--noUnusedParameters"),
    *("--noImplicitReturns", "--skipLibCheck", "--target", "es2022"),
]
SHARED_SCRIPTS = ROOT / "traces" / "page"


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def passes(command: list[str], files: list[Path]) -> bool:
    """Runs a tool on the files, if there are any, and shows what it says if it objects."""
    if not files:
        return True
    result = subprocess.run([*command, *files], cwd=ROOT, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


@functools.cache
def direct_includes(file: Path) -> list[Path]:
    names = [name.decode() for name in INCLUDE.findall(file.read_bytes())]
    paths = [folder / name for name in names for folder in [*INCLUDE_FOLDERS, file.parent]]
    return [path for path in paths if path.is_file()]


@functools.cache
def with_includes(source: Path) -> set[Path]:
    """The source and every header of the project that it reaches."""
    seen, waiting = {source}, [source]
    while waiting:
        found = set(direct_includes(waiting.pop())) - seen
        seen |= found
        waiting += found
    return seen


class ClangTidy:
    def __init__(self, cache: Path) -> None:
        cache.mkdir(parents=True, exist_ok=True)
        self.cache = cache
        entries = json.loads((ROOT / "build" / "compile_commands.json").read_text())
        self.commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
        version = re.findall(r"version \S+", output_of("clang-tidy", "--version"))
        self.version = " ".join(version)

    def key(self, source: Path) -> str:
        digest = hashlib.sha256(self.version.encode())
        digest.update(self.commands[source].replace(str(ROOT), "").encode())
        for file in [ROOT / ".clang-tidy", *sorted(with_includes(source))]:
            digest.update(bytes(file.relative_to(ROOT)))
            digest.update(hashlib.sha256(file.read_bytes()).digest())
        return digest.hexdigest()

    def sources_covering(self, files: list[Path]) -> list[Path]:
        """The sources among the files, and one more for each header that none of them includes."""
        sources = [file for file in files if file in self.commands]
        for header in (file for file in files if file.suffix == ".h"):
            users = [source for source in self.commands if header in with_includes(source)]
            if set(users).isdisjoint(sources):
                sources += users[:1]
        return sources

    def check(self, source: Path) -> bool:
        stamp = self.cache / self.key(source)
        if stamp.exists():
            return True
        clean = passes(["clang-tidy", "--quiet", "-p", "build"], [source])
        if clean:
            stamp.touch()
        return clean


def check_cpp(files: list[Path], cache: Path) -> list[bool]:
    tidy = ClangTidy(cache)
    unbuilt = [file for file in files if file.suffix == ".cpp" and file not in tidy.commands]
    for file in unbuilt:
        print(f"{file.relative_to(ROOT)}: no CMake target builds it, so clang-tidy cannot check it")
    formatted = passes(["clang-format", "--dry-run", "--Werror"], files)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [formatted, not unbuilt, *pool.map(tidy.check, tidy.sources_covering(files))]


def is_test(file: Path) -> bool:
    return file.is_relative_to(ROOT / "test")


def check_python(files: list[Path]) -> list[bool]:
    return [
        passes([*RUFF, "format", "--diff"], files),
        passes([*RUFF, "check"], files),
        passes([sys.executable, "-m", "mypy"], [file for file in files if not is_test(file)]),
    ]


def scripts_in(folder: Path) -> list[Path]:
    return sorted([*folder.glob("*.js"), *folder.glob("*.d.ts")])


def check_scripts(files: list[Path]) -> list[bool]:
    """A page is the scripts of one folder and the shared ones, which all see each other's names."""
    folders = {file.parent for file in files}
    pages = sorted(folders - {SHARED_SCRIPTS}) or sorted(folders)
    return [
        passes(["clang-format", "--dry-run", "--Werror"], files),
        *(passes(TSC, sorted({*scripts_in(SHARED_SCRIPTS), *scripts_in(page)})) for page in pages),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--fix", action="store_true", help="first apply the formatters")
    parser.add_argument("paths", nargs="*", default=["."], help="files or folders")
    arguments = parser.parse_args()
    listing = output_of("git", "ls-files", "-z", "-co", "--exclude-standard", *arguments.paths)
    files = [ROOT / name for name in listing.split("\0") if (ROOT / name).is_file()]
    cpp = [file for file in files if file.suffix in (".cpp", ".h")]
    python = [file for file in files if file.suffix in (".py", ".pyi")]
    scripts = [file for file in files if file.suffix in (".js", ".ts")]
    if arguments.fix:
        passes(["clang-format", "-i"], cpp + scripts)
        passes([*RUFF, "check", "--fix-only"], python)
        passes([*RUFF, "format"], python)
    results = check_python(python) + check_scripts(scripts) + check_cpp(cpp, arguments.cache)
    print("Lint is clean." if all(results) else "Lint found problems.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
