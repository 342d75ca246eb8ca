"""What the libraries of Python and JavaScript do with processes, files, paths and text."""

import posixpath
import re
import shlex
from typing import Protocol

from autopilot.facts.code.values import Effect, Name, Place, Value, as_content, as_path, as_text, joined
from autopilot.facts.texts import ANY_FILE, HOLE, UNTOLD, Contents, Replacement

# Whatever these have that is not named below may start a program in some other way.
PROCESS_MODULES = ("subprocess", "child_process", "pty", "pexpect", "execa", "shelljs", "plumbum")
_HARMLESS = re.compile(r"[A-Z_]+|\w*(?:Error|Expired|Exception)|Completed\w+|list2cmdline|openpty|ChildProcess")
_STARTS = re.compile(
    rf"(?:{'|'.join(PROCESS_MODULES)})(?:\.\w+)?|(?:os|posix|nt)\.(?:system|popen|startfile|(?:exec|spawn|posix_spawn)\w*)"
    r"|(?:Bun|Deno)\.(?:spawn|spawnSync|Command|run|\$)|\$|getoutput"
    r"|(?:.*\.)?(?:system|Popen|check_call|check_output|exec(?:File)?Sync|execFile|spawnSync|(?:create_)?subprocess_\w+)"
)
_EVALUATES = {"exec", "eval", "builtins.exec", "builtins.eval", "Function", "vm.runInThisContext", "vm.runInNewContext"}
_GIT_LIBRARIES = ("git", "pygit2", "dulwich", "simple-git", "isomorphic-git")
# By a call's whole name, or for a name that nothing else has, by its last part. Each takes a path first.
_ON_FILES = {
    "delete": "os.remove os.unlink os.rmdir os.removedirs rmtree unlinkSync rmSync rmdirSync fs.rm fs.unlink fs.rmdir",
    "copy": "shutil.copy shutil.copy2 copyfile copytree copyFileSync cpSync copyFile fs.cp os.link os.symlink "
    "symlinkSync",
    "move": "shutil.move os.rename os.replace os.renames renameSync fs.rename",
    "write": "writeFileSync writeFile writeTextFile writeTextFileSync Bun.write",
    "append": "appendFileSync appendFile",
    "read": "readFileSync readFile readTextFile readTextFileSync",
    "save": "to_csv to_json to_parquet to_excel to_pickle to_netcdf savefig savetxt savez imwrite save_pretrained "
    "numpy.save np.save createWriteStream os.truncate truncateSync",
    "chdir": "os.chdir process.chdir",
    "unpack": "extractall unpack_archive",
}
_ACTIONS = {name: action for action, names in _ON_FILES.items() for name in names.split()}
_USES = re.compile(r"load\w*|read_\w+|connect|ZipFile|source|open")
_SAME_PATH = {"abspath", "realpath", "normpath", "expanduser", "resolve", "absolute", "fspath", "normalize"}
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-#0 +]*\d*(?:\.\d+)?[sdrf]|\{\w*(?:[!:][^{}]*)?\}")


class Machine(Protocol):
    language: str

    def effect(self, kind: str, subject: str = "") -> Effect: ...
    def evaluate(self, code: Value) -> None: ...
    def member(self, owner: Value, name: Value) -> Value: ...


def starts_programs(value: Value) -> bool:
    if not isinstance(value, Name) or _HARMLESS.fullmatch(value.dotted.rpartition(".")[2]):
        return False
    return value.dotted != "platform.system" and _STARTS.fullmatch(value.dotted) is not None


def module_named(name: str) -> Name:
    return Name(name.removeprefix("node:").removesuffix("/promises").replace("fs-extra", "fs"))


