"""Reads the counts in a test runner's own summary."""

import re
from collections import Counter
from typing import NamedTuple

_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|\r")
_KINDS = {
    "passed": "pass passed passing xpassed xfailed",
    "failed": "fail failed failing failure failures error errors cancelled",
    "skipped": "skip skips skipped ignored pending todo deselected",
    "total": "run runs test tests example examples spec specs",
}
_KIND = {word: kind for kind, words in _KINDS.items() for word in words.split()}
# Summaries in which each count comes before its word.
_COUNT_FIRST = (
    r"(?:=+ )?(?:\d+ [a-z]+(?: [a-z]+)?, )*\d+ [a-z]+(?: [a-z]+)? in [\d.]+ ?s.*",  # pytest
    r"test result: .*|Summary \[.*",  # cargo, nextest
    r"Tests:? +\d+ [a-z]+.*",  # Jest, Vitest
    r"\d+ (?:passing|failing|pending|pass|fail|skip)(?: \(.*\))?",  # Mocha, Bun
    r"(?:ok|FAILED) \| \d+ passed.*",  # Deno
    r"(?:\d+ \w+, )*\d+ (?:examples?|runs?|tests?|specs?), (?:\d+ \w+, )*\d+ failures?.*",  # RSpec, minitest, ExUnit
)
_WORD_FIRST = (
    r"[#\N{INFORMATION SOURCE}] (?:pass|fail|cancelled|skipped|todo) +\d+",  # Node
    r"(?:\[\w+\] )?Tests run: \d+, +Failures: \d+(?:, \w+: \d+)*",  # JUnit
    r"(?:Passed|Failed)! +- Failed: .*",  # dotnet
    r"Tests: \d+, Assertions: .*",  # PHPUnit
)
# Summaries whose groups are named for what they count.
_NAMED = (
    r"OK \((?P<passed>\d+) tests?.*",  # PHPUnit, JUnit
    r"\[  PASSED  \] (?P<passed>\d+) tests?.*",  # GoogleTest
    r"\[  FAILED  \] (?P<failed>\d+) tests?.*",
    r"\d+% tests passed, (?P<failed>\d+) tests? failed out of (?P<total>\d+)",  # CTest
)
_UNITTEST = re.compile(r"(?m)^Ran (\d+) tests? in [\d.]+s\n+(?:OK|FAILED|NO TESTS RAN)(.*)")
_GO = re.compile(r"(?m)^(ok|FAIL) *\t\S+\s(?:[\d.]+s|\(cached\)|\[\w+ failed\])(?:\tcoverage.*)?$")
# Node counts a file that reports no test as one test.
_WHOLE_FILE = re.compile(r"(?m)^(?:(?:not )?ok \d+ -|[✔✖]) [^\s]+\.[cm]?[jt]s(?: \([\d.]+ms\))?$")


class Summary(NamedTuple):
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    whole_files: int = 0


def summary_of(output: str) -> Summary:
    """The sum of all summaries in a command's output."""
    text = _COLOURS.sub("", output)
    found = [{"passed" if word == "ok" else "failed": 1} for word in _GO.findall(text)]
    for total, notes in _UNITTEST.findall(text):
        counts = re.findall(r"[(,] ?(\w+)=(\d+)", notes)
        found.append(_counted([("tests", total), *counts]))
    for line in (line.strip() for line in text.splitlines() if len(line) < 300):
        if re.fullmatch("|".join(_COUNT_FIRST), line):
            found.append(_counted([(word, count) for count, word in re.findall(r"(\d+) ([a-z]+)", line)]))
        elif re.fullmatch("|".join(_WORD_FIRST), line):
            found.append(_counted(re.findall(r"([A-Za-z]+):? +(\d+)", line)))
        elif named := next(filter(None, (re.fullmatch(pattern, line) for pattern in _NAMED)), None):
            found.append({kind: int(count) for kind, count in named.groupdict().items()})
    whole: Counter[str] = Counter()
    for each in map(Counter, found):
        if "total" in each and "passed" not in each:  # subtests can fail more often than there are tests
            each["failed"] = min(each["failed"], max(each["total"], 1))
            each["passed"] = max(0, each["total"] - each["failed"] - each["skipped"])
        whole.update(each)
    return Summary(whole["passed"], whole["failed"], whole["skipped"], len(set(_WHOLE_FILE.findall(text))))


def _counted(pairs: list[tuple[str, str]]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for word, count in pairs:
        if kind := _KIND.get(word.lower()):
            counts[kind] += int(count)
    return counts
