#!/usr/bin/env python3
"""Measures the study board and the position database on a million generated moves. Unix only.

Usage: scripts/measure_study.py target/release
"""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from measure_records import write_library

MOVES = 1_000_000
RIGHT, LEFT, DOWN, DELETE, UNDO, ROTATE = "\x1b[C", "\x1b[D", "\x1b[B", "\x1b[3~", "\x1a", "\x12"
KEYS = {
    "a step": [RIGHT] * 40 + [LEFT, DOWN, RIGHT] * 20,
    "an edit": [DELETE, UNDO] * 20,
    "a rotation": [ROTATE] * 8,
}
# It is typed after each key, and the board draws it only once it has answered that key.
MARKER = "§"


def wait_for(terminal: int, text: str) -> None:
    seen = b""
    while text.encode() not in seen:
        seen += os.read(terminal, 1 << 16)


def drain(terminal: int, seconds: float) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        if select.select([terminal], [], [], left)[0]:
            os.read(terminal, 1 << 16)


def measure_board(program: Path, folder: Path) -> None:
    terminal, inner = pty.openpty()
    fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
    names = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "FLAGSTONE_HOME": str(folder)}
    started = time.monotonic()
    command = [str(program), "study", "big.lib", "--database", "big.db"]
    with subprocess.Popen(command, cwd=folder, env=names, stdin=inner, stdout=inner) as process:
        wait_for(terminal, "help")
        print(f"the board opens with both: {time.monotonic() - started:.2f} s")
        for kind, keys in KEYS.items():
            times = []
            for key in keys:
                started = time.monotonic()
                os.write(terminal, (key + MARKER).encode())
                wait_for(terminal, MARKER)
                times.append(1000 * (time.monotonic() - started))
                os.write(terminal, b"\x7f")
                drain(terminal, 0.25)
            print(f"{kind}: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")
        process.kill()


def measure_engine(program: Path, folder: Path) -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen([program], cwd=folder, stdin=pipe, stdout=pipe, bufsize=0) as engine:
        assert engine.stdin is not None and engine.stdout is not None
        edit = 'yxedittextdatabase "new"7,7\ndone\nyxsavedatabase\n'
        for label, lines, reply in [
            ("opens", "yxsetdatabase\nbig.db\n", "LOAD DONE"),
            ("is merged and saved", edit, "SAVE DONE"),
        ]:
            started = time.monotonic()
            engine.stdin.write(lines.encode())
            wait_for(engine.stdout.fileno(), reply)
            print(f"the database {label}: {time.monotonic() - started:.2f} s")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    programs = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_library(folder / "big.lib", MOVES)
        for source, target in [("big.lib", "big.db"), ("big.db", "again.lib")]:
            started = time.monotonic()
            command = [str(programs / "flagstone"), "convert", source, "--out", target]
            subprocess.run(command, cwd=folder, check=True)
            print(f"{source} to {target}: {time.monotonic() - started:.2f} s")
        data = (folder / "big.db").read_bytes()
        print(f"{struct.unpack_from('<I', data)[0] - 1:,} positions, {len(data) / 1e6:.0f} MB")
        measure_engine(programs / "pbrain-flagstone", folder)
        measure_board(programs / "flagstone", folder)


if __name__ == "__main__":
    main()
