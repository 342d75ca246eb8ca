{# The words in which harnesses record why a run ended, as `outcome` or `outcome_class`. The first that fits counts. #}
{% macro recorded_endings() %}
    {{ return({
        'harness_error': '(?:verifier|environment|setup|start|api|read|connect)\\w*timeout'
            ~ '|rate.?limit|usage.?limit|overloaded',
        'context_limit': 'context.?(?:window|length|limit)|prompt.too.long|exit_context',
        'budget_limit': 'budget|cost.?limit|exit_cost|token_limit',
        'step_limit': 'max.?(?:session.?)?(?:turns|steps|iter)|(?:message|turn|step|iteration).?limit',
        'time_limit': 'time.?out|timed.?out|(?:time|working).?limit|time.?exceeded|execution_time|deadline',
        'interrupted': 'cancel|interrupt|abort|operator',
        'gave_up': 'forfeit',
    }) }}
{% endmacro %}


{# The outcomes in which a harness says that the run came to its own end. #}
{% macro says_it_ended() %}
    {{ return('\\A(?:submitted|succe|finished|done\\b|ok\\b|pass|resolved)') }}
{% endmacro %}


{% macro closing_tools() %}
    {{ return('submit finish task_complete mark_task_complete attempt_completion final_answer submit_answer') }}
{% endmacro %}


{% macro asking_tools() %}
    {{ return('askuserquestion ask_user ask_followup_question request_user_input question transfer_to_human_agents') }}
{% endmacro %}


{# The agent's own statement that it leaves the task undone. #}
{% macro says_it_gives_up() %}
    {{ return('(?i)\\b(?:I(?: am|.m| will|.ll)? (?:give|giving) up|I(?: was| am|.m| have been)? (?:unable to|not able to|cannot'
        ~ '|can.t|could not|couldn.t) (?:complete|finish|solve|accomplish|proceed with) (?:th(?:e|is)|your) '
        ~ '(?:\\w+ )?(?:task|request|problem))') }}
{% endmacro %}