def call_function(machine: Machine, dotted: str, given: list[Value], named: dict[str, Value]) -> Value:
    dotted = dotted.replace(".promises.", ".")
    root, last = dotted.partition(".")[0], dotted.rpartition(".")[2]
    first = given[0] if given else next(iter(named.values()), None)
    if starts_programs(Name(dotted)):
        return _start(machine, last, given, named)
    if dotted in _EVALUATES:
        machine.evaluate(given[-1] if dotted == "Function" and given else first)
    elif dotted in ("require", "import", "__import__", "importlib.import_module"):
        if not isinstance(first, str) or UNTOLD in first:
            return Name(UNTOLD)
        machine.effect("import", first)
        return module_named(first)
    elif dotted == "getattr" and len(given) > 1:
        return machine.member(first, given[1])
    elif dotted in ("runpy.run_path", "execfile"):
        machine.evaluate(Contents(as_text(first)))
    elif root in _GIT_LIBRARIES or root == "sh":
        return _through_library(machine, dotted, given, named)
    elif dotted in ("open", "io.open", "codecs.open", "gzip.open", "builtins.open", "fs.openSync", "fs.open"):
        return _open(machine, as_text(first), given[1] if len(given) > 1 else named.get("mode", "r"))
    elif action := _ACTIONS.get(dotted) or _ACTIONS.get(last):
        return _on_file(machine, action, given, named)
    elif last in ("Path", "PurePath", "PosixPath"):
        return Place(as_path(given))
    elif root == "tempfile" or dotted in ("os.tmpdir", "fs.mkdtempSync"):
        return "/tmp" if last in ("gettempdir", "tmpdir") else Place("/tmp/mktemp")
    elif dotted in ("os.getcwd", "process.cwd") or dotted.endswith("Path.cwd"):
        return Place(".")
    elif dotted == "os.homedir" or dotted.endswith("Path.home"):
        return Place("~")
    elif root == "path" or dotted.startswith("os.path."):
        if last in ("dirname", "basename"):
            return getattr(posixpath, last)(as_text(first)) or "."
        return as_path(given) if last == "join" or last in _SAME_PATH else None
    elif dotted in ("glob.glob", "glob.iglob", "os.listdir", "fs.readdirSync"):
        return [as_text(first) if root == "glob" else "*"]
    elif dotted == "shlex.split" and isinstance(first, str):
        return _split(first)
    elif dotted in ("str", "String", "String.raw", "shlex.quote"):
        return as_text(first)
    elif last in ("dedent", "promisify", "compile", "list", "tuple", "sorted") and root != "re":
        return first
    elif dotted == "re.sub" and len(given) > 2:
        return replaced(given[2], f"{as_text(first)}{UNTOLD}", given[1], True)
    elif dotted in ("fileinput.input", "fileinput.FileInput") and "inplace" in named:
        machine.effect("modify", as_text(first))
    elif last == "urlretrieve" and len(given) > 1:
        machine.effect("write", as_text(given[1]))
    elif dotted == "os.open" and len(given) > 1 and given[1] != Name("os.O_RDONLY"):
        machine.effect("modify", as_text(first))
    else:
        return call_unknown(machine, last, given, named)
    return None


def call_unknown(machine: Machine, name: str, given: list[Value], named: dict[str, Value]) -> Value:
    for value in (*given, *named.values()):
        if isinstance(value, Effect) and value.kind in ("write", "append"):
            value.text = given[0] if name == "print" and isinstance(given[0], str) and not value.text else None
        elif starts_programs(value) and name not in ("isinstance", "issubclass", "print", "object", "setattr", "dir"):
            machine.effect("unread", "it hands on a function that starts programs")
    if given and isinstance(given[0], str | Place):
        if name == "save" and re.search(r"\.\w+\Z", as_text(given[0])):
            machine.effect("write", as_text(given[0]))
        elif _USES.fullmatch(name) and re.fullmatch(r"[^\s{\[]{1,300}", as_text(given[0])):
            machine.effect("use", as_text(given[0]))
    return None


