#!/usr/bin/env python3
"""Times Connect Four solvers side by side, and checks every score that they give.

Each solver is a command that reads one position a line and prints `MOVES SCORE`. Each test set has
lines of that form. Times are of the whole process, and the least of the repeats.
"""

import argparse
import resource
import shlex
import subprocess
import time
from pathlib import Path


def measure(command: str, known: list[list[str]]) -> tuple[float, float]:
    """The CPU time and the wall time of one run, in seconds."""

    def cpu_so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    positions = "".join(f"{moves}\n" for moves, _ in known)
    cpu, wall = cpu_so_far(), time.perf_counter()
    run = subprocess.run(shlex.split(command), input=positions, capture_output=True, text=True, check=True)
    times = cpu_so_far() - cpu, time.perf_counter() - wall
    if [line.split() for line in run.stdout.splitlines()] != known:
        raise SystemExit(f"{command} gave a wrong score")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--solver", action="append", required=True, help="the first is compared with the rest")
    parser.add_argument("--first", type=int, help="use only this many positions of each set")
    parser.add_argument("--repeat", type=int, default=1)
    arguments = parser.parse_args()
    for path in arguments.sets:
        known = [line.split() for line in path.read_text().splitlines()][: arguments.first]
        rounds = [[measure(command, known) for command in arguments.solver] for _ in range(arguments.repeat)]
        times = [min(runs) for runs in zip(*rounds)]
        print(f"{path.name}, {len(known)} positions")
        for command, (cpu, wall) in zip(arguments.solver, times):
            ratios = f"x{cpu / times[0][0]:.2f} CPU, x{wall / times[0][1]:.2f} wall"
            print(f"  {cpu:8.3f} s CPU {wall:8.3f} s wall ({ratios})  {command}", flush=True)


if __name__ == "__main__":
    main()
