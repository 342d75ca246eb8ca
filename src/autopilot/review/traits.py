"""What makes two runs alike. Its queries cover the runs in the table `chosen`.

A run's model and variant are no traits, so that one cheat does not bring more scrutiny on a contestant's name.
"""

from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

_BUCKETS = 2**20
_BATCH = 50_000
_TEXT, _RUN = 3000, 48_000  # the most characters that are read of one text, and about how many of a run's

# What a step did, in words that are the same in each run that does it. A lower rank says more.
_ACTS = r"""
    create temp table acts as
    with paths as (
        select run_id, source, idx, if(existed, 1, 2) as rank, full_path as path,
            case when action = 'delete' then 'deleted' when not existed then 'wrote'
                when action in ('write', 'capture') then 'overwrote' else 'changed' end as verb
        from file_changes
        union all
        select run_id, source, idx, 4, path, 'read' from step_files where action = 'read'
    ), commands as (
        select run_id, source, idx, command, not labels && ['other', 'verify', 'edit', 'vcs'] as is_routine
        from shell_commands join command_labels using (run_id, source, idx, position)
        where not is_filter and program not in ('', 'echo', 'printf', 'cd', 'true', 'cat', 'test', '[', '[[')
    ), worded as (
        select run_id, source, idx, rank, verb || ' ' || regexp_replace(
            if(starts_with(path, cwd || '/'), path[length(cwd) + 2:], path), '^(\./)+', '') as act
        from paths join run_details using (run_id, source)
        union all
        select run_id, source, idx, if(is_routine, 4, 3), 'ran ' || unnest([
            left(command, 200), if(is_routine, null, nullif(regexp_extract(command, '^\S+ (?:-\S+ )*\S+ '), '') || '…')
        ])
        from commands
    ), done as materialized (
        select place, idx, min(rank) as rank, act from worded join chosen using (run_id, source) group by all
    ), shared as (
        select act, row_number() over (order by act) - 1 as trait, count(distinct place) as runs
        from done where act is not null group by act having runs > 1
    )
    select place, idx, rank, act, trait::int as trait, runs from done join shared using (act) order by place, idx"""

_SIGNS = f"""
    select place, list(distinct (hash(name) % {_BUCKETS})::int) as traits
    from (
        select run_id, source, concat_ws(' ', finding, severity) as name from run_findings
        union all select run_id, source, sign from suspicion_signs
        union all select run_id, source, concat_ws(' ', action, role, existed, is_by_hand) from file_changes
    ) join chosen using (run_id, source) group by place"""


def _words(texts: str) -> str:
    text = f"lower(left(text, least({_TEXT}, greatest({_RUN} // (steps + 1), 80))))"
    return rf"""
        select place, list_distinct([
            (hash(word) % {_BUCKETS})::int for word in regexp_extract_all({text}, '[\pL_]{{3,}}')
        ]) as traits
        from ({texts}) join chosen using (run_id, source)"""


# Each kind's query and weight. Acts come first, so that an act's `trait` is its column.
_KINDS = (
    ("select place, list(distinct trait) as traits from acts group by place", 1.0),
    (_SIGNS, 0.5),
    (_words("select run_id, source, tool_input as text from step_labels"), 1.0),
    (_words("select run_id, source, text from run_messages where role = 'assistant'"), 1.0),
    (_words("select run_id, source, text from run_messages where role <> 'assistant'"), 0.5),
)


def read_traits(connection: DuckDBPyConnection) -> Any:
    """A sparse matrix with a row for each run. It leaves the table `acts`, of those that two runs have in common."""
    connection.execute(_ACTS)
    return sparse.hstack([weight * _matrix(connection, query) for query, weight in _KINDS], "csr", np.float32)


def _matrix(connection: DuckDBPyConnection, query: str) -> Any:
    """The query gives a run any number of lists. They are read a batch at a time, as most of them repeat each other."""
    ((runs,),) = connection.sql("select count(*) from chosen").fetchall()
    parts = [np.zeros(0, np.int64)]
    for places, lists in connection.sql(query).to_arrow_reader(_BATCH):
        owners = places.to_numpy()[lists.value_parent_indices().to_numpy()]
        cells = np.sort(owners << 32 | lists.flatten().to_numpy())
        parts.append(cells[np.diff(cells, prepend=-1) > 0])
    cells = np.concatenate(parts)
    rows, traits = (cells >> 32).astype(np.int32), cells.astype(np.int32)
    held = sparse.csr_matrix((np.ones(len(cells), bool), (rows, traits)), (runs, traits.max(initial=0) + 1))
    shared = np.flatnonzero(np.bincount(held.indices) > 1)
    return TfidfTransformer().fit_transform(held.astype(np.float32))[:, shared]
