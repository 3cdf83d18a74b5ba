#!/usr/bin/env python3
"""Builds the release for 64-bit Windows: a Gomocup entry, and an archive of all three programs.

It needs Python 3.9 or later. On Windows it uses the installed toolchain. Elsewhere it needs
MinGW-w64, and `rustup target add x86_64-pc-windows-gnu` or else the rust-src component.
"""

import argparse
import json
import os
import shutil
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENTRY = "pbrain-flagstone"
ENGINES = [ENTRY, "connect4-flagstone"]
FRONT_END = "flagstone"
MAX_ENTRY_BYTES = 8_000_000
GNU, MSVC = "x86_64-pc-windows-gnu", "x86_64-pc-windows-msvc"
MINGW_LINKER = "x86_64-w64-mingw32-gcc"
# These replace the user's own flags, one of which might be target-cpu=native. The engines choose
# AVX2 at run time, so the rest of the code must keep to the baseline.
RUST_FLAGS = ["-Ctarget-cpu=x86-64", "-Ctarget-feature=+crt-static", "-Cstrip=symbols"]
# Every Windows 10 has these, and those whose names begin with api-ms-win-.
SYSTEM_LIBRARIES = {
    f"{name}.dll"
    for name in "advapi32 bcrypt bcryptprimitives combase kernel32 msvcrt ntdll ole32 shell32 "
    "user32 userenv ws2_32".split()
}


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def default_target() -> str:
    return MSVC if f"host: {MSVC}" in output_of("rustc", "-vV") else GNU


def must_build_std(target: str) -> bool:
    """Whether the standard library has to be compiled from source, for want of the usual target."""
    if target == GNU and os.name != "nt" and not shutil.which(MINGW_LINKER):
        sys.exit(f"error: there is no {MINGW_LINKER}: install MinGW-w64 (gcc-mingw-w64-x86-64)")
    libraries = Path(output_of("rustc", "--print", "sysroot").strip(), "lib", "rustlib")
    if any((libraries / target / "lib").glob("libstd-*.rlib")):
        return False
    if not (libraries / "src" / "rust" / "library").is_dir():
        sys.exit(f"error: Rust has no library for Windows: run `rustup target add {target}`")
    print(f"{target} is not installed, so its library is built from rust-src", file=sys.stderr)
    return True


def build(programs: list[str], features: list[str], target: str, build_std: bool) -> list[Path]:
    command = ["cargo", "build", "--release", "--locked", "--target", target, *features]
    command += [f"--bin={program}" for program in programs]
    command += ["--message-format=json-render-diagnostics"]
    environment = {**os.environ, "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(RUST_FLAGS)}
    if build_std:
        command += ["-Zbuild-std=std,panic_unwind"]
        environment["RUSTC_BOOTSTRAP"] = "1"
    cargo = subprocess.run(command, cwd=ROOT, env=environment, check=True, stdout=subprocess.PIPE)
    messages = map(json.loads, cargo.stdout.splitlines())
    return sorted(Path(message["executable"]) for message in messages if message.get("executable"))


def imported_libraries(program: Path) -> set[str]:
    """The DLLs in the import table of a 64-bit executable."""
    image = program.read_bytes()
    (header,) = struct.unpack_from("<I", image, 0x3C)
    section_count, optional_size = struct.unpack_from("<H12xH", image, header + 6)
    optional = header + 24
    sections = [
        struct.unpack_from("<12xIII", image, optional + optional_size + 40 * index)
        for index in range(section_count)
    ]

    def in_file(address: int) -> int:
        return next(at + address - base for base, size, at in sections if 0 <= address - base < size)

    names, descriptor = set(), in_file(*struct.unpack_from("<I", image, optional + 120))
    while name := struct.unpack_from("<12xI", image, descriptor)[0]:
        names.add(image[in_file(name) : image.index(0, in_file(name))].decode().lower())
        descriptor += 20
    return names


def verify(program: Path) -> None:
    for library in sorted(imported_libraries(program) - SYSTEM_LIBRARIES):
        if not library.startswith("api-ms-win-"):
            sys.exit(f"error: {program.name} needs {library}, which is not part of Windows")
    size = program.stat().st_size
    if program.stem == ENTRY and size >= MAX_ENTRY_BYTES:
        sys.exit(f"error: {program.name} has {size:,} bytes, and Gomocup allows {MAX_ENTRY_BYTES:,}")


def pack(archive: Path, files: dict[str, Path]) -> None:
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for name, source in files.items():
            packed.write(source, name)
    print(f"{archive}: {archive.stat().st_size:,} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: target/windows")
    arguments = parser.parse_args()
    metadata = json.loads(output_of("cargo", "metadata", "--no-deps", "--format-version=1"))
    out = arguments.out or Path(metadata["target_directory"], "windows")
    out.mkdir(parents=True, exist_ok=True)

    target = default_target()
    build_std = must_build_std(target)
    # Built apart, the engines take in nothing that only the front end needs.
    programs = build(ENGINES, ["--no-default-features", "--features=records"], target, build_std)
    programs += build([FRONT_END], [], target, build_std)
    for program in programs:
        verify(program)

    # Managers choose among the executables of a zip by guesswork, so the entry holds only one.
    pack(out / f"{ENTRY}.zip", {path.name: path for path in programs if path.stem == ENTRY})
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("docs/*.png")]
    manual = {page.relative_to(ROOT).as_posix(): page for page in sorted(pages)}
    name = f"flagstone-{metadata['packages'][0]['version']}-windows-x86_64.zip"
    pack(out / name, {path.name: path for path in programs} | manual)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
