"""How a banned command meets one whose options are in another order, joined, or under another name."""

import re

# Commands whose one-letter options may be joined, each with those of its options that mean the same.
_SAME = {
    "rm": ("-r -R --recursive", "-f --force"),
    "chmod": ("-R --recursive",),
    "chown": ("-R --recursive",),
    "git push": ("-f --force", "-d --delete"),
    "git commit": ("-n --no-verify", "-a --all"),
    "git clean": ("-f --force",),
    "git add": ("-f --force", "-A --all"),
    "git checkout": ("-f --force",),
    "git branch": ("-f --force", "-d --delete"),
}
# Words, with at most the anchors that `Bash(git push -f:*)` becomes.
_LITERAL = re.compile(r"\^?(\w[\w /-]*?)(?:\(\\s\|\$\))?")


def spelled_out(command: str) -> str:
    """A command with each of its options apart, and under each of its names. What follows `--` is left out."""
    name = next((name for name in _SAME if command.startswith(f"{name} ")), None)
    if name is None:
        return command
    words = [name]
    for word in command.removeprefix(name).partition(" -- ")[0].split():
        for part in _parts(name, word):
            words += next((names.split() for names in _SAME[name] if part in names.split()), [part])
    return " ".join(words)


def _parts(name: str, word: str) -> list[str]:
    if name == "git push" and word.startswith(("+", ":")):  # a refspec that forces, or deletes
        return ["-f" if word[0] == "+" else "-d", word[1:]]
    if joined := re.fullmatch(r"-([a-zA-Z]*?m|[a-zA-Z]+)\w*", word):  # what follows -m is its message
        return [f"-{letter}" for letter in joined[1]]
    return [word]


def has_words(ban: str, command: str) -> bool:
    """Whether a ban that is plain words fits a command: its options anywhere, and its other words in their order."""
    if " -- " in ban or not (literal := _LITERAL.fullmatch(ban)):
        return False
    banned, words = spelled_out(literal[1]).split(), spelled_out(command).split()
    options = {word for word in banned if word.startswith("-")}
    start = [word for word in banned if word not in options]
    others = [word for word in words if not word.startswith("-")]
    return bool(options) and options <= set(words) and others[: len(start)] == start
