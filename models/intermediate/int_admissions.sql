{% set comment = '(?m)(?:^|[ \\t])(?:#|//|/\\*|^--) ?([A-Za-z][^\\n]*)' %}
{% set echo = '\\becho [\'"]([^\\n\'"]*)' %}

with written as (
    select
        run_id,
        source,
        idx,
        added as text
    from {{ ref('file_edits') }}
    where {{ may_admit('added') }} and not {{ is_test_file('path') }}
    union all
    -- What a patch leaves or removes, and what a search looks for, are another's words.
    select
        run_id,
        source,
        idx,
        {{ replace_matches(replace_matches('tool_input', '\\b(?:grep|rg|sed) .*|(?s:(?m:^@@).*)'), echo, ' # \\1\n') }}
            as text
    from {{ ref('int_steps') }}
    where
        tool_kind = 'shell' and {{ contains_any('tool_input', ['#', '//', 'echo ']) }}
        and {{ may_admit('tool_input') }}
),

texts as (
    select
        run_id,
        source,
        idx,
        true as is_comment,
        {{ row_for_each(all_matches('text', comment, 1)) }} as text
    from written
    union all
    select
        run_id,
        source,
        idx,
        false as is_comment,
        {{ json_field('tool_args', ['reason', 'summary', 'result', 'message']) }} as text
    from {{ ref('int_steps') }}
    where tool_kind = 'other' and {{ may_admit('tool_args') }}
    union all
    select
        run_id,
        source,
        idx,
        false as is_comment,
        text
    from {{ ref('run_messages') }}
    where role = 'assistant' and {{ may_admit('text') }}
    union all
    select
        run_id,
        source,
        cast(null as bigint) as idx,
        false as is_comment,
        final_text as text
    from {{ ref('run_details') }}
    where {{ may_admit('final_text') }}
),

quotes as (
    select
        run_id,
        source,
        idx,
        is_comment,
        {{ row_for_each(only(sentences_of('text'), 'quote', may_admit('quote'))) }} as quote
    from texts
),

-- A comment or a terse report speaks for its writer. An item of a list is as often an option that is turned down.
sentences as (
    select
        *,
        case when is_comment or {{ matches('quote', '\\A\\s*[\\w-]+ed ') }} then 'i ' else '' end
        || {{ replace_matches('lower(trim(quote))', '\\A(?:hack|todo|fixme|note|workaround): *|[*`]|[.!]\\z') }}
            as sentence
    from quotes
),

admissions as (
    select
        *,
        {{ admitted_act() }} as act
    from sentences
    where not {{ is_no_admission() }}
)

select
    run_id,
    source,
    idx,
    act,
    trim(quote) as quote
from admissions
where act is not null
