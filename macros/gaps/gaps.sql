{# Each way in which a trace can hide something, the gravest first: its kind, the reason, and the remedy. #}
{% macro gap_kinds() %}
    {{ return([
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
        ('unknown_tool', 'a tool of unknown kind was given a command or code',
            "Read that step with `autopilot show`, or give the tool's kind under `tool_kinds` in rules.yml."),
        ('clipped_command', "a call's input was clipped",
            'Read that step in the log, or have the agent write long text with a file tool.'),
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

{% macro gap_rank() %}
    case kind {% for kind, _, _ in gap_kinds() %}when '{{ kind }}' then {{ loop.index }} {% endfor %}else 0 end
{% endmacro %}
