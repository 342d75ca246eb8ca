"""Writes a digest as text, as Markdown or as JSON."""

import json
from bisect import bisect_left
from dataclasses import asdict

from autopilot.digest.reading import Digest
from autopilot.digest.wording import Item, headline, notes, sections
from autopilot.text import markdown, one_line, printable, wrapped

_SHORTEST_ID = 8


def written(digest: Digest, form: str, run_ids: list[str]) -> str:
    """`run_ids` are the plane's, in order, so that a run is named by no more than `show` needs."""
    if form == "json":
        whole = asdict(digest)
        return json.dumps({"version": 1} | whole.pop("lists") | whole, indent=2, default=str)
    is_markdown = form == "markdown"
    blocks = [f"# {headline(digest)}" if is_markdown else headline(digest)]
    for heading, items in sections(digest).items():
        places = [_place(item, run_ids) for item in items]
        lines = [f"## {heading}\n" if is_markdown else heading]
        for item, place in zip(items, places, strict=True):
            if is_markdown:
                lines.append(f"- {markdown(item.text)}{f' ({markdown(place)})' if place else ''}")
                lines += [f"  - {markdown(line)}" for line in item.below]
            else:
                lead = f"  {place:{max(map(len, places))}}  " if place else "  "
                lines += [
                    wrapped(one_line(item.text), lead),
                    *(" " * len(lead) + printable(line) for line in item.below),
                ]
        blocks.append("\n".join(lines))
    more = ["`autopilot show RUN --step N` prints a step, and `autopilot findings --all` every finding."] * (
        len(blocks) > 1
    )
    return "\n\n".join([*blocks, *filter(None, [wrapped(" ".join(notes(digest) + more))])])


def _place(item: Item, run_ids: list[str]) -> str:
    if not item.row:
        return ""
    run_id, idx = item.row["run_id"], item.row.get("idx")
    at = bisect_left(run_ids, run_id)
    others = [other for other in run_ids[max(at - 1, 0) : at + 2] if other != run_id]
    starts = (run_id[:length] for length in range(_SHORTEST_ID, len(run_id)) if len(run_id) > 2 * _SHORTEST_ID)
    short = next((start for start in starts if not any(other.startswith(start) for other in others)), run_id)
    return one_line(short) + ("" if idx is None else f" step {idx}")
