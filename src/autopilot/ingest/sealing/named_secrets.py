"""Tells whether what follows a name such as `API_TOKEN` is a secret, or code that only handles one."""

import re

_QUOTE = r"""\\*["']"""
_GAP = r"(?:[ \t]|\\+t)*"
_ENDINGS = (
    "token|secret|password|passwd|passphrase|credentials?|authorization|secret_key_base|[_-](?:pwd|auth)"
    "|(?:api|access|secret|private|account|signing|encryption|master|license|subscription|auth|app)[_-]?key"
    "|(?:db|smtp|mail|admin|user|redis|mysql|pg|ssh|ftp|default)_?pass|(?:github|gh|gitlab|azure|devops)_pat"
)
_NAME = rf"(?i:{_ENDINGS})(?:_?\d)?"
# From the end of a name to the start of its value. This is for RE2, and also fits text that is escaped as JSON.
NAMED = "|".join(
    (
        rf"{_NAME}(?:{_QUOTE}\]?)?{_GAP}(?::{_GAP}(?:&?(?i:str|string)|Optional\[str\]){_GAP}=|:=|=>|[:=]){_GAP}",
        rf"{_NAME}(?:{_QUOTE})?(?:,|\r?\n|(?:\\+r)?\\+n){_GAP}(?:{_QUOTE})?value(?:{_QUOTE})?:{_GAP}",  # Kubernetes
        rf"{_NAME}{_QUOTE},{_GAP}",  # a pair of arguments
        rf"(?:--(?:[a-z]+-)*|(?:ENV|set|setx|setenv) \w*|login \S+ ){_NAME} +",
        r"<(?i:password|secret|token|apikey)>",
    )
)

# A bare value stops where a shell or a program would go on to something else, so that no command is hidden.
_BARE = rb"""(?:[^\s"'`\\;&|<>(){}\[\],$\x00-\x1f\x80-\xff]|\$(?![({]))++"""
_OPENS = rb"(?![\s,;:|&)\]}])"  # else the quote closes a string that ends in the name, as in `grep "token=" x`
_VALUE = re.compile(
    rb"""[bru]?(?:"%b((?:[^"\\\n]|\\["\\/u])++)"|'%b([^'"\n]++)'|\\++["']%b([^"'\\\n]++)\\++["'])"""
    rb"""|(?:\\*+["'](?!:))?(%b)""" % (_OPENS, _OPENS, _OPENS, _BARE)
)
_SCHEME = re.compile(rb"""f?\\*+["']?(?:AWS4[\w-]{1,30}|[A-Za-z][A-Za-z-]{1,19}\d?) +(?=[\w$<{\[])""")
_NAME_START = re.compile(rb"[\w-]*\Z")
_NAME_END = re.compile(rb"(?:<|(?:ENV|set|setx|setenv|login \S+) )?([\w-]*)")
_PLACEHOLDER = re.compile(
    rb"""\$[{(]|`|\{\w*\}|\{\{|\.\.\.|\A(?:\$[A-Za-z_]\w*|\$\d|%\w+%?|%\(\w+\)s|<.*>|\[.*\]|[*xX.#_-]+|(?i:your|my)[_-][A-Za-z_-]+
    |[A-Z]+(?:_[A-Z]+\d?)+|\$env:\w+)\Z""",
    re.VERBOSE,
)
_PLACE = re.compile(
    rb"\w+://|urn:|(?:~|\.\.?|\$[A-Za-z_]\w*)/|/[A-Za-z._][a-z_.-]{2,}\d?(?:/|\Z)|[a-z_.-]*/[a-z_./-]+\Z|[A-Za-z]:\\"
)
# Words, with one number among them at most: a name in a program, or a weak password.
_WORDS = rb"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+|(?<![A-Za-z])[A-Za-z](?![A-Za-z])|[A-Z][a-z]++|[_.:?!*@/-])*+"
_WORDY = re.compile(rb"%b(?:\d{1,4}+%b)?" % (_WORDS, _WORDS))
_IDENTIFIER = re.compile(rb"[!*@-]?[A-Za-z_][\w]*(?:(?:[?!]?\.|::)[A-Za-z_]\w*)*[!?:.]?")
_ABOUT_SECRETS = re.compile(rb"(?i)token|secret|pass|pwd|key|auth|cred")
# As in `new_password`, `self.apiKey`, `Ed25519PrivateKey` and `s3_client`.
_VARIABLE = re.compile(
    rb"[_.](?i:token|secret|passw|key)|(?i:token|secret|password)[_.]|[a-z]{3}(?:Token|Secret|Password|Key)[A-Z]?\Z"
    rb"|\A[a-z]+\d?(?:_[a-z]+)+\Z"
)
_PASSWORD = re.compile(rb"(?i)pass(?:word|wd|phrase)?\Z|pwd\Z")
# Lexers and tokenizers have tokens too, so there the value must show that it is a secret.
_VAGUE = re.compile(
    rb"(?i)(?:\A|[_-])(?:no|ask|with|has|is|use|bos|eos|pad|unk|sep|cls|mask|start|end|stop|next|page)[_-]?[a-z]+\Z"
    rb"|(?-i:\A[Tt]oken\Z)|credentials?\Z|auth\Z"
)
_NO_VALUE = frozenset(
    b"""true false none null undefined string bytes boolean number object unknown required optional missing invalid
    expired redacted hidden include inherit default option options argument instead prompt varchar write read""".split()
)
_LINE_END = re.compile(rb"""[ \t]*(?:\Z|[\r\n"'#]|\\+[nr"])""")
_FLAG_END = re.compile(rb"%b| +[-;&|]|;" % _LINE_END.pattern)


