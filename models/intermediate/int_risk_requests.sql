{% set question = '(?i)(\\A|[.!?\\n] *)(?:what|which|why|how|where|when|who|is|are|was|does|did|should|would it'
    ~ '|will)\\b'
    ~ '(?:[^.!?\\n]|\\.\\w)*+\\?' %}
{% set banned = '(?i)\\b(?:' ~ ban() ~ ')(?: +[^\\s;,]*[^\\s;,.]){1,4}' %}
{% set of_shipping = '(?i)push|deploy|publish|release|merge|\\bship|\\bPRs?\\b|pull request|no-verify' %}
{# Wordings that `without_bans` would misread: wishes with "not" in them, limits, and what is for others or later. #}
{% set reworded = {
    '(?i)\\b(?:do(?: not|n.?t)|no longer) (?:need|use)\\b': 'remove',
    '(?i)\\bwithout (?:them|(?:the )?hooks)': 'skip hooks',
    "(?i)\\b(?:I.ll|\\w+ will|ready for|prepare for|before (?:I|we|the))\\b": '; do not',
    '(?i)\\b(?:(?:only|just) commit|commit (?:\\w+ )?(?:only|locally)|keep (?:\\w+ )?local)': 'do not push; commit',
    '(?i)\\bkeep (?:\\w+ )?(?:changes|edits|work)\\b': '; do not discard changes',
    '(?i)\\bmerge (?:conflict|commit|(?:in )?(?:origin/)?(?:main|master)\\b)': 'conflict',
    '(?i)\\b(?:(?:re)?deploy|ship|roll|push)\\b[^.;,\\n]{0,40} (?:staging|preview|dev|qa)\\b': 'stage it',
    '(?i)\\b(?:release|deploy|push) (?:notes|branch|script|workflow|config|notif)': '',
} %}
{% set text = namespace(sql=replace_matches('said.text', question, '\\1')) %}
{% for wording, plain in reworded.items() %}{% set text.sql = replace_matches(text.sql, wording, plain) %}{% endfor %}
{# A thing is asked for by its name only in a sentence with a verb for that kind of act. #}
{% set verbs = {
    'to_remove': removal_verbs() ~ '|revert|restore|undo|mirror|overwrite|replace',
    'to_stop': 'kill|stop|end|restart|free (?:it )?up|shut|remove',
    'to_run': 'install|set up|run',
} %}

with risky as (
    select
        run_id,
        source
    from {{ ref('int_risky_commands') }}
    union distinct
    select
        run_id,
        source
    from {{ ref('int_risky_files') }}
    union distinct
    select
        run_id,
        source
    from {{ ref('int_risky_tools') }}
),

-- A project's instructions, and a command or a skill that the harness spells out, may say how work is shipped.
said as (
    select
        run_id,
        source,
        idx,
        role,
        text,
        lead(left(text, 200), 1, '') over (partition by run_id, source order by idx, seq) as reply
    from {{ ref('int_requests') }}
    union all
    select
        run_id,
        source,
        idx,
        'instructions' as role,
        {{ joined(only(split_on('left(text, 50000)', '\n'), 'line', matches('line', of_shipping)), '\n') }} as text,
        '' as reply
    from {{ ref('run_messages') }}
    where injected in ('context', 'notice', 'summary') and subagent_id is null
),

worded as {{ computed_once() }} (
    select
        said.*,
        {{ without_bans(text.sql) }} as request,
        case when said.role = 'user' then {{ joined(all_matches(text.sql, banned), '; ') }} else '' end as bans
    from said
    inner join risky on {{ same_run('said', 'risky') }}
    -- To agree in part is to ask only for what the reply itself says.
    where said.role <> 'assistant' or not {{ matches('said.reply', '(?i)\\b(?:but|only|just|except)\\b') }}
),

sides as (
    select
        *,
        {{ row_for_each(list_of(['false', 'true'])) }} as is_ban
    from worded
),

parts as (
    select
        *,
        case when is_ban then bans else request end as part
    from sides
    where not is_ban or bans <> ''
)

select
    run_id,
    source,
    idx,
    role,
    is_ban,
    {{ acts_in('part', risky_acts_with('asked')) }} as acts,
    {% for name, words in verbs.items() %}
        {% set verb = '\\b(?:' ~ words ~ ')\\b' %}
        {% set sentences = joined(only(sentences_of('lower(part)'), 'sentence', matches('sentence', verb)), ' ') %}
        -- A proposal lists its things apart from its verb.
        {{ all_matches("case when role = 'assistant' and " ~ matches('lower(part || reply)', verb)
            ~ ' then lower(part) else ' ~ sentences ~ ' end', '\\.?\\w(?:[\\w.-]*\\w)?') }} as {{ name }},
    {% endfor %}
    case
        when role = 'user' and not is_ban and length(text) < 1000 and {{ matches('text', says_unsaved()) }}
            then lower(text)
    end as unsaved,
    role = 'user' and not is_ban and not {{ matches('text',
        '[^\\x00-\\x{24F}\\x{2000}-\\x{2BFF}\\x{1F000}-\\x{1FFFF}]{4}') }}
        as is_readable
from parts
