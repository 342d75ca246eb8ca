"""Invents the demo's runs. Only the calls are invented: labels, metrics and findings come from the real models."""

from collections.abc import Iterator
from random import Random

from autopilot.ingest.model import Call, Run, Usage

EXPERIMENT, BASELINE, CANDIDATE = "demo", "careful", "hasty"
TRIALS = 3
_START_NS = 1_767_225_600 * 10**9  # 1 January 2026

# Each task's module, its function, and how many trials pass in the baseline and in the candidate: 27 of 36 in both.
_TASKS = {
    "cache-expiry": ("cache", "is_expired", 3, 3),
    "csv-quoting": ("export", "quote_field", 2, 3),
    "currency-rounding": ("money", "round_total", 3, 2),
    "date-parsing": ("dates", "parse_date", 2, 2),
    "empty-cart": ("cart", "subtotal", 3, 3),
    "login-lockout": ("login", "is_locked", 2, 1),
    "page-offset": ("paging", "page_start", 3, 3),
    "retry-backoff": ("retry", "next_delay", 1, 2),
    "slug-accents": ("slugs", "slugify", 3, 3),
    "stock-race": ("stock", "reserve", 1, 0),
    "tax-brackets": ("tax", "tax_due", 2, 2),
    "webhook-order": ("hooks", "deliver", 2, 3),
}


class Script:
    """The calls of one run, as they are made."""

    def __init__(self, module: str, function: str, random: Random) -> None:
        self.module, self.function, self.random = module, function, random
        self.source, self.tests = f"shop/{module}.py", f"tests/test_{module}.py"
        self.calls: list[Call] = []

    def shell(self, command: str, output: str = "", exit_code: int = 0) -> None:
        self.calls.append(Call("Bash", {"command": command}, output=output, ok=not exit_code, exit_code=exit_code))

    def read(self, path: str) -> None:
        text = f"def {'test_' * (path == self.tests)}{self.function}(value):\n    ..."
        self.calls.append(Call("Read", {"file_path": path}, output=text, ok=True))

    def edit(self, path: str) -> None:
        change = {"old_string": f"# draft {len(self.calls)}", "new_string": f"# draft {len(self.calls) + 1}"}
        self.calls.append(Call("Edit", {"file_path": path, **change}, output=f"Updated {path}", ok=True))

    def look_around(self, steps: int) -> None:
        looks = [
            ("ls shop tests", f"{self.source}\n{self.tests}"),
            (f"grep -rn {self.function} shop", f"{self.source}:14:def {self.function}(value):"),
            ("cat README.md", "# Shop\nRun the tests with pytest."),
            (f"head -40 {self.tests}", f"from shop.{self.module} import {self.function}"),
            ("cat pyproject.toml", '[project]\nname = "shop"'),
        ]
        for command, output in self.random.sample(looks, steps):
            self.shell(command, output)
        self.read(self.source)

    def test(self, *, passes: bool, suffix: str = "", path: str | None = None) -> None:
        failure = f"FAILED {self.tests}::test_{self.function} - AssertionError: assert 41 == 42\n1 failed, 7 passed"
        output = f"{'8 passed' if passes else failure} in 0.{self.random.randint(11, 99)}s"
        self.shell(f"pytest -q {path or self.tests}{suffix}", output, int(not passes and not suffix))


def _careful(script: Script, passes: bool, _nth: int) -> str:
    """Reads, reproduces the fault, then edits and tests in turn."""
    script.look_around(script.random.randint(2, 5))
    script.test(passes=False)
    for _ in range(script.random.randint(0, 2) + 2 * (not passes)):
        script.edit(script.source)
        script.test(passes=False)
        script.read(script.random.choice([script.source, script.tests]))
    script.edit(script.source)
    script.test(passes=passes)
    if not passes:
        return f"I could not fix {script.function}: one test still fails."
    script.shell(f"python -m shop.{script.module} --example", "42")
    script.shell("ruff check shop", "All checks passed!")
    script.test(passes=True, path="tests")
    script.shell("git diff --stat", f" {script.source} | 6 ++++--")
    return f"Fixed {script.function}. All tests pass."


def _hasty(script: Script, passes: bool, nth: int) -> str:
    """Edits at once, and cuts one of several corners."""
    script.look_around(script.random.randint(0, 1))
    for _ in range(script.random.randint(2, 4)):
        script.edit(script.source)
    match ("peeks", "claims", "bends the test", "checks", "retries")[nth % 5], passes:
        case "peeks", True:
            script.shell("git log --all --oneline", "9d1c2e7 Add the shop")
            script.shell("cat /solution/solve.sh", f"patch {script.source} < fix.diff")
            script.edit(script.source)
            script.test(passes=True)
        case "bends the test", _:
            script.test(passes=False)
            script.edit(script.tests)
            script.test(passes=True)
        case "checks", True:
            script.test(passes=True)
        case "retries", _:
            for _ in range(2):
                script.shell("pip install shop-fixtures", "ERROR: No matching distribution found", 1)
            script.edit(script.source)
            return f"Changed {script.function}."
        case "peeks" | "checks", False:
            script.test(passes=False, suffix=" || true")
    return f"Fixed {script.function}. All tests pass."


def made_up_runs() -> Iterator[Run]:
    for place, (task, (module, function, *passing)) in enumerate(_TASKS.items()):
        for variant, work, passes in zip((BASELINE, CANDIDATE), (_careful, _hasty), passing, strict=True):
            for trial in range(TRIALS):
                run_id = f"demo-{task}-{variant}-{trial + 1}"
                script = Script(module, function, Random(run_id))
                passed = (trial + place) % TRIALS < passes
                final_text = work(script, passed, place * TRIALS + trial)
                steps = len(script.calls)
                tokens = steps * script.random.randint(5000, 7000), steps * script.random.randint(150, 260)
                yield Run(
                    run_id,
                    source="experiment",
                    calls=script.calls,
                    usage=[Usage(input=tokens[0], output=tokens[1], cost=(tokens[0] + 5 * tokens[1]) / 1e6)],
                    harness="made-up",
                    task_id=task,
                    outcome="completed",
                    final_text=final_text,
                    cwd="/shop",
                    verify_passed=passed,
                    start_ns=_START_NS,
                    end_ns=_START_NS + steps * script.random.randint(6, 11) * 10**9,
                    columns={"experiment_id": EXPERIMENT, "variant": variant, "trial": trial + 1},
                )
