#!/usr/bin/env python3
"""Measures `flagstone match` from outside: its cost beside c-gomoku-cli, its growth, and resuming.

It needs Linux, Python 3.9 or later, and rustc.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    """Seconds on the wall, the runner's own CPU seconds without its engines', and its peak bytes."""

    wall: float
    cpu: float
    peak: int


def measure(command: list[str]) -> Cost:
    started, peak = time.perf_counter(), 0
    runner = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    process = Path(f"/proc/{runner.pid}")
    # Until the runner is collected, its own times can be read apart from its children's.
    while not os.waitid(os.P_PID, runner.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
        status = (process / "status").read_text().split()
        if "VmHWM:" in status:
            peak = int(status[status.index("VmHWM:") + 1]) * 1024
        time.sleep(0.01)
    wall = time.perf_counter() - started
    user, system = (process / "stat").read_text().rsplit(")", 1)[1].split()[11:13]
    if runner.wait() != 0:
        raise SystemExit(f"failed: {command}")
    return Cost(wall, (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), peak)


class Bench:
    """The instant engine and seeded openings, in a scratch folder."""

    def __init__(self, flagstone: Path, folder: Path) -> None:
        self.flagstone, self.folder, self.runs = flagstone, folder, 0
        self.engine, self.openings = folder / "instant", folder / "openings.txt"
        source = Path(__file__).with_name("instant_engine.rs")
        subprocess.run(["rustc", "-O", "--edition=2021", source, "-o", self.engine], check=True)
        chance = random.Random(1)
        points = [f"{column}{row}" for column in "abcdefghijklmno" for row in range(1, 16)]
        self.openings.write_text("".join("".join(chance.sample(points, 4)) + "\n" for _ in range(5000)))

    def new_match(self, games: int) -> tuple[list[str], Path]:
        """The command for a match in a new folder, and the path of its log."""
        self.runs += 1
        out = self.folder / f"run{self.runs}"
        options = f"--games {games} --turn-ms 1000 --openings {self.openings} --out {out}".split()
        engines = ["--engine", str(self.engine)] * 2
        return [str(self.flagstone), "match", "gomoku", *engines, *options], out / "games.jsonl"


def games_in(log: Path) -> list[tuple[int, list[str]]]:
    """Each game's number and its moves after the opening."""
    games = map(json.loads, log.read_text().splitlines())
    return sorted((game["number"], [move["move"] for move in game["moves"]]) for game in games)


def cost(bench: Bench, arguments: argparse.Namespace) -> None:
    games, sgf = 1000, bench.folder / "peer.sgf"
    peer = f"""{arguments.peer} -each tc=1000/1 -engine cmd={bench.engine} name=a
        -engine cmd={bench.engine} name=b -rule 0 -boardsize 15 -games {games} -repeat
        -openings file={bench.openings} type=pos -sgf {sgf}""".split()
    costs: dict[str, list[Cost]] = {"flagstone": [], "peer": []}
    for _ in range(5):
        command, log = bench.new_match(games)
        sgf.unlink(missing_ok=True)
        costs["flagstone"].append(measure(command))
        costs["peer"].append(measure(peer))
    moves = {"flagstone": sum(len(game) for _, game in games_in(log)), "peer": sgf.read_text().count("ms]")}
    for name, runs in costs.items():
        cpu = statistics.median(run.cpu for run in runs) / moves[name] * 1e6
        wall = statistics.median(run.wall for run in runs) / moves[name] * 1e6
        print(f"{name:9} {moves[name]} moves: {cpu:.1f} us of its own CPU and {wall:.1f} us of wall time each")


def growth(bench: Bench, _: argparse.Namespace) -> None:
    for games in [1000, 10_000, 1000]:
        run = measure(bench.new_match(games)[0])
        print(f"{games:6} games: {run.cpu:.2f} s of CPU, {run.wall:.2f} s of wall time, peak {run.peak / 1e6:.2f} MB")


def kills(bench: Bench, _: argparse.Namespace) -> None:
    (whole, whole_log), (killed, killed_log) = bench.new_match(2000), bench.new_match(2000)
    seconds, chance, interrupted = measure(whole).wall, random.Random(2), 0
    for _attempt in range(20):
        runner = subprocess.Popen([*killed, "--concurrency", "2"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        time.sleep(chance.uniform(0, seconds / 20))
        runner.kill()
        interrupted += runner.wait() != 0
    measure(killed)
    same = games_in(killed_log) == games_in(whole_log)
    print(f"{interrupted} runs killed; the games are {'the same as' if same else 'NOT those of'} an unbroken run")
    raise SystemExit(not same)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for experiment in (cost, growth, kills):
        command = commands.add_parser(experiment.__name__)
        command.set_defaults(experiment=experiment)
        command.add_argument("flagstone", type=Path)
        if experiment is cost:
            command.add_argument("peer", type=Path, help="the c-gomoku-cli executable")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        arguments.experiment(Bench(arguments.flagstone.resolve(), Path(folder)), arguments)


if __name__ == "__main__":
    main()
