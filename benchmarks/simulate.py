"""The simulator's speed and memory: `python -m benchmarks.simulate`."""

import os
import tempfile

from benchmarks.measure import GRIMOIRE, Cost, cost


def run(player: str, games: int) -> Cost:
    return cost([*GRIMOIRE, "simulate", "--player", player, "--games", games, "--seed", 1])


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRIMOIRE_HOME"] = home
        print(f"standard rules, {os.cpu_count()} cores")
        costs = {}
        for player in ("casual", "careful", "random"):
            costs[player] = run(player, 2000)
            print(f"2,000 {player:<8} games    {costs[player].seconds:.1f} s (target: 30 or less)")
        few, many = run("casual", 200).megabytes, costs["casual"].megabytes
        print(f"memory, 200 and 2,000   {few:.0f} MB and {many:.0f} MB (target: the same)")


if __name__ == "__main__":
    main()
