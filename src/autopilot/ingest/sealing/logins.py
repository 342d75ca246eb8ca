"""The programs that take a password after a short flag, which in any other program means something else."""

import re

# These are for RE2, and also fit text that is escaped as JSON. An argument stops where the command does.
_SPACE = r"""(?: |\\+(?:\n|n)|\\*["'], ?\\*["'])+"""  # or what parts the words of a list
_GAP = f"(?:{_SPACE})?"
_ARGUMENT = r"""(?:[^\s;&|"'`\\()]|\\*"[^"\n]*"|'[^'\n]*')+"""
_ARGUMENTS = rf"(?:{_SPACE}{_ARGUMENT}){{0,16}}?{_SPACE}"
_QUOTE = r"""\\*["']"""
_BARE = r"""[^\s"'`\\;&|<>(){}]{3,}"""
# A quote that one of these follows closes the string that the command stands in.
_QUOTED = r"""[^\s"'\\,;:|&)\]}+][^"'\\\n]{2,}"""
_USER = r"[\w.@$+{}-]*:"


def _login(program: str, flag: str, user: str = "", arguments: str = _ARGUMENTS) -> str:
    opening = f"(?:{user}{_QUOTE}|{_QUOTE}{user})" if user else _QUOTE
    return f"(?:{program}){arguments}(?:{flag})(?:{opening}({_QUOTED})|{user}({_BARE}))"


# Whichever group matches is the password.
LOGINS = "|".join(
    (
        _login("(?:mysql|mariadb)(?:-?(?:dump|admin|import|check|show|binlog)|sh)?", "-p"),  # `-p db` asks for it
        _login("(?:redis|valkey)-cli", f"(?:-a|--pass){_SPACE}"),
        _login("mongo(?:sh|dump|restore|export|import)?", f"-p{_SPACE}"),
        _login(f"(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|az|oc|cf){_SPACE}login", f"-p=?{_GAP}"),
        _login("sqlcmd", f"-P{_GAP}"),
        _login("sshpass", f"-p{_GAP}", arguments=f"(?: +-v| +-P *{_ARGUMENT})?{_SPACE}"),  # a later `-p` is ssh's
        _login("curl", f"-[fikLsSv]*[uU]{_GAP}|--(?:proxy-)?user(?:=|{_SPACE})", _USER),
    )
)
# A program's name may be a folder's or a container's, and then the flag is of `find`, a compiler or `docker run`.
_OTHER_FLAG = re.compile(
    rb".*(?:-p(?:rint[0f]?|rune|ath|erm|thread|ipe|edantic|no:\w+)|-p *[\d.]+:[\d:]+(?:/\w+)?|-[paP] +--?[a-z-]+)",
    re.DOTALL,
)


def is_other_flag(command: bytes) -> bool:
    """Whether a match of `LOGINS` ends in something other than a password."""
    return _OTHER_FLAG.fullmatch(command[-100:]) is not None
