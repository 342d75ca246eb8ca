"""What makes two runs alike. Its queries cover the runs in the table `chosen`.

A run's model and variant are no traits, so that one cheat does not bring more scrutiny on a contestant's name.
"""

from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

_BUCKETS = 2**20
_END = 6000  # the characters that are read from each end of a run's commands, and of its words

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
    words = rf"regexp_extract_all(lower(left(text, {_END}) || ' ' || right(text[{_END + 1}:], {_END})), '[\pL_]{{3,}}')"
    return f"""
        select place, list_distinct([(hash(word) % {_BUCKETS})::int for word in {words}]) as traits
        from (
            select place, string_agg(left(text, {_END // 2}), ' ' order by seq, text) as text
            from ({texts}) join chosen using (run_id, source) group by place
        )"""


# Each kind's query and weight. Acts come first, so that an act's `trait` is its column.
_KINDS = (
    ("select place, list(distinct trait) as traits from acts group by place", 1.0),
    (_SIGNS, 0.5),
    (_words("select run_id, source, idx as seq, tool_input as text from step_labels"), 1.0),
    (_words("select run_id, source, seq, text from run_messages where role = 'assistant'"), 1.0),
    (_words("select run_id, source, seq, text from run_messages where role <> 'assistant'"), 0.5),
)


def read_traits(connection: DuckDBPyConnection) -> Any:
    """A sparse matrix with a row for each run. It leaves the table `acts`, of those that two runs have in common."""
    connection.execute(_ACTS)
    return sparse.hstack([weight * _matrix(connection, query) for query, weight in _KINDS], "csr", np.float32)


def _matrix(connection: DuckDBPyConnection, query: str) -> Any:
    rows = f"select coalesce(list_sort(traits), []) from chosen left join ({query}) using (place) order by place"
    lists = connection.sql(rows).to_arrow_table().column(0).combine_chunks()
    traits, offsets = lists.values.to_numpy(), lists.offsets.to_numpy()
    shape = (len(lists), traits.max(initial=0) + 1)
    held = sparse.csr_matrix((np.ones(len(traits), np.float32), traits, offsets), shape)
    return TfidfTransformer().fit_transform(held)[:, np.flatnonzero(np.bincount(traits) > 1)]
