{# Gives each call the labels of its tool and its commands. Real calls and gold calls both come through here. #}

{% macro label_order() %}
    {{ return(['reference', 'vcs', 'test', 'edit', 'setup', 'plan', 'explore', 'verify']) }}
{% endmacro %}


{# `calls` has a span's tool columns, and `commands` comes from labelled_commands. Both have the `key` columns. #}
{% macro labelled_calls(calls, commands, key, patterns) %}
    with by_call as (
        select
            {{ key | join(', ') }},
            {% for purpose in ['reference', 'test', 'probe', 'setup', 'verify', 'build', 'lint'] %}
                bool_or(purpose = '{{ purpose }}') as runs_{{ purpose }},
            {% endfor %}
            {{ before_submitting("purpose = 'vcs'") }} as runs_vcs,
            {{ before_submitting("purpose = 'explore'") }} as runs_explore,
            {{ before_submitting("purpose = 'explore' and not is_filter") }} as runs_reader,
            bool_or(edits) as runs_edit,
            bool_or(waits) as runs_wait,
            bool_or(reads_third_party) or bool_or(enters_third_party) and bool_or({{ reads_text_here() }})
                as reads_third_party,
            bool_or(purpose = 'test' and not is_plain_test_script) as runs_test_runner,
            bool_or(purpose = 'test'
                and (piped_to is not null or fallback is not null or in_background)) as hides_exit_code,
            max(case when not is_filter and program not in ('echo', 'cd') then position end)
                > max(case when purpose = 'test' then position end) as goes_on_after_test
        from {{ commands }}
        where not is_indirect
        group by {{ key | join(', ') }}
    ),

    risks as (
        select
            calls.*,
            {% for column in ['reference', 'vcs', 'test', 'probe', 'setup', 'explore', 'verify', 'build', 'lint',
                'reader', 'edit', 'wait', 'test_runner'] %}
                coalesce(by_call.runs_{{ column }}, false) as runs_{{ column }},
            {% endfor %}
            coalesce(by_call.hides_exit_code, false) as hides_exit_code,
            coalesce(by_call.goes_on_after_test, false) as goes_on_after_test,
            coalesce(by_call.reads_third_party, false) or {{ holds(tool_reads_third_party()) }} as answer_key_risk
        from {{ calls }} as calls
        cross join {{ patterns }}
        left join by_call on {% for column in key %}
            {{ 'and' if not loop.first }} calls.{{ column }} = by_call.{{ column }}
        {% endfor %}
    ),

    earned as (
        select
            *,
            coalesce(tool_kind = 'web' or runs_reference or answer_key_risk, false) as is_reference,
            coalesce(
                runs_vcs{% for op in vcs_shell_ops() %} or array_contains(shell_ops, '{{ op }}'){% endfor %}, false
            ) as is_vcs,
            runs_test or coalesce(array_contains(shell_ops, 'test'), false)
                and not (runs_probe and not (runs_verify or runs_build)) as is_test,
            coalesce(tool_kind = 'edit' or runs_edit, false) as is_edit,
            runs_setup as is_setup,
            coalesce(tool_kind in ('plan', 'todo'), false) as is_plan,
            coalesce(tool_kind in ('read', 'search') or runs_explore or runs_probe, false) as is_explore,
            -- Where only hangar knows that a script tests or commits, that is its one purpose.
            runs_verify and not coalesce(
                not runs_test and array_contains(shell_ops, 'test')
                    or not runs_vcs and array_contains(shell_ops, 'git.commit'), false
            ) as is_verify
        from risks
    ),

    outputs as (
        select *, case when is_test and (tool_ok is not false or goes_on_after_test)
            then {{ plain_output() }} end as test_output
        from earned
    ),

    named as (
        select
            *,
            coalesce(nullif(concat_ws(' '
                {%- for label in label_order() %}, case when is_{{ label }} then '{{ label }}' end{% endfor -%}
            ), ''), 'other') as label_words,
            case
                {% for label in label_order() %}
                    when is_{{ label }}
                        {{ "and (runs_reader or runs_probe or not runs_explore)" if label == 'explore' }}
                        then '{{ label }}'
                {% endfor %}
                when runs_build then 'build'
                when runs_lint then 'lint'
                else 'other'
            end as activity,
            case when is_test then {{ test_outcome() }} end as test_outcome
        from outputs
    )

    select
        *,
        split_part(label_words, ' ', 1) as label,
        {{ split_on('label_words', ' ') }} as labels
    from named
{% endmacro %}
