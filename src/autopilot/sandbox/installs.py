"""Finds what a program needs to read in order to run: its install, or the modules beside it."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

_MODULES = {".py", ".pyc", ".so", ".dylib", ".js", ".mjs", ".cjs", ".ts", ".node", ".wasm", ".jar", ".rb", ".pm", ".sh"}
_DISTRIBUTION = {"/usr/bin", "/usr/sbin", "/bin", "/sbin"}  # all that these hold is installed in the system's folders
# Version managers that look for their toolchains in the home folder, which a program is given afresh.
_TOOLCHAINS = {
    "RUSTUP_HOME": "~/.rustup",
    "VOLTA_HOME": "~/.volta",
    "ASDF_DATA_DIR": "~/.asdf",
    "MISE_DATA_DIR": "~/.local/share/mise",
}
_WRAPPER_BYTES = 8192


def toolchain_homes() -> dict[str, str]:
    homes = {name: os.path.expanduser(os.environ.get(name) or usual) for name, usual in _TOOLCHAINS.items()}  # noqa: PTH111
    return {name: home for name, home in homes.items() if os.path.isdir(home)}  # noqa: PTH112


def entries(folder: Path) -> list[Path]:
    """What a folder holds, but for hidden files, where credentials and history are kept."""
    try:
        return [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError:
        return []


def is_program(path: Path) -> bool:
    return os.path.isfile(path) and (path.suffix in _MODULES or os.access(path, os.X_OK))  # noqa: PTH113


class Installs:
    """Gathers paths. `is_personal` tells a folder such as the home or the repository, which is never taken whole."""

    def __init__(self, is_personal: Callable[[Path], bool], private: Collection[Path]) -> None:
        self.paths: set[Path] = set()
        self.scripts: set[Path] = set()  # the programs that are in no install, and the modules beside them
        self.sources: set[Path] = set()  # the folders of Python's editable installs
        self.searched: set[Path] = set()  # the folders that modules were taken from
        self._is_personal, self._private = is_personal, private
        self._seen: set[Path] = set()

    def add_path(self) -> None:
        for folder in map(Path, os.get_exec_path()):
            if folder.is_absolute() and str(folder) not in _DISTRIBUTION:
                self._add_programs_in(folder.resolve())
        for home in toolchain_homes().values():
            self._add_prefix(Path(home).resolve())

    def add_program(self, path: Path) -> None:
        """With what it is a link to, and the programs that it names if it is a wrapper."""
        path = path.parent.resolve() / path.name
        if path in self._seen or str(path.parent) in _DISTRIBUTION or not is_program(path):
            return
        self._seen.add(path)
        if _is_installed(path):
            self._add_programs_in(path.parent)
        elif not path.is_symlink():
            self.scripts.update([path, *self.modules(path.parent)])
        if path.is_symlink():
            self.add_program(path.parent / path.readlink())
        else:
            for named in _wrapped(path):
                self.add_program(named)

    def modules(self, folder: Path) -> list[Path]:
        def is_package(path: Path) -> bool:
            if self._is_personal(folder):
                return os.path.isfile(path / "__init__.py")  # noqa: PTH113
            return any(each.suffix in _MODULES for each in entries(path))

        self.searched.add(folder)
        return [
            path
            for path in entries(folder)
            if path not in self._private
            and (path.name in ("node_modules", "package.json") or is_program(path) or is_package(path))
        ]

    def _add_programs_in(self, folder: Path) -> None:
        if folder in self._seen:
            return
        self._seen.add(folder)
        if "node_modules" in folder.parts:
            self.paths.add(Path(*folder.parts[: folder.parts.index("node_modules") + 1]))
        elif _is_in_prefix(folder):
            self._add_prefix(folder.parent)
        if not self._is_personal(folder):
            self.paths.add(folder)
        for path in filter(is_program, entries(folder)):
            self.add_program(path)

    def _add_prefix(self, prefix: Path) -> None:
        if self._is_personal(prefix) or prefix.name == ".local":
            self.paths.update(prefix / name for name in ("lib", "lib64", "libexec", "pyvenv.cfg"))
        else:
            self.paths.update(entries(prefix))
        with suppress(OSError, ValueError):  # a virtual environment whose Python is a copy, not a link
            for base in re.findall(r"(?m)^home *= *(/.+)", (prefix / "pyvenv.cfg").read_text()):
                self._add_programs_in(Path(base).resolve())
        for packages in prefix.glob("lib/python*/site-packages"):
            self.sources.update(_editable_sources(packages))


def _is_installed(program: Path) -> bool:
    return "node_modules" in program.parts or _is_in_prefix(program.parent)


def _is_in_prefix(folder: Path) -> bool:
    has_libraries = any(os.path.isdir(folder.parent / name) for name in ("lib", "libexec"))  # noqa: PTH112
    return folder.name == "shims" or (folder.name in ("bin", "sbin") and has_libraries)


def _wrapped(program: Path) -> list[Path]:
    try:
        with program.open("rb") as file:
            script = file.read(_WRAPPER_BYTES + 1)
    except OSError:
        return []
    if not script.startswith(b"#!") and program.suffix != ".sh":
        return []
    text = os.fsdecode(script if len(script) <= _WRAPPER_BYTES else script.partition(b"\n")[0])
    words = re.findall(r"""(?<=["'])/[^"'\n\0]+|(?<![\w}./])/[^\s"';|&)\0]+""", text)
    return list(map(Path, words))


def _editable_sources(packages: Path) -> Iterator[Path]:
    for listing in packages.glob("*.pth"):
        with suppress(OSError, ValueError):
            yield from (Path(line).resolve() for line in listing.read_text().splitlines() if line.startswith("/"))
    for finder in packages.glob("__editable__*_finder.py"):  # setuptools' way, for a project with no src folder
        with suppress(OSError, ValueError):
            yield from (Path(package).resolve().parent for package in re.findall("'(/[^']+)'", finder.read_text()))
