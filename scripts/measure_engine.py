#!/usr/bin/env python3
"""Measures an engine from outside: overrun and memory, and in Gomoku speed beside a peer and wins seen.

Run it on a quiet Linux machine. It needs only Python 3.9 or later.
"""

import argparse
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

RULES = [0, 1, 4, 8, 9]


class Request(NamedTuple):
    """A position to move in: the argument of START, the rule, and the lines of the BOARD block."""

    size: str
    rule: int
    board: list[str]


def gomoku(moves: str, size: int = 15, rule: int = 0) -> Request:
    stones = re.findall(r"([a-z])(\d+)", moves)
    board = [
        f"{ord(column) - ord('a')},{int(row) - 1},{1 + (len(stones) - index) % 2}"
        for index, (column, row) in enumerate(stones)
    ]
    return Request(str(size), rule, board)


# Ten positions of each game that are in no book, and keep a search busy.
HARD = {
    "gomoku": [gomoku("d4e6g5c7f3", size, rule) for rule in RULES for size in (15, 26)],
    "connect4": [
        Request(size, 0, list(columns))
        for columns in ("0011660016", "0606116655")
        for size in ("7,6", "8,7", "9,7", "10,10", "16,7")
    ],
}


class Engine:
    """An engine process, started in its own folder, where some keep their configuration."""

    def __init__(self, path: Path) -> None:
        self.process = subprocess.Popen(
            [path.resolve()], cwd=path.parent, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def move(self, settings: dict[str, int], request: Request) -> list[str]:
        """Starts a game, asks for a move, and returns every line up to that move."""
        assert self.process.stdin and self.process.stdout
        infos = [f"INFO {key} {value}" for key, value in {"rule": request.rule, **settings}.items()]
        self.process.stdin.write("\n".join([f"START {request.size}", *infos, "BOARD", *request.board, "DONE", ""]))
        self.process.stdin.flush()
        replies = []
        for line in self.process.stdout:
            replies.append(line)
            if re.fullmatch(r"\d+(,\d+)?\s*", line):
                return replies
        raise SystemExit(f"the engine ended without a move: {replies}")

    def peak_memory(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text().split()
        return int(status[status.index("VmHWM:") + 1]) * 1024


def overrun(arguments: argparse.Namespace) -> None:
    for limit in [0, 1, 5, 20, 50, 200, 1000]:
        overruns = []
        for request in HARD[arguments.game] * (4 if limit < 200 else 1):
            started = time.perf_counter()
            with Engine(arguments.engine) as engine:
                engine.move({"timeout_turn": limit}, request)
                overruns.append((time.perf_counter() - started) * 1000 - limit)
        print(f"limit {limit:4} ms: worst overrun {max(overruns):+6.1f} ms in {len(overruns)} starts")


def memory(arguments: argparse.Namespace) -> None:
    # An engine sizes its table by the nodes that it expects. These limits make it expect many.
    limit = {"gomoku": {"max_depth": 9}, "connect4": {"timeout_turn": 3000}}[arguments.game]
    for cap in [32_000_000, 50_000_000, 83_886_080, 367_001_600]:
        with Engine(arguments.engine) as engine:
            for request in HARD[arguments.game]:
                engine.move({"max_memory": cap, **limit}, request)
            print(f"cap {cap / 1e6:5.0f} MB: peak {engine.peak_memory() / 1e6:5.1f} MB over 10 games")


def nodes_per_second(replies: list[str]) -> float:
    """Reads the last report, in Flagstone's form or in Rapfi's."""
    nodes, unit, millis = re.findall(r"(?i)nodes? (\d+)([KM]?)\W+time (\d+)", "".join(replies))[-1]
    return int(nodes) * {"": 1, "K": 1e3, "M": 1e6}[unit] * 1000 / max(1, int(millis))


def speed(arguments: argparse.Namespace) -> None:
    with Engine(arguments.engine) as ours, Engine(arguments.peer) as peer:
        speeds = [
            [nodes_per_second(engine.move({"timeout_turn": 1000}, gomoku(moves))) for engine in (ours, peer)]
            for moves in arguments.openings.read_text().split()[:15]
        ]
    medians = [statistics.median(column) / 1e6 for column in zip(*speeds)]
    ratios = sorted(own / other for own, other in speeds)
    print(f"median {medians[0]:.2f}M nodes/s beside {medians[1]:.2f}M")
    print(f"ratio: median {statistics.median(ratios):.2f}, from {ratios[0]:.2f} to {ratios[-1]:.2f}")


def wins(arguments: argparse.Namespace) -> None:
    rows = [row for row in arguments.positions.read_text().splitlines() if row and row[0] != "#"]
    settings = {key: int(value) for key, value in (info.split("=") for info in arguments.info)}
    with Engine(arguments.engine) as engine:
        for limit in [5, 20, 100, 500]:
            reports = [engine.move({"timeout_turn": limit, **settings}, gomoku(row.split()[0]))[-2] for row in rows]
            print(f"{sum('score +M' in report for report in reports)} of {len(rows)} seen as forced in {limit} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for measure in (overrun, memory, speed, wins):
        command = commands.add_parser(measure.__name__)
        command.set_defaults(measure=measure)
        command.add_argument("engine", type=Path)
        if measure is speed:
            command.add_argument("peer", type=Path)
            command.add_argument("openings", type=Path, help="15x15 openings such as h8i9j8, one a line")
        elif measure is wins:
            command.add_argument("positions", type=Path, help="won 15x15 positions, each first on its line")
            command.add_argument("--info", action="append", default=[], metavar="KEY=VALUE")
        else:
            command.add_argument("--game", choices=HARD, default="gomoku")
    arguments = parser.parse_args()
    arguments.measure(arguments)


if __name__ == "__main__":
    main()
