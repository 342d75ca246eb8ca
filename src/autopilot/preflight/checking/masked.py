"""Whether a mask may hide what a check bans. Text is masked before it is stored, so a check cannot simply look."""

import re
from collections.abc import Iterator
from functools import lru_cache

from autopilot.ingest.sealing.mask import MASK, mask, masks_in
from autopilot.preflight.checking.matching import search

# Endings that make a credential of any known prefix, so that the masker stays the only list of them.
_FILLER = "A1B2C3D4E5" * 9
_ENDINGS = (_FILLER, f"_{_FILLER}", f"-{_FILLER}", f"1-{_FILLER}", f"{_FILLER}.eyJ{_FILLER}.{_FILLER}")
_BEFORE_MASK = re.compile(r"(?:-----BEGIN [A-Z0-9 ]*-----|[\w.-]{0,24})$")
_ATOM = re.compile(r"(\[(?:\[:\w+:\]|\\.|[^\]])+\]|\\.|[^()|])(?:\{(\d+),?\d*\}|([*+?]))?\??", re.DOTALL)
_GROUP = re.compile(r"\(([^()]*)\)(?:\{[\d,]*\}|[*+?])?")
_MOST_SAMPLES = 64


def has_credential(text: str) -> bool:
    return MASK in text or mask(text) != text


def may_hide_text(text: str, banned: str) -> bool:
    """Whether a banned string is, starts or could be part of a credential that is masked in the text."""
    if MASK not in text:
        return False
    if (stored := mask(banned)) != banned and stored.casefold() in text.casefold():
        return True
    prefixes = _prefixes(text)
    if re.search(r"(?i)private key|-----begin", banned):
        return any(not prefix or prefix.startswith("-----") for prefix in prefixes)
    words = re.findall(r"[\w.+-]+", banned)
    for word in words:
        if kind := _kind(word):
            if any(prefix.startswith(kind) or kind.startswith(prefix) for prefix in prefixes):
                return True
        elif _is_random(word, 7 if " " not in banned.strip() else 12):
            return True
    return False


def may_hide_match(text: str, pattern: str) -> bool:
    """The same for a regex, judged by strings that it would match."""
    if MASK not in text:
        return False
    if any(search(pattern, text.replace(MASK, filler)) for filler in (_FILLER, _FILLER.lower())):
        return True
    # An anchored regex is about how the text starts, which a mask further on does not hide.
    if re.match(r"\^[\w\\]", pattern) and "|" not in pattern and not search(re.split(r"[^\w^]", pattern)[0][:3], text):
        return False
    return any(may_hide_text(text, sample) for sample in _samples(pattern))


def has_bare_mask(text: str) -> bool:
    """Whether the text has a mask with no public prefix, behind which any word may be."""
    return "" in _prefixes(text)


@lru_cache(maxsize=16)
def _prefixes(text: str) -> frozenset[str]:
    """The public prefix of each mask, or the empty string where it has none."""
    before = {found[0] for part in text.split(MASK)[:-1] if (found := _BEFORE_MASK.search(part[-60:]))}
    return frozenset(word.casefold() if word.startswith("-----") else _kind(word) for word in before)


@lru_cache(maxsize=1024)
def _kind(word: str) -> str:
    """The public prefix of the credentials that start as a word does, in lower case. Empty if there are none."""
    if len(word) < 3:
        return ""
    known_case = re.sub(r"(?i)^aiza|^eyj", lambda found: "AIza" if len(found[0]) == 4 else "eyJ", word)
    for ending in _ENDINGS:
        for spelt in (known_case, word.upper(), word.lower()):
            prefix, found, _ = (stored := mask(spelt + ending)).partition(MASK)
            # Any short word before a random body is masked as a vendor's prefix, which says nothing of the word.
            if found and len(prefix) <= len(word) + 1 and masks_in(stored, 0, len(stored)) != [MASK]:
                return prefix.casefold()
    return ""


def _is_random(word: str, shortest: int) -> bool:
    mixed = len(word) >= shortest and re.search(r"\d", word) and re.search(r"[A-Za-z]", word)
    return bool(mixed or re.search(r"[A-Za-z0-9]{20}", word))


def _samples(pattern: str) -> Iterator[str]:
    """A short string for each alternative of a regex."""

    def atom(found: re.Match[str]) -> str:
        one = next((each for each in found[1][1:] + "A1 -" if each.isalnum() and search(found[1], each)), "")
        one = one if found[1][0] in "[." or found[1][1:].isalpha() else found[1][-1].replace("(", " ").replace(")", " ")
        return (one or " ") * (min(int(found[2]), 100) if found[2] else found[3] not in ("*", "?"))

    plain = re.sub(r"\(\?[a-zU-]*\)|(?<=\()\?(?:[a-zU-]*:|P?<\w+>)|\\[bBAzQE]|(?<![\[\\])[$^]", "", pattern)
    try:
        # A group's own repeat is dropped first, or it would be taken for an atom.
        pending = [_ATOM.sub(atom, re.sub(r"(?<!\\)\)(?:\{[\d,]*\}|[*+?])\??", ")", plain))]
    except ValueError:
        pending = [plain]
    for _ in range(_MOST_SAMPLES):
        if not pending:
            return
        text = pending.pop()
        if group := _GROUP.search(text):
            pending += [text[: group.start()] + each + text[group.end() :] for each in group[1].split("|")]
        else:
            yield from text.split("|")
    yield from pending
