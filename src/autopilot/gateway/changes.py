"""Reads from git which definitions a branch changes, and the suite as it stood before."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autopilot.errors import InputError
from autopilot.gateway.check import Proposal
from autopilot.git import export
from autopilot.preflight.loading.committed import Committed
from autopilot.preflight.loading.documents import Document, is_yaml, parse_yaml, read_document
from autopilot.preflight.loading.suite import yaml_files
from autopilot.preflight.reporting.verdict import Outcome

HasCases = Callable[[str], bool]


class Baseline(Committed):
    def __init__(self, root: Path, ref: str) -> None:
        super().__init__(root, ref, "--changed-since")
        self._fork = self.git("merge-base", self.commit, "HEAD").decode().strip()

    def proposals(self, named: Sequence[Path], has_cases: HasCases) -> tuple[list[Proposal], list[str]]:
        """The changed and the named definitions, and notes on the rest."""
        changed = self._changed("agents")
        paths = [*(path.parent.resolve() / path.name for path in named), *(path for path in changed if path.exists())]
        notes = [
            f"{path.relative_to(self.top)} is deleted, and was not checked" for path in changed if not path.exists()
        ]
        notes += [] if changed else [f"No definition has changed since {self.ref}"]
        return [self._proposal(path, has_cases) for path in paths], notes

    def removals(self, proposals: Sequence[Proposal], has_cases: HasCases) -> list[Outcome]:
        """An outcome for each agent with cases at the ref whose definition, or whose last case, the branch removes."""
        changed = self._changed("agents")
        before = self._held(changed, "name")
        defined = _named(yaml_files(self.root / "agents"), "name") | {each.agent for each in proposals}
        tested = _named(yaml_files(self.root / "cases"), "agent")
        # Nothing tells a new name from a new agent, so any of these may be a removed agent that is shedding its cases.
        heirs = sorted({each.agent for each in proposals if each.agent not in before or not has_cases(each.agent)})
        outcomes = []
        for agent in filter(has_cases, sorted(before - defined | self._held(self._changed("cases"), "agent") - tested)):
            if agent in defined:
                fault = "the branch leaves it no case. Keep one, or retire the agent by deleting its definition too"
            elif heirs:
                fault = (
                    f"its definition is gone, and {', '.join(heirs)} may be it under another name. "
                    "Keep its name, or retire it in a change of its own"
                )
            elif agent in tested:
                fault = "no file in agents/ defines it any more. Restore it, or retire it by deleting its cases too"
            else:
                outcomes.append(Outcome(agent, False, summary="not checked: retired with its cases", skipped=True))
                continue
            outcomes.append(Outcome(agent, False, summary=f"it had cases at {self.ref}", reasons=[f"cases: {fault}"]))
        return outcomes

    def write_suite(self, target: Path) -> None:
        """Copy the suite as it is at the ref. A link is refused: one could lead into the branch's own files."""
        for entry in self.suite_entries():
            details, name = entry.split("\t", 1)
            if details.split()[0] not in ("100644", "100755"):
                raise InputError(f"{self.given}: {name} is a link or a submodule; expected a file")
        target.mkdir(parents=True, exist_ok=True)
        export(self.top, f"{self.commit}:{'/'.join(self.prefix.parts)}", target)

    def _changed(self, folder: str) -> list[Path]:
        """The YAML files that differ from where the branch left the ref, committed or not, deleted ones included."""
        names = self.changed(self._fork, self.prefix / folder)
        return sorted({self.top / name for name in names if is_yaml(Path(name))})

    def _held(self, paths: Iterable[Path], key: str) -> set[str]:
        """The agents that these files named at the ref, or at the fork: the ref may have moved a file since."""
        agents: set[str] = set()
        for path in paths:
            for commit in {self.commit, self._fork} if path.is_relative_to(self.top) else ():
                with suppress(InputError):  # the file is new, or the branch mends one that did not load
                    stored = self.git("cat-file", "blob", f"{commit}:{path.relative_to(self.top)}")
                    agents |= _agent(parse_yaml(stored, str(path)), key)
        return agents

    def _proposal(self, path: Path, has_cases: HasCases) -> Proposal:
        """A file is checked as the agent with cases that it held, so that a new `name` cannot shed them."""
        proposal = Proposal.read(path)
        held = sorted(filter(has_cases, self._held([path], "name")))
        return replace(proposal, agent=held[0]) if held and proposal.agent not in held else proposal


def _named(paths: Iterable[Path], key: str) -> set[str]:
    agents: set[str] = set()
    for path in paths:
        with suppress(InputError):  # a file that does not load defines and tests nothing
            agents |= _agent(read_document(path), key)
    return agents


def _agent(document: Document, key: str) -> set[str]:
    name = document.content.get(key) if isinstance(document.content, dict) else None
    return {name.strip()} if isinstance(name, str) else set()
