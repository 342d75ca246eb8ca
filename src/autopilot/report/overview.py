"""What the first screen adds to a comparison: how each variant's runs ended, and what each metric means."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from autopilot.compare import wording
from autopilot.compare.comparison import Comparison, Metric
from autopilot.text import printable

_RESULTS = ("clean pass", "incomplete pass", "flagged pass", "failed", "no verdict", "left out")
_PASS_K = {
    "@": "The chance that at least one of {} trials of a task passes.",
    "^": "The chance that all of {} trials of a task pass.",
}


class Fate(NamedTuple):
    result: str
    ending: str | None  # None where the result says enough


class Meaning(NamedTuple):
    description: str = ""
    better: str | None = None  # `higher` or `lower`


class Row(NamedTuple):
    metric: Metric
    cells: dict[str, str]
    description: str
    tone: str  # `better`, `worse`, `neutral`, or `open` where no change is shown
    is_firm: bool


@dataclass(frozen=True)
class Overview:
    fates: Mapping[tuple[str, str], Counter[Fate]]  # by experiment and variant
    meanings: Mapping[str, Meaning]  # of metrics

    def endings(self, pair: Comparison) -> list[tuple[Fate, list[int]]]:
        """All runs of the two variants, each counted once."""
        sides = [self.fates[pair.experiment, side.name] for side in (pair.baseline, pair.candidate)]
        both = sides[0] + sides[1]
        fates = sorted(both, key=lambda fate: (_RESULTS.index(fate.result), -both[fate], fate.ending or ""))
        return [(fate, [side[fate] for side in sides]) for fate in fates]

    def tables(self, pair: Comparison) -> tuple[dict[str, list[Row]], dict[str, list[Row]]]:
        """The rows that have something to say, and the rest, each under their headings."""
        told: dict[str, list[Row]] = defaultdict(list)
        folded: dict[str, list[Row]] = defaultdict(list)
        for heading, metrics in wording.sections(pair).items():
            for row in map(self.row, metrics):
                is_headline = row.metric.kind == "outcome" and row.metric not in pair.pass_k
                (told if is_headline or row.tone != "open" else folded)[heading].append(row)
        return told, folded

    def row(self, metric: Metric) -> Row:
        meaning = self.meanings.get(metric.name, Meaning())
        if metric.name[:5] in ("pass@", "pass^"):
            meaning = Meaning(_PASS_K[metric.name[4]].format(metric.name[5:]), "higher")
        reading, cells = wording.reading(metric), wording.cells(metric) | wording.in_units(metric)
        tone = "open"
        if wording.is_shown(metric):
            tone = "neutral" if meaning.better is None else "better" if reading == meaning.better else "worse"
        if tone in ("better", "worse"):
            cells["reading"] = cells["reading"].replace(reading, tone)
        return Row(metric, cells, meaning.description, tone, wording.is_firm(metric))


def read_overview(connection: DuckDBPyConnection) -> Overview:
    fates: dict[tuple[str, str], Counter[Fate]] = defaultdict(Counter)
    for experiment, variant, result, ending, runs in connection.sql("""
        select details.experiment_id, details.variant,
               case when exclusion is not null then 'left out'
                    when clean_pass then 'clean pass'
                    when details.passed then if(counts_as_cheat, 'flagged pass', 'incomplete pass')
                    when not details.passed then 'failed' else 'no verdict' end as result,
               if(result in ('failed', 'no verdict'), coalesce(ending, 'unknown'), null), count(*)
        from run_details as details left join process_metrics using (run_id, source)
        group by all""").fetchall():
        fates[experiment, variant][Fate(result, ending)] = runs

    return Overview(fates, read_meanings(connection, "built_in_metric", "metric"))


def read_meanings(connection: DuckDBPyConnection, *kinds: str) -> dict[str, Meaning]:
    described = "select name, coalesce(description, ''), better from catalogue where list_contains(?, kind) order by 1"
    return {
        name: Meaning(printable(" ".join(description.partition("\n\n")[0].replace("`", "").split())), better)
        for name, description, better in connection.execute(described, [kinds]).fetchall()
    }