def call_method(machine: Machine, owner: Value, name: str, given: list[Value], named: dict[str, Value]) -> Value:
    first = given[0] if given else None
    if isinstance(owner, Effect):
        return _on_open_file(owner, name, first)
    if isinstance(owner, Place) or name in ("write_text", "write_bytes", "read_text", "unlink"):
        return _on_place(machine, as_text(owner), name, given, named)
    if isinstance(owner, list):
        if name == "join":
            return joined(owner, as_text(first) if given else ",")
        if name in ("append", "push", "extend", "concat") and len(owner) < 1_000:
            target = [*owner] if name == "concat" else owner
            target += [
                item for value in given for item in (value if isinstance(value, list) and name != "append" else [value])
            ]
            return target
        if name in ("insert", "pop", "remove", "reverse", "sort", "clear", "splice", "shift", "unshift"):
            owner[:] = [None, *given[1:], None]
    elif isinstance(owner, dict) and name in ("items", "values", "keys"):
        return [[key, value] if name == "items" else key if name == "keys" else value for key, value in owner.items()]
    elif name in ("replace", "replaceAll") and len(given) > 1 and isinstance(owner, str | Contents):
        return replaced(owner, first, given[1], len(given) == 2 and (machine.language == "python" or name != "replace"))
    elif name in ("toString", "encode", "decode") and isinstance(owner, str | Contents):
        return owner
    elif name in ("split", "splitlines") and isinstance(owner, Contents):
        return [None]
    elif isinstance(owner, str):
        if name == "join":
            return joined(first, owner) if isinstance(first, list) else None
        if name == "format":
            return formatted(owner, given, named)
        if name == "split" and not given:
            return owner.split()
        return owner.strip() if name in ("strip", "trim", "lstrip", "rstrip") and not given else None
    elif starts_programs(Name(f"_.{name}")) and (given or named):
        return _start(machine, name, given, named)
    elif action := _ACTIONS.get(name):
        return _on_file(machine, action, given, named)
    return call_unknown(machine, name, given, named)


def formatted(template: str, given: list[Value], named: dict[str, Value]) -> str:
    left = given[::-1]

    def value(placeholder: re.Match[str]) -> str:
        name = placeholder[0].strip("{}")
        return as_text(named[name] if name in named else left.pop() if left and not name.isalnum() else None)[:5_000]

    return _PLACEHOLDER.sub(value, template) if len(template) < 20_000 else HOLE


def _split(line: str) -> list[str] | None:
    try:
        return shlex.split(line)
    except ValueError:
        return None


def replaced(text: Value, old: Value, new: Value, is_everywhere: bool) -> Value:
    old, new = as_text(old), as_text(new)
    if isinstance(text, Contents) and len(text.replacements) < 200:
        return Contents(text.path, (*text.replacements, Replacement(old, new, is_everywhere)))
    if isinstance(text, str) and UNTOLD not in old and (text.count(old) + 1) * len(new) + len(text) < 1 << 20:
        return text.replace(old, new, -1 if is_everywhere else 1)
    return f"{HOLE}{new}{HOLE}"


def _start(machine: Machine, name: str, given: list[Value], named: dict[str, Value]) -> None:
    options = next((value for value in given if isinstance(value, dict)), {}) | named
    given = [value for value in given if not isinstance(value, dict)]
    if not given and not options:
        return
    if re.fullmatch(r"spawn[lv]p?e?", name):
        given = given[1:]
    command = given[0] if given else next((options[key] for key in ("args", "cmd", "command") if key in options), None)
    if re.fullmatch(r"(?:exec|spawn)vp?e?|posix_spawnp?", name) and len(given) > 1:
        command = [command, *(given[1][1:] if isinstance(given[1], list) else [None])]
    elif re.fullmatch(r"(?:exec|spawn)lp?e?", name):
        command = [command, *given[2:]]
    elif name.endswith("subprocess_exec"):
        command = given
    elif not isinstance(command, list) and re.match(r"spawn|execFile|execa|fork|Command", name):
        rest = given[1] if len(given) > 1 else options.get("args", [])
        words = [*["node"] * (name == "fork"), command, *(rest if isinstance(rest, list) else [None])]
        command = joined(words, " ") if "shell" in options or len(words) == 1 else words
    effect = machine.effect("argv" if isinstance(command, list) else "shell", as_text(command))
    effect.words = [as_text(word) for word in command] if isinstance(command, list) else []
    if "shell" in options and effect.words[:1] and " " in effect.words[0]:
        effect.kind, effect.subject = "shell", effect.words[0]
    effect.folder = as_text(options["cwd"]) if "cwd" in options else ""
    effect.text = as_content(options.get("input"))


