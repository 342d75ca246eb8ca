"""The spans of an OTLP/JSON request, in any of its spellings."""

import base64
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from autopilot.ingest.reading.layout import Layout
from autopilot.ingest.values import Record, integer, number, obj, objects, word

_HEX = re.compile(r"(?:[0-9a-fA-F]{16}){1,2}")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{11}=|[A-Za-z0-9+/]{22}==")

# The spans themselves are judged by their attributes, once those are decoded.
_GROUP = Layout(fields="resource scopeSpans instrumentationLibrarySpans")
REQUEST = Layout(fields="resourceMetrics", inside=dict.fromkeys(("resourceSpans", "batches", "resource_spans"), _GROUP))


class Span(NamedTuple):
    trace_id: str
    span_id: str
    parent_id: str | None
    name: str | None
    start_ns: int | None
    end_ns: int | None
    is_ok: bool
    is_error: bool
    attributes: Record
    resource: Record
    events: list[Record]


def resources(request: Record) -> list[Record]:
    return objects(request.get("resourceSpans") or request.get("batches") or request.get("resource_spans"))


def spans(request: Record) -> Iterator[Span]:
    for group in resources(request):
        resource = attributes(obj(group, "resource"))
        for scope in objects(group.get("scopeSpans") or group.get("instrumentationLibrarySpans")):
            for span in objects(scope.get("spans")):
                yield Span(
                    _id(span.get("traceId")) or "",
                    _id(span.get("spanId")) or "",
                    _id(span.get("parentSpanId")),
                    word(span.get("name")),
                    integer(span.get("startTimeUnixNano")) or None,
                    integer(span.get("endTimeUnixNano")) or None,
                    obj(span, "status").get("code") in (1, "1", "STATUS_CODE_OK", "OK"),
                    obj(span, "status").get("code") in (2, "2", "STATUS_CODE_ERROR", "ERROR"),
                    attributes(span),
                    resource,
                    objects(span.get("events")),
                )


def attributes(holder: Record, key: str = "attributes") -> Record:
    return {str(pair.get("key")): _value(pair.get("value")) for pair in objects(holder.get(key))}


def _value(value: Any) -> Any:
    for kind, held in obj(value).items():
        if kind == "intValue":
            return integer(held)
        if kind == "doubleValue":
            return number(held)
        if kind == "arrayValue":
            return [_value(item) for item in objects(obj(held).get("values"))]
        return attributes(obj(held), "values") if kind == "kvlistValue" else held
    return None


def _id(value: Any) -> str | None:
    found = word(value) or ""
    if _BASE64.fullmatch(found):
        return base64.b64decode(found).hex()
    return found.lower() if _HEX.fullmatch(found) else found or None
