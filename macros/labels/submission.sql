{# mini-swe-agent ends a run by printing this word. #}
{% macro is_submission() %}
    (program = 'echo' and {{ element('arguments', 1) }} in ('COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT',
        'MINI_SWE_AGENT_FINAL_OUTPUT'))
{% endmacro %}


{# An aggregate over a call's commands. A `git diff` or `cat` after the word only hands in the answer,
   so it is no work. #}
{% macro before_submitting(condition) -%}
    min(position) filter (where {{ condition }}) < coalesce(min(position) filter (where purpose = 'submit'), 1e9)
{%- endmacro %}
