"""Writes docs/cli.md from the commands' own help."""

from enum import EnumType

from typer.main import get_command

from autopilot.cli.main import application

HEAD = """# Command line

`make docs` writes this page from the commands' help. Exit 0 is done or passed, 1 is a gate that failed, and 2 is
bad usage or bad input. Results go to standard output; progress and errors go to standard error. `flightdeck query` is
a second name for `autopilot query`.

Every command with `--data DIR` takes its plane from there, then `$AUTOPILOT_DATA`, `$FLIGHTDECK_DATA_URI` and `./data`.
A command that only reads also takes [a bucket](buckets.md), as `s3://…` or `gs://…`.
"""


def commands(group, name="autopilot"):
    for word, command in group.commands.items():
        if not hasattr(command, "commands") or command.invoke_without_command:
            yield f"{name} {word}", command
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} {word}")


def reference():
    lines = [HEAD]
    for name, command in commands(get_command(application())):
        lines += [f"## {name}\n", " ".join(command.help.split()), ""]
        shown = [parameter for parameter in command.params if parameter.name != "data" and not parameter.hidden]
        lines += ["| Argument | Meaning |", "| --- | --- |"] if shown else []
        for parameter in shown:
            is_option = parameter.opts[0].startswith("-")
            kind = parameter.type_descriptor.annotation
            value = (
                ("\\|".join(kind) if isinstance(kind, EnumType) else "") or parameter.metavar or parameter.name.upper()
            )
            spelling = (
                value if not is_option else parameter.opts[0] if parameter.is_flag else f"{parameter.opts[0]} {value}"
            )
            default = f" Default: `{parameter.default}`." if parameter.default else ""
            lines.append(f"| `{spelling}` | {parameter.help.replace('|', '&#124;')}{default} |")
        lines += [""] if shown else []
    return "\n".join(lines).rstrip() + "\n"


if __name__ == "__main__":
    print(reference(), end="")
