"""What the operator has configured, read again whenever a file changes."""

from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from autopilot.errors import InputError
from autopilot.gateway.clamp import registry
from autopilot.gateway.config import Config, Principal, load_config
from autopilot.gateway.definition import Owned
from autopilot.preflight.loading.case import Case
from autopilot.preflight.loading.documents import digest, read_document
from autopilot.preflight.loading.fields import validate
from autopilot.preflight.loading.suite import Runtime, Suite, Tool, load_suite, yaml_files
from autopilot.sandbox.reach import check_grants, require_sandbox


class Refusal(Exception):
    """A request that the gateway turns down, and the status that says how."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Setup:
    suite: Suite
    config: Config
    owners: Mapping[str, str]  # the owner group of each live agent
    tools: Mapping[str, Tool]
    runtime: Runtime

    @classmethod
    def of(cls, suite: Suite, config: Config, owners: Mapping[str, str]) -> "Setup":
        runtime = config.runtime or suite.settings.runtime
        if runtime is None:
            raise InputError(
                f"{suite.root / 'suite.yaml'}: runtime: none is set. Give a command, or `runtime: scripted`"
            )
        if not runtime.scripted:
            require_sandbox(runtime, "the runtime")
            check_grants(runtime, suite)
        return cls(suite, config, owners, registry(suite), runtime)

    def authorize(self, caller: Principal, agent: str) -> None:
        """Only the live definition's owner counts: a candidate could name any owner."""
        if caller.admin or self.owners.get(agent) in caller.groups:
            return
        needed = f"a member of {self.owners[agent]} or an admin" if agent in self.owners else "an admin, as it is new"
        raise Refusal(HTTPStatus.FORBIDDEN, f"{caller.name} may not act on {agent}: that takes {needed}")

    def case(self, agent: str, case_id: str) -> Case:
        case = self.suite.cases.get(case_id)
        if case is None or case.agent != agent:
            raise Refusal(HTTPStatus.NOT_FOUND, f"{agent} has no case with the id {case_id}")
        return case

    def cases_digest(self, agent: str) -> str:
        return digest([self.suite.digests[case.id] for case in self.suite.cases_of(agent)])


class SetupFiles:
    """Gives the setup as it stands, so that an edited case or a removed token takes effect with no restart."""

    def __init__(self, root: Path, config: Path) -> None:
        self.root, self.config = root, config
        self._loaded: tuple[object, Setup] = self._stamp(), self._load()

    def __call__(self) -> Setup:
        try:
            if (stamp := self._stamp()) != self._loaded[0]:
                self._loaded = stamp, self._load()
        except (InputError, OSError) as error:
            raise SetupBroken(str(error)) from None
        return self._loaded[1]

    def _stamp(self) -> object:
        files = [self.config, *self.root.glob("suite.*"), *yaml_files(self.root / "cases")]
        files += [*yaml_files(self.root / "agents"), *yaml_files(self.root / "runs")]
        return [(path, (stat := path.stat()).st_ctime_ns, stat.st_size) for path in files if path.exists()]

    def _load(self) -> Setup:
        owners: dict[str, str] = {}
        for path in yaml_files(self.root / "agents"):
            live = validate(Owned, document := read_document(path))
            if live.name in owners:
                raise document.error(("name",), f"{live.name} is repeated: another live definition has this name")
            owners[live.name] = live.owner
        return Setup.of(load_suite(self.root), load_config(self.config), owners)


class SetupBroken(Exception):
    """A file that the operator edited no longer loads. Nothing is served until it does."""
