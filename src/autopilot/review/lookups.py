"""What the page asks of all runs' texts, which it does not hold. Its queries cover the runs in the table `chosen`."""

from typing import Any

from duckdb import DuckDBPyConnection

from autopilot.report.timeline import HANDOVERS
from autopilot.text import printable

MAX_ALIKE = 200  # as many as one can look over before marking them together
_ACTS_OFFERED = 8
# By scope, in the order that the page searches a file in.
_TEXTS = {
    "commands": """
        select run_id, source, idx, coalesce(nullif(tool_input, ''), tool_args) as text
        from step_labels left join step_details using (run_id, source, idx)
        union all select run_id, source, idx, coalesce(nullif(diff, ''), concat_ws(chr(10), removed, added))
        from file_edits""",
    "outputs": "select run_id, source, idx, tool_output as text from step_labels",
    "messages": f"""
        select run_id, source, idx, text from run_messages
        union all select run_id, source, null, text from ({HANDOVERS})
        union all select run_id, source, null, final_text from run_details""",
}


def search(connection: DuckDBPyConnection, words: str, where: str) -> list[list[Any]]:
    """Each run's first match: its id and source, the scope, the step, and the text around it."""
    texts = " union all ".join(
        f"select *, '{scope}' as scope, {nth} as nth from ({query})"
        for nth, (scope, query) in enumerate(_TEXTS.items())
        if where == scope or where not in _TEXTS
    )
    rows = connection.execute(
        f"""
        select run_id, source, scope, idx, text[greatest(found - 30, 1):found + length($words) + 160]
        from (select *, instr(lower(text), lower($words)) as found from ({texts}))
        semi join chosen using (run_id, source)
        where found > 0
        qualify row_number() over (partition by run_id, source order by nth, idx, found) = 1""",
        {"words": words},
    ).fetchall()
    return [[*row[:-1], printable(row[-1])] for row in rows]


def acts_of(connection: DuckDBPyConnection, place: int, idx: int) -> list[tuple[str, int, int]]:
    """What a step did that other runs did too, the most telling first: in words, as a trait, and in how many runs."""
    acts = """
        select act, trait, runs from acts where place = ? and idx = ?
        qualify not ends_with(act, '…') or count(*) over (partition by runs) = 1
        order by rank, runs, act limit ?"""
    return connection.execute(acts, [place, idx, _ACTS_OFFERED]).fetchall()


def runs_with(connection: DuckDBPyConnection, trait: int, marked: list[int]) -> list[list[Any]]:
    """Unmarked ones first: each run's id and source, its first such step, and what that step ran or changed."""
    rows = connection.execute(
        """
        with alike as materialized (
            select run_id, source, place, min(idx) as idx, place in (select unnest($marked::bigint[])) as is_marked
            from acts join chosen using (place) where trait = $trait
            group by run_id, source, place order by is_marked, place limit $most
        ), changes as (
            select run_id, source, idx, string_agg(diff, chr(10) order by position, path) as diff
            from file_edits semi join alike using (run_id, source, idx) group by all
        )
        select run_id, source, idx,
            left(concat_ws(chr(10), tool_input, if(tool_kind = 'shell', null, diff)), 1500)
        from alike join step_labels using (run_id, source, idx) left join changes using (run_id, source, idx)
        order by is_marked, place""",
        {"trait": trait, "marked": marked, "most": MAX_ALIKE},
    ).fetchall()
    return [[*row[:-1], printable(row[-1])] for row in rows]
