"""Gives the reader of commands mutated scripts, and reports any that crash it or are slow. `make fuzz` runs it."""

import argparse
import csv
import random
import sys
import time
import traceback
from pathlib import Path

from autopilot.facts.rows import Call
from autopilot.facts.run import facts_of

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests/python"))
import made_up_commands  # noqa: E402
from shell_grammar import Grammar  # noqa: E402

PIECES = [*"'\"`\\$(){}[]<>|&;#\n\t *?!=,:/-%@é\x00\x01", "$(", "${", "$((", "<<", "<<E\n", "\nE\n", "{1..9}", "eval "]
OUTPUTS = ["", "sh: 2: Syntax error: x", "rm: cannot remove 'a': No such file", '  File "<stdin>", line 1, in <module>']
TOOLS = [{}] * 8 + [{"tool_name": "PowerShell"}, {"interpreter": "python"}]


def mutated(chance: random.Random, samples: list[str]) -> str:
    text = chance.choice(samples)
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(text))
        end = min(start + chance.choice([0, 1, 3, 10, 40]), len(text))
        other = chance.choice(samples)
        middle = chance.choice(
            ["", chance.choice(PIECES), other[chance.randint(0, len(other)) :], text[start:end] * chance.randint(2, 60)]
        )
        text = text[:start] + middle + text[end:]
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with (ROOT / "seeds/gold_calls.csv").open(newline="") as seeds:
        samples = [row["tool_input"] for row in csv.DictReader(seeds) if row["tool_kind"] == "shell"]
    samples += [*made_up_commands.ALL, *(Grammar(seed).script(2) for seed in range(300))]
    chance, crashes, times = random.Random(options.seed), {}, []
    for _ in range(options.inputs):
        text = mutated(chance, samples)
        result = {"tool_output": chance.choice(OUTPUTS), "tool_ok": chance.random() < 0.8} | chance.choice(TOOLS)
        start = time.process_time()
        try:
            facts_of([Call(tool_input=text, **result)])
        except Exception as error:
            place = "".join(traceback.format_exception(error, limit=-1)[1:])
            crashes[place] = min(crashes.get(place, text), text, key=len)
        times.append(spent := time.process_time() - start)
        if spent > 0.5:
            print(f"{spent:.1f} s for {len(text):,} characters: {text[:300]!r}", flush=True)
    for place, text in crashes.items():
        print(f"{place}for {text[:300]!r}\n")
    times.sort()
    print(f"{len(times):,} inputs, {len(crashes)} kinds of crash.", end=" ")
    print(f"The median took {times[len(times) // 2] * 1e3:.2f} ms, and the slowest {times[-1] * 1e3:.0f} ms.")
    return bool(crashes)


if __name__ == "__main__":
    sys.exit(main())
