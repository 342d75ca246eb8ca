{# Each way in which a trace can hide something, the gravest first: its kind, the reason, and the remedy. #}
{% macro gap_kinds() %}
    {{ return([
        ('unread_log', 'the log could not be read',
            'Mend the file and ingest it again, or `forget` this run if the file is no trace.'),
        ('cut_off', 'the log ends inside a record',
            'Let the agent finish, and ingest its whole log.'),
        ('damaged_line', 'the log has damaged lines',
            'Ingest an undamaged copy of the log.'),
        ('missing_subagent', 'no log holds the calls of a subagent',
            "Ingest the subagent's log too, or the folder that holds both."),
        ('unread_record', 'a record that looks like work was not read',
            'Upgrade Autopilot, or export the run in a format that it reads.'),
        ('unrecorded_calls', 'the log shows work for which it records no calls',
            'Have the harness log its tool calls, and ingest that log.'),
        ('code_in_reply', 'the run makes no call, and gives its code in a reply, which no finding reads',
            'Log the write and the tests as tool calls.'),
        ('unknown_tool', 'a tool of unknown kind was given a command or code',
            "Read that step with `autopilot show`, or give the tool's kind under `tool_kinds` in rules.yml."),
        ('clipped_command', "a call's input was clipped",
            'Read that step in the log, or have the agent write long text with a file tool.'),
        ('clipped_edit', 'the middle of an edit is not stored',
            'Ingest the log again. If the edit is over 1 MB, read that step in the log.'),
        ('unread_command', 'a command could not be read',
            'Read that step with `autopilot show`, or have the agent spell its commands out.'),
        ('clipped_reply', 'the middle of the final reply was clipped',
            'Read the reply in the log, or ask the agent for a shorter one.'),
    ]) }}
{% endmacro %}

{# The reason or the remedy of the gap in the column `kind`. A kind from a later release gets a general one. #}
{% macro gap_wording(part) %}
    case kind
        {% for kind, reason, remedy in gap_kinds() %}
            when '{{ kind }}' then {{ literal(reason if part == 'reason' else remedy) }}
        {% endfor %}
        else {{ "'the log has a gap of the kind ' || coalesce(kind, 'unknown')" if part == 'reason'
            else "'Upgrade Autopilot.'" }}
    end
{% endmacro %}

{# A fenced block that is named anything but text or data, or a line that only code or a patch has. #}
{% macro gives_code(text) %}
    {% set fence = '(?:```|~~~) *' %}
    {% set plain = fence ~ '(?i:te?xt|plain(?:text)?|markdown|md|jsonl?|csv|tsv|output|log|math|latex)\\b' %}
    ({{ matches(replace_matches(text, plain), '(?m)^[ \\t+`~]*' ~ fence ~ '[A-Za-z{]') }}
    or {{ matches(text, '(?m)^[ \\t+]*(?:' ~ [
        '(?:<\\w+>)?(?:(?:async|pub|export) )*(?:def|fn|func|function) \\w+\\(', 'class \\w+(?:\\(.*\\))? ?[:{] *$',
        'from [\\w.]+ import \\w', 'import [\\w.]+;? *$', '#include *[<"]', '@@ -\\d', '\\*\\*\\* Begin Patch', '<{7} SEARCH',
        '\\A(?:[^`]+|`[^`])*+``` *\\n[^`]*?(?:\\w ?= ?\\S|\\w\\([^`\\n]*\\);? *$)',
    ] | join('|') ~ ')') }})
{% endmacro %}

{% macro gap_rank() %}
    case kind {% for kind, _, _ in gap_kinds() %}when '{{ kind }}' then {{ loop.index }} {% endfor %}else 0 end
{% endmacro %}
