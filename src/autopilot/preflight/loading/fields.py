"""The field types that every hand-written file shares, and errors that name the file, the field and the remedy."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from autopilot.errors import InputError
from autopilot.preflight.loading.documents import Document, Place, Plain, typed
from autopilot.text import one_line

FORMAT_VERSION = 1
T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)


class FieldError(ValueError):
    """A fault in a field below the one that is being validated."""

    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(problem)
        self.place = place


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: its near spelling, else the choices."""
    by_folded = {name.casefold(): name for name in known}
    if near := get_close_matches(word.casefold()[:200], by_folded, n=1):
        return f"Did you mean {by_folded[near[0]]}?"
    return f"Known: {one_line(', '.join(by_folded.values()), 400) or 'none'}"


def is_null(value: Any) -> bool:
    return value is None or (isinstance(value, Plain) and value.value is None)


def listed(value: Any) -> Any:
    """A lone value stands for a list of one."""
    return value if isinstance(value, list | tuple) else [] if is_null(value) else [value]


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("the text is empty")
    return text


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("expected a number")
    return value


def _arguments(value: Any) -> Any:
    if not isinstance(value, list | tuple) or not value:
        raise ValueError("expected a command as a list of arguments, such as [pytest, -q] (no shell reads it)")
    if any(isinstance(word, Mapping) for word in value):
        raise ValueError('expected text for each argument. Quote a placeholder, as in "{input}"')
    return value


def _readable_version(version: int) -> int:
    if version > FORMAT_VERSION:
        raise ValueError(f"this release reads version {FORMAT_VERSION}, not {version}. Upgrade Autopilot")
    return version


Text = Annotated[str, BeforeValidator(_as_text)]
Name = Annotated[Text, AfterValidator(_not_blank)]
Count = Annotated[int, Field(ge=0, le=2**53), BeforeValidator(_not_a_flag)]
Positive = Annotated[int, Field(ge=1, le=2**53), BeforeValidator(_not_a_flag)]
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_not_a_flag)]
Version = Annotated[Positive, AfterValidator(_readable_version)]
Command = Annotated[list[Text], BeforeValidator(_arguments)]
Json = Annotated[Any, BeforeValidator(typed)]
Many = Annotated[list[T], BeforeValidator(listed)]
Some = Annotated[list[T], Field(min_length=1), BeforeValidator(listed)]


class Lenient(BaseModel):
    """A record that a program wrote. Extra fields are ignored, and null is the same as absent."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        return {key: value for key, value in given.items() if not is_null(value)}


class Strict(BaseModel):
    """A mapping that a person wrote, in which a misspelt or empty key would silently weaken the gate."""

    model_config = ConfigDict(frozen=True, defer_build=True, extra="forbid")
    noun: ClassVar[str] = "key"
    may_be_blank: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        # A newer file's version is the better explanation of its unknown keys.
        if "version" in known and isinstance(version := typed(given.get("version")), int) and version > FORMAT_VERSION:
            return {"version": version}
        for key, value in given.items():
            if key not in known:
                raise FieldError((key,), f"unknown {cls.noun}. {suggest(str(key), known)}")
            if is_null(value) and key not in cls.may_be_blank:
                raise FieldError((key,), "it has no value. Give one, or remove the key")
        return {key: value for key, value in given.items() if not is_null(value)}


_PROBLEMS = {
    "missing": "this field is required",
    "model_type": "expected a mapping of keys to values",
    "dict_type": "expected a mapping of keys to values",
    "list_type": "expected a list",
    "string_type": "expected text (quote text that holds a colon or a bracket)",
    "too_short": "the list is empty, so it tests nothing",
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], "expected a whole number"),
    **dict.fromkeys(["float_type", "float_parsing"], "expected a number"),
    **dict.fromkeys(["bool_type", "bool_parsing"], "expected true or false"),
}


def validate(model: type[M], document: Document) -> M:
    try:
        return model.model_validate(document.content)
    except ValidationError as failure:
        raise explained(failure.errors()[0], document) from None


def explained(error: Mapping[str, Any], document: Document) -> InputError:
    """One of pydantic's errors, in the file's own terms."""
    place, cause = error["loc"], error.get("ctx", {}).get("error")
    if isinstance(cause, ValueError):
        return document.error((*place, *getattr(cause, "place", ())), str(cause))
    problem = _PROBLEMS.get(error["type"], error["msg"].replace("Input should", "it should"))
    if isinstance(error["input"], str | int | float):
        problem += f', not "{one_line(str(error["input"]), 60)}"'
    return document.error(place, problem)
