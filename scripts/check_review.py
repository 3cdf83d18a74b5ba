#!/usr/bin/env python3
"""Reviews Gomoku games, and plays out every forced win that the reviews report.

    scripts/check_review.py target/release OPPONENT GAME.psq...

From each position with a forced result, pbrain-flagstone plays the winning side against OPPONENT,
any Gomocup engine that heeds INFO max_node. Where the winner is to move, it begins with the
review's move. The exit status is 1 unless every game is reviewed and every win is won.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

RULE_CODES = {"freestyle": 0, "standard": 1, "renju": 4, "caro": 8, "standard-caro": 9}


class NoAnswer(Exception):
    pass


class Engine:
    def __init__(self, path, nodes):
        self.path, self.process = Path(path).resolve(), None
        self.settings = (
            f"INFO max_node {nodes}\nINFO timeout_turn 600000\nINFO timeout_match 0\n"
            "INFO max_memory 64000000\n"
        )

    def ask(self, request, is_reply):
        self.process.stdin.write(request)
        self.process.stdin.flush()
        for line in self.process.stdout:
            if is_reply(line.strip()):
                return line.strip()
            if line.startswith("ERROR"):
                raise NoAnswer(f"{self.path} said {line.strip()}")
        raise NoAnswer(f"{self.path} ended with status {self.process.wait()}")

    def start(self, review):
        if self.process:
            self.process.kill()
            self.process.wait()
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([self.path], cwd=self.path.parent, stdin=pipe, stdout=pipe, text=True)
        side, rule = review["size"].split("x")[0], RULE_CODES[review["rule"]]
        self.ask(f"{self.settings}INFO rule {rule}\nSTART {side}\n", lambda line: line == "OK")

    def move(self, moves):
        stones = "".join(
            f"{ord(point[0]) - ord('a')},{int(point[1:]) - 1},{1 + (len(moves) - index) % 2}\n"
            for index, point in enumerate(moves)
        )
        x, y = self.ask(f"BOARD\n{stones}DONE\n", lambda line: line[:1].isdigit()).split(",")
        return f"{chr(ord('a') + int(x))}{int(y) + 1}"


def defence(opponent, review, moves):
    """The opponent's move. One that fails is started again, once."""
    try:
        return opponent.move(moves)
    except NoAnswer as failure:
        print(f"{failure}, and is started again", file=sys.stderr)
        opponent.start(review)
        return opponent.move(moves)


def result_of(flagstone, review, moves):
    """The referee's result, or None while the game goes on."""
    command = [flagstone, "convert", "-", "--to", "jsonl"]
    command += ["--rule", review["rule"], "--size", review["size"]]
    done = subprocess.run(command, input="".join(moves), capture_output=True, text=True)
    if done.stderr:
        sys.exit(done.stderr)
    return json.loads(done.stdout)["result"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where flagstone and pbrain-flagstone are")
    parser.add_argument("opponent")
    parser.add_argument("games", nargs="+")
    parser.add_argument("--rule", default="renju")
    parser.add_argument("--review-nodes", default="20000")
    parser.add_argument("--winner-nodes", default=200_000)
    parser.add_argument("--opponent-nodes", default=20_000)
    arguments = parser.parse_args()

    flagstone = arguments.folder / "flagstone"
    command = [flagstone, "review", "--json", "--rule", arguments.rule]
    command += ["--nodes", arguments.review_nodes, *arguments.games]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    reviews = [json.loads(line) for line in output.splitlines()]
    ours = Engine(arguments.folder / "pbrain-flagstone", arguments.winner_nodes)
    theirs = Engine(arguments.opponent, arguments.opponent_nodes)

    claims = won = in_time = longest = 0
    for review in reviews:
        game = [entry["played"]["move"] for entry in review["moves"]]
        theirs.start(review)
        for index, entry in enumerate(review["moves"]):
            best = entry["best"]
            if best["forced"] not in ("win", "loss"):
                continue
            # The engine forgets the last play-out, and so has to find each win afresh.
            ours.start(review)
            mover_wins = best["forced"] == "win"
            winner = index % 2 if mover_wins else 1 - index % 2
            moves = game[:index] + [best["move"]] * mover_wins
            while (result := result_of(flagstone, review, moves) if moves else None) is None:
                moves.append(ours.move(moves) if len(moves) % 2 == winner else defence(theirs, review, moves))
            is_won = result == ["1-0", "0-1"][winner]
            claims, won, longest = claims + 1, won + is_won, max(longest, best["plies"])
            in_time += is_won and len(moves) - index <= best["plies"]
            if not is_won:
                print(f"NOT WON: {review['source']}, move {index + 1}: {''.join(moves)}", flush=True)

    marks = [mark for review in reviews for entry in review["moves"] for mark in entry["marks"]]
    print(f"{len(reviews)} games; marks:", {mark: marks.count(mark) for mark in sorted(set(marks))})
    print(f"{claims} forced wins of up to {longest} plies: {won} won, {in_time} within the plies stated")
    sys.exit(won < claims)


if __name__ == "__main__":
    main()
