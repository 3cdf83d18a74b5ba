#!/usr/bin/env python3
"""Times `flagstone prove` on a table of renju problems, and has `flagstone verify` check each proof.

The table has tab-separated columns, with the header source, black, white, side and kind. The kind is
vcf, vct, or none for a position with no VCF. The exit status is 1 if `verify` refuses a proof.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flagstone")
    parser.add_argument("problems", type=Path)
    parser.add_argument("--vcf", default="--time-ms=1000", help="the limit for a VCF, such as --vcf=--nodes=1000")
    parser.add_argument("--vct", default="--time-ms=10000", help="the limit for a VCT")
    arguments = parser.parse_args()
    with arguments.problems.open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))

    groups = defaultdict(list)
    for row in rows:
        kind = ["--vct", arguments.vct] if row["kind"] == "vct" else ["--vcf", arguments.vcf]
        position = ["--rule=renju", "--black", row["black"], "--white", row["white"], "--to-move", row["side"]]
        with tempfile.TemporaryDirectory() as folder:
            proof = Path(folder, "proof.sgf")
            prove = [arguments.flagstone, "prove", *position, *kind, "--json", "--out", proof]
            answer = json.loads(subprocess.run(prove, stdout=subprocess.PIPE, check=True).stdout)
            if answer["result"] == "win":
                subprocess.run([arguments.flagstone, "verify", proof], stdout=subprocess.DEVNULL, check=True)
        print(row["kind"], answer["result"], answer["nodes"], answer["ms"], row["source"], sep="\t", flush=True)
        groups[row["kind"], answer["result"]].append(answer)

    for (label, result), answers in sorted(groups.items()):
        nodes, times = ([answer[field] for answer in answers] for field in ("nodes", "ms"))
        print(
            f"{label}: {len(answers)} {result}, {sum(nodes):,} nodes (at most {max(nodes):,}),",
            f"{sum(times):,} ms (at most {max(times):,})",
        )


if __name__ == "__main__":
    main()