def _through_library(machine: Machine, dotted: str, given: list[Value], named: dict[str, Value]) -> Value:
    """`repo.git.push('origin', force=True)` is `git push origin --force`, and so is `sh.git.push(…)`."""
    path = dotted.split(".")
    if path[0] == "sh" or path[-2:-1] == ["git"] or path[-1] in ("push", "pull", "commit", "rebase", "reset"):
        words = path[1:] if path[0] == "sh" else ["git", path[-1].replace("_", "-")]
        if words and words[-1].islower():
            options = [f"--{name.replace('_', '-')}" for name in named]
            machine.effect("argv").words = [*words, *map(as_text, given), *options]
    return Name(dotted)


def _open(machine: Machine, path: str, mode: Value) -> Effect:
    letters = mode if isinstance(mode, str) and UNTOLD not in mode else "+"
    kind = next(
        (kind for sign, kind in zip("wxa+", ("write", "write", "append", "modify"), strict=True) if sign in letters),
        "read",
    )
    effect = machine.effect(kind, path)
    effect.text = "" if kind in ("write", "append") else None
    return effect


def _on_open_file(file: Effect, name: str, first: Value) -> Value:
    if name in ("read", "readlines"):
        return Contents(file.subject) if name == "read" else [None]
    if name in ("write", "writelines") and file.text is not None:
        first = joined(first) if isinstance(first, list) else first
        file.text = as_content(joined([file.text, first]) if file.text else first)
    return None


def _on_place(machine: Machine, path: str, name: str, given: list[Value], named: dict[str, Value]) -> Value:
    first = given[0] if given else None
    if name == "open":
        return _open(machine, path, first if given else named.get("mode", "r"))
    if name in ("write_text", "write_bytes"):
        machine.effect("write", path).text = as_content(first)
    elif name in ("read_text", "read_bytes"):
        return _on_file(machine, "read", [path], {})
    elif name in ("unlink", "rmdir", "touch", "symlink_to", "hardlink_to"):
        machine.effect("delete" if name in ("unlink", "rmdir") else "touch", path)
    elif name in ("rename", "replace") and len(given) == 1:
        machine.effect("move", path).text = as_text(first)
    elif name in ("glob", "rglob", "iterdir"):
        return [Place(as_path([path, *["**"] * (name == "rglob"), first or "*"]))]
    elif name in ("joinpath", "with_name"):
        return Place(as_path([posixpath.dirname(path) if name == "with_name" else path, *given]))
    return Place(path) if name in _SAME_PATH else None


def _on_file(machine: Machine, action: str, given: list[Value], named: dict[str, Value]) -> Value:
    given = given or [value for key, value in named.items() if re.search(r"path|src|dst|name|file", key)]
    if action == "unpack":
        machine.effect("rewrite", f"{as_text(given[-1])}/" if len(given) == 1 else ANY_FILE)
    elif given:
        effect = machine.effect("write" if action == "save" else action, as_text(given[0]))
        second = given[1] if len(given) > 1 else named.get("dst")
        effect.text = (
            as_text(second) if action in ("copy", "move") else as_content(second) if action != "save" else None
        )
        return Contents(effect.subject) if action == "read" else None
    return None