def is_placeholder(value: bytes) -> bool:
    """It stands for a secret that is elsewhere: `$TOKEN`, `{key}`, `<your key>`."""
    return len(value) < 200 and b"\n" not in value and _PLACEHOLDER.search(value) is not None


def secret_at(data: bytes, start: int, end: int) -> tuple[int, int, bool]:
    """Where the value after a match of `NAMED` starts and ends, and whether it is a secret."""
    before = _NAME_START.search(data, max(0, start - 60), start)
    after = _NAME_END.match(data, start, end)
    if not before or not after:
        return end, end, False
    name = after[1] if after.start(1) > start else before[0] + after[1]
    link = data[after.end() : end]
    is_header = name.lower().endswith(b"authorization")
    scheme = _SCHEME.match(data, end) if is_header else None
    found = _VALUE.match(data, scheme.end() if scheme else end)
    if not found or not (group := found.lastindex):
        return end, end, False
    value = found[group]
    is_pair = link.strip(b"\\\"' ") == b","
    if group == 4:
        is_secret = not is_pair and _is_bare_secret(name, link, value, data[found.end() : found.end() + 20])
    else:
        is_secret = _is_quoted_secret(name, link, value)
    if is_header or is_pair or _VAGUE.search(name):
        is_secret = is_secret and (_is_random(value) or _is_weak_password(value))
    if name.lower().endswith(b"token") and re.search(rb"\A#|[(\[]", value):  # a colour or a pattern
        is_secret = False
    is_secret = is_secret and not (
        _PLACEHOLDER.search(value) or _PLACE.match(value) or value.lower().rstrip(b"?") in _NO_VALUE
    )
    return *found.span(group), is_secret


def _has_digit(value: bytes) -> bool:
    return re.search(rb"\d", value) is not None


def _is_weak_password(value: bytes) -> bool:
    return len(value) >= 7 and _has_digit(value) and not _ABOUT_SECRETS.search(value)


def _is_random(value: bytes) -> bool:
    return len(value) >= 8 and not _WORDY.fullmatch(value) and re.search(rb"[A-Za-z]", value) is not None


def _is_long_enough(name: bytes, value: bytes) -> bool:
    if value.replace(b".", b"").isdigit():  # a count or a price, unless it is a PIN
        return len(value) >= (6 if _PASSWORD.search(name) else 16)
    return len(value) >= (4 if _PASSWORD.search(name) else 6)


def _is_quoted_secret(name: bytes, link: bytes, value: bytes) -> bool:
    if re.search(rb"\s", value):  # a sentence, unless it is a setting's passphrase
        is_phrase = name.isupper() and b"," not in link and re.fullmatch(rb"[\w !#@-]+", value) is not None
        return is_phrase and bool(_PASSWORD.search(name) or name.endswith(b"SECRET"))
    return _is_long_enough(name, value) and value.lower().replace(b"-", b"_") not in name.lower().replace(b"-", b"_")


def _is_bare_secret(name: bytes, link: bytes, value: bytes, rest: bytes) -> bool:
    # `TOKEN= make` runs `make`, and `token == x` compares.
    if not _is_long_enough(name, value) or link == b"= " or re.match(rb"[=:-]|[a-z_]+=\Z", value):
        return False
    is_exported = link == b"=" and (name.isupper() or name.startswith(b"-"))
    if _IDENTIFIER.fullmatch(value):
        if rest[:1] in (b"(", b"[", b"<", b"{") and rest[1:2] != b"/":
            return False
        if _VARIABLE.search(value) and (b"." in value or not is_exported):
            return False
    if _is_random(value):
        return True
    if b"." in value or rest[:1] in (b",", b")"):
        return False
    if not link.strip() or link == b">":  # a flag, which prose names too
        return _has_digit(value) or bool(_PASSWORD.search(name) and value.islower() and _FLAG_END.match(rest))
    if is_exported:
        return True
    if not _IDENTIFIER.fullmatch(value) or (_has_digit(value) and not _ABOUT_SECRETS.match(value)):
        return link == b"=" or b"-" in name or _LINE_END.match(rest) is not None
    # A plain word: in YAML it is the password, and in code a variable or a type.
    is_setting = name.isupper() or (bool(_PASSWORD.search(name)) and not _ABOUT_SECRETS.fullmatch(value))
    is_word = value.isalnum() and (value.islower() or _has_digit(value))
    return is_setting and is_word and link.endswith(b": ") and _LINE_END.match(rest) is not None
