"""Finds the secrets after a telling word. The vaguer the name or its link to a value, the more the value must show."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from autopilot.ingest.sealing.looks import ODD, is_chosen, is_code, is_digest, is_random, is_variable

_PASSWORDS = "passw(?:or[dt]|d)|passphrase"
TELLING = (
    f"(?i:{_PASSWORDS}|pass|pwd?|secret|token|key|psk|cred(?:ential)?|auth(?:orization)?|login|identified"
    "|secure_?string)"
)
SURE = (
    f"(?i:{_PASSWORDS}|secret|token|[_-]pwd?|(?:github|gh|gitlab|azure|devops)_pat|(?-i:_PASS)"
    "|(?:api|access|secret|private|account|signing|encryption|master|license|subscription|auth|app)[_-]?key(?:_base)?"
    r"|(?:db|smtp|mail|admin|user|redis|mysql|pg|ssh|ftp|default)_?pass)(?:_?\d)?"
)
HOLDER = "(?i:value|default|text|body|data|string)"
_GAP = r"""(?:[^\w.;&)}\]-]|["']\]|\) ?[=|]|\\[nrt])+"""
# For RE2: a sure name with a value, or any telling word that something odd soon follows.
NAMED = (
    rf"""{SURE}(?:\\*["']\]?)?(?:[ \t]|\\+t)*(?:[:=>]| \\*["']|(?:\W|\\[rn])+value)"""
    rf"|(?i:{_PASSWORDS}|_pwd|_pass) |--[\w-]*{SURE} "
    rf"|(?:{TELLING}|_PAT)[sS]?(?:(?:[0-9_.-]|[A-Z][a-z])[\w.-]*)?(?:{_GAP}[\w.-]+){{0,5}}?{_GAP}[\w.-]*?{ODD}"
)

# These are matched against a name's words, in lower case and joined by `_`.
_FACT = re.compile(  # it names something that is known about a secret, or a thing beside it
    r"(?:\A|(?<!secret)_)(?:u?u?id|hash|sha|md|digest|checksum|fingerprint|thumbprint|commit|rev|revision|version|path"
    r"|file|dir|url|name|type|prefix|pattern|regex|address|public|pub|cache|rsa|ed|ecdsa|gpg|request|run|trace)s?\Z"
)
_OTHER_KIND = re.compile(  # caches, tables, lexers and pagers have keys and tokens too
    r"(?:\A|_)(?:public|pub|publishable|cache|sort|partition|foreign|row|object|s|host|hot|mon|idempotency|dedupe?|routing"
    r"|lookup|item|thread|task|trial|page|next|continuation)_?(?:key|token)|\Atest_.*pass(?:_|\Z)"
)
_UNSURE = re.compile(r"(?:\A|_)(?:no|ask|with|has|is|use|bos|eos|pad|unk|sep|cls|mask|start|end|stop)_?[a-z]+\Z")
_FAINT = re.compile(r"(?:primary_)?(?:key|auth|login)s?|tokens")

_REACH = 400
_UNSEEN = rb"(?:\x1b|\\+u001b)\[[\d;]*m|\\+t"  # a colour, or an escaped tab
_NEWLINE = rb"\r?\n|(?:\\+r)?\\+n"
_NAME_START = re.compile(rb"(?:\\[nrt]|\[[\d;]*m)?([\w.-]*)\Z")
_NAME_END = re.compile(rb"[\w-]*+(?:\.[\w-]++)*+")
_SPACE = rb"(?:[ \t]|%b)*+" % _UNSEEN
_ASSIGNS = re.compile(
    rb"""(?:\\*["']\]?)?(?:(?:,|%b)%b(?:\\*["'])?value(?:\\*["'])?)?""" % (_NEWLINE, _SPACE)  # as in Kubernetes
    + rb"%b(?:: *(?:&?(?i:str|string)|Optional\[str\]) *=|:[=-]|=>|[:=])%b" % (_SPACE, _SPACE)
)
_TAKES_NEXT = re.compile(rb"(?:--[\w-]+|(?:ENV|set|setx|setenv) \w+|login \S+ password|<\w+)\Z")
# A bare value stops where a shell or a program would go on to something else, so that no command is hidden.
_BARE = rb"""(?:[^\s"'`\\;&|<>(){}\[\],$\x00-\x1f\x80-\xff]|\$(?![({]))++"""
_OPENS = rb"(?![\s,;:|&)\]}])"  # else the quote closes a string that ends in the name, as in `grep "token=" x`
_VALUE = re.compile(
    rb"""[bru]?(?:"%b((?:[^"\\\n]|\\["\\/u])++)"|'%b([^'"\n]++)'|\\++["']%b([^"'\\\n]++)\\++["'])"""
    rb"""|(?:\\*+["'](?!:))?(%b)""" % (_OPENS, _OPENS, _OPENS, _BARE)
)
_LINE_END = re.compile(rb"""[ \t]*(?:\Z|[\r\n"'#]|\\+[nr"])""")
_FLAG_END = re.compile(rb"%b| +[-;&|]|[;<]" % _LINE_END.pattern)
# The gap before the next word, and the word. A tag, and a line's number as a tool prints it, belong to the gap.
_STEP = re.compile(
    rb"""((?:%b|(?:%b)(?: *\d+(?=\t|\\+t|\xe2))?|\\+u\w{4}|</\w+>|[^\w+/$~])*+)"""
    rb"""((?<=["'])[^\s"'\\;&|]++(?=\\*["'])|[\w+/$~](?:[\w+/~!@#%%^-]|[.*$]++(?=\w))*+(?:=++(?![\w$]|\\*["']\w))?)"""
    % (_UNSEEN, _NEWLINE)
)
_FILLER = re.compile(rb"(?i)[a-z]*%b|is|to|as|by|be|now|or|str|[bfr]|\d" % HOLDER.encode())
_NAMES_OR_CALLS = re.compile(rb"""\\*["']?[:=](?!/)|[(\[]""")
_ENDS = re.compile(rb"""\A(?:\(?\Z|= |[|%]| >)|(?<!\d);|;(?!\d)|[&}]|(?<![? ])[.?!][\s\\]|\)(?!\W*(?:=|\|\|))""")
_GOES_ON = re.compile(rb"(?:[:|>({\[,\\]|[|>]-| =)[ *]*(?:%b)" % _NEWLINE)
_LISTS = re.compile(rb"""["'\\]*(?:,|(?:%b) *- )(?:[\s"']|\\+[n"])*""" % _NEWLINE)

Span = tuple[int, int]


class Says(IntEnum):
    """How surely a name is a secret's."""

    NOTHING = 0
    FAINTLY = 1  # `key`, `auth`
    PARTLY = 2  # `DB_PASSWORD_PROD`, `tokenCache2`
    LIKELY = 3  # `MAILGUN_KEY`, `pass`, `token`
    SURELY = 4  # `DB_PASSWORD`, `apiKey`


def _words(name: bytes) -> str:
    return b"_".join(re.findall(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).decode().lower()


@lru_cache(maxsize=4096)
def is_fact(name: bytes) -> bool:
    return _FACT.search(_words(name)) is not None


@lru_cache(maxsize=4096)
def says(name: bytes) -> Says:
    words = _words(name)
    if is_fact(name) or _OTHER_KIND.search(words):
        return Says.NOTHING
    if re.search(rf"{SURE}\Z", name.decode()) and not _UNSURE.search(words) and name not in (b"token", b"Token"):
        return Says.SURELY
    if is_random(name, 16) or not re.search(rf"{TELLING}s?(?:_|\Z)", words):
        return Says.NOTHING
    if _FAINT.fullmatch(words):
        return Says.FAINTLY
    return Says.LIKELY if re.search(rf"{TELLING}s?\Z", words) else Says.PARTLY


def secrets_after(data: bytes, word: int) -> tuple[int, list[Span]]:
    """Given where a match of `NAMED` starts: where its name ends, and the secrets that the name tells of."""
    before, after = _NAME_START.search(data, max(0, word - 60), word), _NAME_END.match(data, word)
    assert before and after
    name, end = (before[1] + after[0])[-100:], after.end()
    if says(name) == Says.FAINTLY and (first := re.search(rb"(\w+) \Z", data[max(0, word - 20) : word])):
        name = name if says(both := first[1] + b"_" + name) == Says.LIKELY else both  # `API key`, `cache key`
    if says(name) == Says.SURELY:
        link = _ASSIGNS.match(data, end)
        if not link and _TAKES_NEXT.search(data, max(0, end - 100), end):
            link = re.compile(rb" +|>").match(data, end)
        # A value is judged by its start, or reading a long one for each name in it would take quadratic time.
        value = link and _VALUE.match(data, link.end(), link.end() + _REACH)
        if link and value and _is_assigned(name, link[0], value) and (value := _VALUE.match(data, link.end())):
            return end, [value.span(value.lastindex or 0), *_listed(data, value.end())]
    return end, _nearby(data, name, end) if says(name) else []


def _is_assigned(name: bytes, link: bytes, found: re.Match[bytes]) -> bool:
    """What is given to a sure name is a secret unless it is code."""
    value, rest = found[found.lastindex or 0], found.string[found.end() : found.end() + 20]
    is_password = re.search(rb"(?i)(?:pass[a-z]*|pwd?)\d?\Z", name) is not None
    is_number = value.replace(b".", b"").isdigit()  # a count or a price, unless it is a PIN
    if len(value) < ((6 if is_number else 4) if is_password else 16 if is_number else 6) or is_code(value):
        return False
    if name.lower().endswith(b"token") and re.search(rb"\A#|[(\[]", value):  # a colour or a pattern
        return False
    if re.search(rb"\s", value):  # a sentence, unless it is a setting's passphrase
        return name.isupper() and bool(re.fullmatch(rb"[\w !#@-]+", value)) and (is_password or b"SECRET" in name)
    if found.lastindex != 4:  # in quotes
        return _words(value) not in _words(name) or not value.replace(b"_", b"").replace(b"-", b"").isalpha()
    is_exported = link in (b"=", b":-") and (name.isupper() or name.startswith(b"-"))
    if link == b"= " or re.match(rb"[=:-]|[a-z_]+=\Z", value):  # `TOKEN= make` runs `make`, and `token == x` compares
        return False
    is_called = re.match(rb"[(\[<{](?!/)", rest) and re.fullmatch(rb"[\w.:!?*@-]+", value)
    if is_called or (is_variable(value) and (b"." in value or not is_exported)):
        return False
    if is_random(value, 8):
        return True
    if b"." in value or rest[:1] in (b",", b")"):
        return False
    if not link.strip(b" >"):  # a flag, which prose names too
        return bool(re.search(rb"\d", value) or (is_password and value.islower() and _FLAG_END.match(rest)))
    ends_line = _LINE_END.match(rest) is not None
    if re.search(rb"\w[^\w:?!]|\d", value) and not re.match(rb"(?i)(?:token|secret|pass|pwd|key)\w*\Z", value):
        return link == b"=" or b"-" in name or ends_line
    # A plain word: in YAML it is the password, and in code a variable or a type.
    is_setting = (name.isupper() or (is_password and not says(value))) and link.endswith(b": ") and ends_line
    return is_exported or (is_setting and value.isalnum() and (value.islower() or not value.isalpha()))


def _nearby(data: bytes, name: bytes, at: int) -> list[Span]:
    """The next word, cell, argument or line that stands out as a secret, before the statement or sentence ends."""
    level, start, others = says(name), at, 0
    if level == Says.FAINTLY and b"key" not in name.lower() and re.match(rb"""=?\(\\*["']""", data[at : at + 9]):
        level = Says.LIKELY  # a user and a password
    for _ in range(6):
        if not (step := _STEP.match(data, at, at + _REACH)):
            break
        (gap, word), at = step.groups(), step.end()
        is_filler = _FILLER.fullmatch(word) is not None
        if _ENDS.search(gap) or (re.search(_NEWLINE, gap) and not is_filler and not _GOES_ON.search(gap)):
            break
        if _NAMES_OR_CALLS.match(data, at) and not re.fullmatch(rb"[\w ]+: ", data[start : at + 2]):
            if not is_filler or level == Says.FAINTLY:  # what follows belongs to this word
                break
        elif _stands_out(name, level, gap, word, others) and (whole := _STEP.match(data, step.start())):
            return [whole.span(2), *_listed(data, whole.end())]
        if word == b"masked" or (is_fact(word) and not gap.endswith(b"--")):
            break
        others += not is_filler
    return []


def _stands_out(name: bytes, level: Says, gap: bytes, word: bytes, others: int) -> bool:
    """Whether a word is a secret, given how many other words part it from the name."""
    if (
        len(word) < 7
        or (name == b"PASS" and gap[:1] in b": \t" and b"=" not in gap)
        or is_code(word)
        or is_variable(word)
    ):
        return False
    is_quoted = gap.endswith((b'"', b"'"))
    if level == Says.FAINTLY:
        is_no_id = not is_digest(word) or gap == b"=" or name.startswith(b"-") or (is_quoted and name == b"auth")
        return not others and is_random(word) and is_no_id
    if is_digest(word):
        allowed = 2 if is_quoted else int(name.lower().endswith(b"authorization"))  # a user's name, or a scheme
        return len(word) >= 16 and others <= (allowed if level > Says.PARTLY else 0)
    if is_random(word):
        return others <= (3 if level > Says.PARTLY else 0)
    # What a person chose could be a variable or a word of a sentence, so it must be spelt as a literal.
    if others or not (is_chosen(word) or (is_quoted and is_random(word, 8))):
        return False
    if re.search(rb"(?i)passw", name) and not re.search(rb"[(,\[\n\\]", gap):
        return True
    is_quoted = is_quoted and not gap.startswith(b",")  # else the name is a variable among arguments
    is_given = is_quoted or re.fullmatch(rb" ?[:=>] ?", gap) or (gap == b" " and re.match(rb"--|\w+_[A-Z]+\Z", name))
    if level == Says.PARTLY:
        return bool(is_given) and name.isupper() and re.search(rb"PASSW|SECRET", name) is not None
    return bool(is_given) and (level == Says.SURELY or not re.search(rb"(?i)(?:key|login|token(?=s))s?\Z", name))


def _listed(data: bytes, at: int) -> Iterator[Span]:
    """Further secrets in the same list."""
    while (step := _STEP.match(data, at)) and _LISTS.fullmatch(step[1]):
        if _NAMES_OR_CALLS.match(data, at := step.end()) or not is_random(step[2], 16):
            return
        yield step.span(2)
