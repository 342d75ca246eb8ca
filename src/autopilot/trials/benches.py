"""Sets up what a case's trials share: its template, and what each of its commands may reach."""

import os
import re
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from threading import Event

from autopilot.ingest.sealing.known import Known
from autopilot.preflight.loading.case import Case
from autopilot.preflight.loading.suite import Runner, Suite
from autopilot.sandbox.installs import is_program
from autopilot.sandbox.processes import NETWORK_VARIABLES, Scratch, why_unconfinable
from autopilot.sandbox.reach import Reach, Withheld, fixed_values, named_in, reach_of
from autopilot.trials.execute import Bench
from autopilot.trials.instructions import agent_files
from autopilot.trials.workspace import Template, names_in, prepare

_IMPORTING = re.compile(rb"(?m)^.*\b(?:import|require|source)\b.*")
_MAX_SOURCE_BYTES = 1 << 20


@dataclass(frozen=True)
class Sources:
    repository: Path  # where a git ref is looked up
    agent_files: Path
    working_tree: Path  # the user's own, of which the suite may be a copy
    secrets: Collection[Path]  # withheld as the suite's cases are


def set_up(
    suite: Suite, cases: Sequence[Case], runner: Runner, sources: Sources, folder: Scratch, stop: Event
) -> dict[str, Bench]:
    withheld = Withheld.of(suite, sources.secrets)
    withheld = replace(withheld, private=withheld.private | {sources.working_tree})
    graders = _in_suite([word for case in suite.cases.values() for word in case.verify or ()], suite)
    given = agent_files(sources.agent_files, runner, withheld.secret)
    passed_on, network = (
        {n: os.environ[n] for n in names if n in os.environ} for names in (runner.env, NETWORK_VARIABLES)
    )
    fixed = {name: value for name, value in runner.set.items() if not re.search(r"\s|\{\w+\}", value)}
    known = Known(network | passed_on | fixed)

    @cache
    def reach(words: tuple[str, ...], hiding: Withheld, twins: frozenset[Path], confined: bool) -> Reach:
        hiding = replace(hiding, private=hiding.private | _unimported(twins, words, suite))
        return reach_of(runner, words, suite, hiding, confined=confined)

    def bench(number: int, case: Case) -> Bench:
        template = prepare(suite, case, folder.path / str(number), sources.repository, given, withheld.secret)
        twins = _twins(template, {suite.top, sources.working_tree}, given.names)
        blind = replace(withheld, private=withheld.private | graders)
        agent = reach((*runner.command, *passed_on.values(), *runner.set.values()), blind, twins, runner.sandbox)
        # These two run the agent's code on this machine, even if the agent itself is in a container.
        confined = not why_unconfinable()
        setup = reach((*(case.setup or ["true"]), *network.values()), blind, twins, confined)
        words = case.verify or ["true"]
        # A grader in the suite may look for the hidden files where they are kept.
        words = [*words, *([str(template.hidden)] if template.hidden and _in_suite(words, suite) else [])]
        hidden = suite.secrets() - {(suite.root / "cases").resolve()}
        seeing = Withheld(withheld.secret - hidden, withheld.private | hidden)
        verify = reach(tuple(words), seeing, twins, confined)
        return Bench(case, template, fixed_values(suite), agent, setup, verify, known, folder, stop)

    return {case.id: bench(number, case) for number, case in enumerate(cases)}


def _in_suite(words: Sequence[str], suite: Suite) -> set[Path]:
    return {path for path in map(Path.resolve, named_in(words, suite)) if suite.root.resolve() in path.parents}


def _twins(template: Template, tops: Collection[Path], agents_own: Collection[str]) -> frozenset[Path]:
    """The repository's own versions of what the workspace holds. They may have the task solved."""
    parts = (Path(name).parts for name in template.files if name not in agents_own)
    names = {Path(*each[: 2 if each[0] == "src" else 1]) for each in parts}
    return frozenset(top / name for top in tops for name in names if (top / name).exists())


def _unimported(twins: frozenset[Path], words: Sequence[str], suite: Suite) -> set[Path]:
    """Those that are no part of a program: not its module, nor one that it imports, however indirectly."""
    left = set(twins)
    wanted = {module.partition(".")[0] for module in re.findall(r"-m (\S+)", " ".join(words))}
    pending = [path.resolve() for path in named_in([*words, shutil.which(words[0]) or ""], suite) if is_program(path)]
    while left and (pending or wanted):
        for path in pending:
            for file in filter(is_program, (path, *(path / name for name in names_in(path)))):
                is_read = os.access(file, os.R_OK) and file.stat().st_size < _MAX_SOURCE_BYTES
                text = file.read_bytes() if is_read else b""
                lines = [] if b"\0" in text else _IMPORTING.findall(text)
                wanted.update(re.findall(r"[\w-]+", os.fsdecode(b" ".join(lines))))
        pending, wanted = [path for path in left if path.stem in wanted], set()
        left -= {*pending}
    return left
