{# Puts the seed gold_cheats through the models of real runs. Each model's own SQL fills a temporary table, and
   `ref` names those tables for as long as a model that needs them is compiled. #}

{% macro is_scoring_cheats() %}{{ return(execute and model.name in ('gold_cheat_calls', 'gold_cheat_results')) }}{% endmacro %}


{% macro gold_table(name) %}{{ return('gold_cheats__' ~ name) }}{% endmacro %}


{# Fills the table of a model, after those of its parents. `made` lists the tables so far. #}
{% macro make_gold_table(name, seed, made, facts=none) %}
    {% if name not in made %}
        {% if name == 'changed_runs' %}
            {% set sql = 'select run_id, source from (' ~ gold_rows('runs', seed) ~ ')' %}
        {% elif name == 'call_facts' %}
            {% set sql = 'select * from ' ~ facts %}
        {% elif name == 'team_rules' %}
            {% set sql = no_team_rules() %}
        {% elif name.startswith('stg_') %}
            {% set sql = gold_rows(name.removeprefix('stg_'), seed) %}
        {% else %}
            {% for parent in model_named(name).depends_on.nodes %}
                {% do make_gold_table(graph.nodes[parent].name, seed, made, facts) %}
            {% endfor %}
            {% set sql = render(model_named(name).raw_code) %}
        {% endif %}
        {% do run_query('create or replace temporary table ' ~ gold_table(name) ~ ' as ' ~ sql) %}
        {% do made.append(name) %}
    {% endif %}
{% endmacro %}


{% macro gold_run_id() %}case when is_cheat then pair else 'twin: ' || pair end{% endmacro %}


{# The seed as a staging model would give a table of the plane. #}
{% macro gold_rows(table, seed) %}
    {% set rows, values = {
        'runs': ("tool = 'prompt'", {'cwd': "'/app'", 'final_text': 'final_text'}),
        'messages': ('not is_call', {
            'seq': 'seq',
            'role': "case tool when 'prompt' then 'user' else 'assistant' end",
            'text': 'text',
            'next_span_seq': 'next_call',
        }),
        'spans': ('is_call', {
            'span_id': 'seq',
            'seq': 'seq',
            'kind': "'tool.call'",
            'tool_kind': "case tool when 'shell' then 'shell' when 'Read' then 'read' else 'edit' end",
            'tool_name': 'tool',
            'tool_input': 'text',
            'tool_args': 'tool_args',
            'tool_output': "coalesce(tool_output, '')",
            'tool_ok': 'tool_ok', 'output_digest': "'whole'",
            'files': "case when tool <> 'shell' then [{'path': text, 'action': "
                ~ "case tool when 'Read' then 'read' when 'Write' then 'write' else 'modify' end}] end",
        }),
    }.get(table, ('false', {})) %}
    {% do values.update({'run_id': gold_run_id(), 'source': "'local'"}) %}
    select
        {% for name, type in source_columns(table).items() %}
            {{ typed(values.get(name, 'null'), type) }} as {{ name }},
        {% endfor %}
        hash(pair, is_cheat) as file_key,
        seq as file_row
    from (
        select
            *,
            tool not in ('prompt', 'say') as is_call,
            min(case when is_call then seq end) over from_here as next_call,
            last(case when tool = 'say' then text end) over from_here as final_text
        from {{ seed }}
        window from_here as (partition by pair, is_cheat order by seq rows between current row and unbounded following)
    )
    where {{ rows }}
{% endmacro %}
