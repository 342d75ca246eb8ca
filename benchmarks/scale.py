"""Builds of large planes, and of awkward ones."""

import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from planes import CALLS_PER_RUN, add_runs
from timing import Command, Cost, beside_release, measure, show

SHAPES = {
    "one run of {:,} calls": (100_000, lambda size: [f"pytest -k case{n} | tail" for n in range(size)]),
    "a command of {:,} characters": (1_000_000, lambda size: ["cd a; cat b | wc; " * (size // 18)]),
    "{:,} nested quotes and brackets": (10_000, lambda size: ["echo " + '"$(echo ' * size + ')"' * size]),
}


def measure_planes(
    folder: Path, commands: dict[str, Command], samples: Path, millions: list[float], *, on_spark: bool
) -> None:
    """The first plane is built and rebuilt by both versions, and each of the others by this one."""
    plane = folder / "plane"

    def build(side: str, *options: str) -> Cost:
        store = f"AUTOPILOT_WAREHOUSE={folder / side / 'warehouse'}"
        return measure("env", store, *commands[side], "build", "--data", plane, "--memory", "2GB", *options)

    def fill(size: float) -> None:
        for made in (plane, folder / "now" / "warehouse"):
            shutil.rmtree(made, ignore_errors=True)
        add_runs(plane, samples, range(int(size * 1e6) // CALLS_PER_RUN))

    fill(millions[0])
    first = beside_release(f"first build of {millions[0]:g}M calls", build("now"), build("release"))

    for side in commands:
        rule = folder / side / "macros/labels/setup.sql"
        if "'pip" not in (text := rule.read_text()):
            raise SystemExit(f"{rule} no longer names pip")
        rule.write_text(text.replace("'pip", "'my-installer|pip", 1))
    beside_release("rebuild after a new word in a label rule, with its compile", build("now"), build("release"))

    (plane / "rules.yml").write_text("test_runners: [my-runner]")
    beside_release("rebuild after a rule in rules.yml that changes no run", build("now"), before := build("release"))
    (plane / "rules.yml").write_text("test_runners: [my-runner, git status]")  # the release recomputes all for any rule
    beside_release("the same, for a rule that changes about a third of them", build("now"), before)
    (plane / "rules.yml").write_text("test_runners: [my-runner, git status, python]")
    beside_release("the same, for a rule that changes nearly every run", build("now"), before)
    if on_spark:
        show("first build on Spark", build("now", "--target", "spark"), first, "of DuckDB's")
    for size in millions[1:]:
        fill(size)
        show(f"first build of {size:g}M calls", build("now"), first, f"times that of {millions[0]:g}M")


def awkward_shapes(plane: Path, autopilot: Command) -> None:
    for name, (largest, commands) in SHAPES.items():
        costs = []
        for size in (largest // 2, largest):
            rows = [
                {"run_id": "r", "source": "local", "kind": "tool.call", "tool_kind": "shell", "span_id": str(seq)}
                | {"seq": seq, "tool_input": command}
                for seq, command in enumerate(commands(size))
            ]
            (plane / "spans/dt=unknown").mkdir(parents=True, exist_ok=True)
            pq.write_table(pa.Table.from_pylist(rows), plane / "spans/dt=unknown/part-0.parquet")
            costs.append(measure(*autopilot, "build", "--data", plane))
        show(name.format(largest), costs[1], costs[0], "times half as many")
