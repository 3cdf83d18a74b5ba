#!/usr/bin/env python3
"""Measures `flagstone convert` on large generated files: CPU time and peak memory.

Usage: scripts/measure_records.py target/release/flagstone
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

HAS_SIBLING, IS_LEAF, HAS_COMMENT = 0x80, 0x40, 0x08
POINTS = [(column, row) for column in range(15) for row in range(15)]


def write_library(path: Path, moves: int) -> None:
    """A random tree with a leaf for about ten moves, and a comment on one move in ten."""
    rng = random.Random(1)
    with path.open("wb") as file:
        file.write(b"\xffRenLib\xff\x03\x04" + b"\xff" * 10 + b"\0\0")

        def subtree(size: int, point: tuple[int, int], line: list[tuple[int, int]], flags: int) -> None:
            has_comment = rng.random() < 0.1
            flags |= IS_LEAF * (size == 1) | HAS_COMMENT * has_comment
            file.write(bytes([16 * point[1] + point[0] + 1, flags]))
            file.write(b"Black wins\x08by a four-three\0\0" * has_comment)
            if size > 1:
                count = 1 if size < 20 else rng.randint(1, 3)
                line = [*line, point]
                free = [it for it in rng.sample(POINTS, len(line) + count) if it not in line]
                for index in range(count):
                    share = (size - 1 + index) // count
                    subtree(share, free[index], line, HAS_SIBLING * (index + 1 < count))

        subtree(moves, (7, 7), [], 0)


def write_database(path: Path, games: int) -> None:
    """Games of 40 moves among 5,000 players. No two stones are in a row, so that all are legal."""
    rng = random.Random(1)
    apart = [f"{chr(97 + column)}{row + 1}" for column, row in POINTS if (column + 3 * row) % 5 == 0]
    with path.open("w") as file:
        file.write('<database><rules><rule id="1" name="Soosyrv-8"/></rules><players>\n')
        file.writelines(f'<player id="{n}" name="Name" surname="No. {n}"/>\n' for n in range(5000))
        file.write("</players><games>\n")
        for number in range(games):
            black, white = rng.sample(range(5000), 2)
            file.write(f'<game id="{number}" rule="1" black="{black}" white="{white}" bresult="0.5">')
            file.write(f"<move>{' '.join(rng.sample(apart, 40))}</move></game>\n")
        file.write("</games></database>\n")


def measure(program: str, label: str, source: Path, target: Path) -> None:
    process = subprocess.Popen([program, "convert", source, "--out", target])
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{label}: the conversion failed")
    # Linux counts the peak in KiB, and begins from that of this script.
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    print(f"{label:<36} {seconds:6.2f} s {megabytes:6.0f} MB")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    program = sys.argv[1]
    with tempfile.TemporaryDirectory() as name:
        for moves in (100_000, 1_000_000):
            lib, sgf, again = (Path(name, f"{moves}{end}") for end in (".lib", ".sgf", "-again.lib"))
            write_library(lib, moves)
            measure(program, f"{moves:,} moves, .lib to SGF", lib, sgf)
            measure(program, f"{moves:,} moves, SGF to .lib", sgf, again)
            # The first has a root, which a library that begins only with h8 is written without.
            if again.read_bytes()[20:] != lib.read_bytes()[22:]:
                sys.exit("the library changed on its way through SGF")
        for games in (20_000, 200_000):
            database = Path(name, f"{games}.rif")
            write_database(database, games)
            measure(program, f"{games:,} games, RenjuNet to SGF", database, database.with_suffix(".sgf"))


if __name__ == "__main__":
    main()
