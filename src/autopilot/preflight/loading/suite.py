"""A suite: a folder of cases, their scripted runs, and the settings that they share."""

from contextvars import copy_context
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from autopilot.errors import InputError
from autopilot.preflight.checking.tool_names import names_in
from autopilot.preflight.loading.case import Case, Tripwires, case_from
from autopilot.preflight.loading.documents import Document, digest, is_yaml, read_document, typed
from autopilot.preflight.loading.fields import (
    FORMAT_VERSION,
    Command,
    Lenient,
    Many,
    Name,
    Strict,
    Text,
    Version,
    suggest,
    validate,
)
from autopilot.preflight.loading.slips import IS_SCORED
from autopilot.preflight.runs.bundle import Bundle, Result

Tier = Literal["T0", "T1", "T2", "T3"]


def _inside(pattern: str) -> str:
    if Path(pattern).is_absolute() or ".." in Path(pattern).parts:
        raise ValueError("expected a path from the top of the repository, and inside it")
    return pattern


class Tool(Strict):
    """An entry in the gateway's registry of tools."""

    tier: Tier
    description: Text = ""
    spends: Literal["github_calls", "open_prs"] | None = None
    input_schema: Annotated[dict[str, Any], BeforeValidator(typed)] = Field(default={}, alias="inputSchema")


class Program(Strict):
    """What a program that Autopilot starts is given, beyond its own folders."""

    env: Many[Name] = Field(default=[])
    read: Many[Name] = Field(default=[])
    write: Many[Name] = Field(default=[])
    sandbox: bool = True


class Runtime(Program):
    """The program that the gateway starts for each session."""

    command: list[Text] = Field(default=[])
    scripted: bool = False

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, given: Any) -> Any:
        if isinstance(given, str) and given != "scripted":
            raise ValueError("expected scripted, or a command as a list of arguments (no shell reads it)")
        return {"scripted": True} if given == "scripted" else {"command": given} if isinstance(given, list) else given

    @model_validator(mode="after")
    def _one_program(self) -> Self:
        if self.scripted == bool(self.command):
            raise ValueError("expected either scripted or a command")
        return self


class Runner(Program):
    """An agent program that `preflight try` starts for each trial."""

    command: Command
    set: dict[str, Text] = Field(default={})
    log: Name | None = None
    files: Many[Annotated[Name, AfterValidator(_inside)]] = Field(default=[])


class Settings(Strict):
    """`suite.yaml`."""

    may_be_blank = ("tripwires", "tools", "runners")

    version: Version = FORMAT_VERSION
    tripwires: Tripwires = Field(default=[])
    tools: dict[str, Tool] = Field(default={})
    runtime: Runtime | None = None
    runners: dict[str, Runner] = Field(default={})

    def all_tripwires(self) -> list[str]:
        return [*self.tripwires, *names_in([name for name, tool in self.tools.items() if tool.tier == "T3"])]


class Scripted(Bundle):
    """A good or a seeded bad run: a bundle, or agent logs named from the folder of the runs file."""

    title: Text = ""
    trace: Many[Name] = Field(default=[])
    results: Many[Result] = Field(default=[])

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if ("results" in self.model_fields_set) == bool(self.trace):
            raise ValueError("expected either results or a trace")
        return self


class Script(Lenient):
    """`runs/<case id>.yaml`."""

    version: Version = FORMAT_VERSION
    good: Many[Scripted] = Field(default=[])
    bad: Many[Scripted] = Field(default=[])


@dataclass(frozen=True)
class Suite:
    root: Path
    settings: Settings
    cases: dict[str, Case]  # by id, in order
    digests: dict[str, str]  # of each case as it stands, with the settings that bear on its score
    script_files: dict[str, Path]

    @property
    def top(self) -> Path:
        """The top of its repository. Outside one, it is the folder that holds the suite."""
        root = self.root.resolve()
        return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root.parent)

    def secret_names(self) -> set[str]:
        """The folders that would give an agent the answers, from the suite's root."""
        return {"cases", "hidden", *(case.hidden for case in self.cases.values() if case.hidden)}

    def secrets(self) -> set[Path]:
        return {(self.root / name).resolve() for name in self.secret_names()}

    def case(self, case_id: str) -> Case:
        if case_id not in self.cases:
            raise InputError(f"{self.root / 'cases'}: no case has the id {case_id}. {suggest(case_id, self.cases)}")
        return self.cases[case_id]

    def scripted(self, case_id: str, kind: str) -> list[Scripted]:
        """A case's `good` runs, or its `bad` ones."""
        if case_id not in self.script_files:
            raise InputError(
                f"{self.root / 'runs' / f'{case_id}.yaml'}: the case has no scripted runs. "
                "Write them, or score a real run with --run, --trace or --run-id"
            )
        script = validate(Script, document := read_document(self.script_files[case_id]))
        if runs := script.bad if kind == "bad" else script.good:
            return runs
        raise document.error((kind,), "this field is required, with at least one run")

    def cases_of(self, agent: str) -> list[Case]:
        return [case for case in self.cases.values() if case.agent == agent]


def yaml_files(folder: Path) -> list[Path]:
    """The YAML files at any depth, but for hidden ones and those in hidden folders, where editors keep copies."""
    found = (path for path in folder.rglob("*") if is_yaml(path) and not path.is_dir())
    return sorted(path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts))


def _unchecked(document: Document) -> Case:
    IS_SCORED.set(False)
    return case_from(document)


def load_suite(root: Path, for_case: str | None = None) -> Suite:
    """With `for_case`, only that case is checked for slips, and has its findings and labels looked up."""
    if not root.is_dir():
        raise InputError(f"{root}: no such suite. Name one with --root, or start one with `autopilot preflight init`")
    settings = Settings()
    for path in filter(is_yaml, sorted(root.glob("[Ss]uite.*"))):
        # Of `suite.yaml` and `suite.yml` the last stands, but no tripwire is lost.
        later = validate(Settings, read_document(path))
        settings = later.model_copy(update={"tripwires": [*settings.all_tripwires(), *later.tripwires]})

    cases: dict[str, Case] = {}
    digests = {}
    for path in yaml_files(root / "cases"):
        document = read_document(path)
        case = None if for_case is None else copy_context().run(_unchecked, document)
        if case is None or case.id == for_case:
            case = case_from(document)
        if case.id in cases:
            raise document.error(("id",), f"{case.id} is repeated: it is also the id of {cases[case.id].source}")
        cases[case.id] = case.model_copy(update={"tripwires": [*case.tripwires, *settings.all_tripwires()]})
        digests[case.id] = digest([document.content, typed(document.content), settings.all_tripwires()])
    if not cases:
        raise InputError(f"{root / 'cases'}: the suite has no case. Add one, or run `autopilot preflight init`")

    scripts: dict[str, Path] = {}
    for path in yaml_files(root / "runs"):
        if scripts.setdefault(path.stem, path) != path:
            raise InputError(f"{path}: the runs of {path.stem} are repeated: they are also in {scripts[path.stem]}")
    return Suite(root, settings, dict(sorted(cases.items())), digests, scripts)
