"""scripts/older_symbols.py WHEEL: lets a wheel from Debian 12 load on glibc 2.34, as in RHEL 9.

The linker binds each function to its newest version. Two that tosim and SystemC call got a new
version after that glibc and its libstdc++, and the old one serves as well. This rewrites the
wheel's binaries to ask for the old one. A newer version that any other function needs is left
as it is, for auditwheel to refuse.
"""

import struct
import sys
from pathlib import Path

from auditwheel.wheeltools import InWheel
from elftools.elf.elffile import ELFFile

# Each new version, with the function that has it and that function's old version.
OLDER = {
    # The old one can also report errors in the manner of SVID.
    "GLIBC_2.35": ("hypot", "GLIBC_2.2.5"),
    # The old std::condition_variable::wait does not let its thread be cancelled.
    "GLIBCXX_3.4.30": (
        "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE",
        "GLIBCXX_3.4.11",
    ),
}
# An Elf64_Vernaux, up to its last field: the name's hash, flags, the version's number, the name.
NEEDED_VERSION = struct.Struct("<IHHI")


def functions_of_version(elf: ELFFile, number: int) -> set[str]:
    versions = elf.get_section_by_name(".gnu.version")
    return {symbol.name for symbol in versions.iter_symbols() if symbol["ndx"] == number}


def needed_versions(elf: ELFFile) -> list[tuple[int, dict[str, int], str]]:
    """The offset in the file, the fields and the name of each version that the binary asks for."""
    section = elf.get_section_by_name(".gnu.version_r")
    found = []
    library_offset = section["sh_offset"]
    for library, versions in section.iter_versions():
        offset = library_offset + library["vn_aux"]
        for version in versions:
            found.append((offset, version.entry, version.name))
            offset += version["vna_next"]
        library_offset += library["vn_next"]
    return found


def ask_for_older(binary: Path) -> None:
    with binary.open("r+b") as file:
        elf = ELFFile(file)
        needed = needed_versions(elf)
        fields_by_name = {name: fields for _, fields, name in needed}
        for offset, new, name in needed:
            if name not in OLDER:
                continue
            function, old_name = OLDER[name]
            if functions_of_version(elf, new["vna_other"]) != {function}:
                continue
            old = fields_by_name[old_name]
            file.seek(offset)
            file.write(
                NEEDED_VERSION.pack(
                    old["vna_hash"], new["vna_flags"], new["vna_other"], old["vna_name"]
                )
            )


def main(wheel: Path) -> None:
    with InWheel(wheel, wheel) as folder:
        for path in folder.rglob("*"):
            if path.is_file() and path.read_bytes().startswith(b"\x7fELF"):
                ask_for_older(path)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
