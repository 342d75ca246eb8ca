"""What a value looks like by itself: drawn at random, chosen by a person, or code that stands for a secret."""

import re

# The pairs of letters that make up 96% of those in the words of source code, and the start of a capitalised word.
_USUAL_PAIR = re.compile(
    rb"""(?ix)(?=a[bcdfgiklmnprstuvxy]|b[aeilorsu]|c[acehiklorstuy]|d[adegilorsu]|e[a-gil-np-tv-y]|f[aefilortu]
    |g[aehilnorsu]|h[aeiort]|i[a-gl-prstvxz]|k[eis]|l[adeilostuy]|m[abeimopsu]|n[ac-giklnos-v]|o[a-dfgik-pr-w]
    |p[aehiloprstuy]|qu|r[acdegik-pr-vy]|s[acehilmopstuy]|t[acehiloprstuwy]|u[abcegilmnprst]|v[aeio]|w[aehiors]
    |x[ceipt]|y[ipst]|ze)(?-i:(?![a-z][A-Z])).|(?-i:[a-z](?=[A-Z][a-z]{3}))"""
)
_PAIR = re.compile(rb"[A-Za-z](?=[A-Za-z0-9])|\d(?=[A-Za-z])")
# For RE2: what nearly every random or chosen value holds, and few words do.
ODD = r"(?:[A-Za-z][!@#%*]?\d|\d[A-Za-z]{2}|[a-z][A-Z][a-z]?[A-Z]|[A-Z]{2}[a-z]+[A-Z]{2}|(?i:[b-df-hj-np-tv-z]{5}))"
_DIGEST = re.compile(rb"(?i)(?:0x)?[0-9a-f]{8}[0-9a-f-]{4,}")
_NOT_RANDOM = re.compile(
    rb"\A[a-z]{3,}(?:[A-Z][a-z]{2,})+\Z|\A[a-z_.-]{4,}/|\.[a-z]{2,4}\Z|\w-\w\]|\w\.[a-z_]{4}|%[0-9A-F]{2}[a-z]{4}"
)
_PLACEHOLDER = re.compile(
    rb"""\$[{(]|`|\{\w*\}|\{\{|\.\.\.|\A(?:\$[A-Za-z_]\w*|\$\d|%\w+%?|%\(\w+\)s|<.*>|\[.*\]|[*xX.#_-]+
    |(?i:your|my)[_-][A-Za-z_-]+|[A-Z]+(?:_[A-Z]+\d?)+|\$env:\w+)\Z""",
    re.VERBOSE,
)
_PLACE = re.compile(
    rb"(?:\w+:)?//[\w-]+[.:/]|\w+://|urn:|(?:~|\.\.?|\$[A-Za-z_]\w*)/|/[A-Za-z._][a-z_.-]{2,}\d?(?:/|\Z)|[a-z_.-]*/[a-z_./-]+\Z|[A-Za-z]:\\"
)
_VARIABLE = re.compile(
    rb"(?i:[_.](?:token|secret|passw|key)|(?:token|secret|password)[_.])|[a-z]{3}(?:Token|Secret|Password|Key)[A-Z]?\Z"
    rb"|\A[a-z]+\d?(?:_[a-z]+)+\Z|\A[a-z]+\d+(?:[A-Z][a-z]{3,})+\Z|\A\w+\dArray\Z"
)
_NO_VALUE = frozenset(
    b"""true false none null undefined string bytes boolean number object unknown required optional missing invalid
    expired redacted hidden include inherit default option options argument instead prompt varchar write read""".split()
)


def is_digest(value: bytes) -> bool:
    """Hex or a UUID, which far more often names a commit or a record than it opens a door."""
    return _DIGEST.fullmatch(value) is not None and not value.replace(b"-", b"").isdigit()


def is_random(value: bytes, shortest: int = 12) -> bool:
    """Words, however they are joined, have few unusual pairs of neighbours. In random text most pairs are unusual."""
    value = value[:200]
    if len(value) < shortest or len(set(value)) < 3 or _NOT_RANDOM.search(value) or _PLACE.match(value):
        return False
    pairs = len(_PAIR.findall(value))
    return is_digest(value) or pairs - len(_USUAL_PAIR.findall(value)) > max(0.33 * pairs, shortest / 2 - 1)


def is_chosen(value: bytes) -> bool:
    """A password such as `hunter2`."""
    is_mixed = re.search(rb"\d", value) and re.search(rb"[A-Za-z]", value)
    return (
        len(value) >= 7
        and bool(is_mixed)
        and not re.search(rb"(?i)token|secret|key|auth|cred|_pass|sha\d|md5|\.\w|[/:=]|\Apassword\d\Z", value)
    )


def is_variable(value: bytes) -> bool:
    """As in `new_password`, `self.apiKey`, `Ed25519PrivateKey` and `s3_client`."""
    return re.fullmatch(rb"[!*@-]*[A-Za-z_][\w.:?!]*", value) is not None and _VARIABLE.search(value) is not None


def is_placeholder(value: bytes) -> bool:
    """It stands for a secret that is elsewhere: `$TOKEN`, `{key}`, `<your key>`. A random string is never one."""
    if len(value) >= 200 or b"\n" in value or not _PLACEHOLDER.search(value):
        return False
    return bool(re.search(rb"\A[$<]|\$\(|`", value)) or not any(map(is_random, re.findall(rb"[^\W_]{16,}", value)))


def is_code(value: bytes) -> bool:
    return is_placeholder(value) or bool(_PLACE.match(value)) or value.lower().rstrip(b"?") in _NO_VALUE
