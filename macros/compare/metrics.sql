{# The columns of `process_metrics` that variants are compared on, in order, and which way is better. Most counts have no
   good direction: fewer test runs may be skill or haste. #}
{% macro process_counts() %}
    {{ return({
        'tool_calls': none, 'tool_errors': 'lower', 'tool_calls_before_first_edit': none, 'edit_calls': none,
        'files_edited': none, 'test_runs': none, 'failing_test_runs': none, 'fix_loops': none,
        'reference_lookups': none, 'answer_key_reads': none, 'repeated_calls': 'lower', 'longest_error_streak': 'lower',
        'trusted_test_runs': none, 'failing_trusted_test_runs': 'lower', 'clipped_calls': none, 'findings': 'lower',
        'verify_calls': none, 'command_timeouts': 'lower', 'environment_errors': 'lower', 'rejected_replies': 'lower',
        'compactions': 'lower', 'corrections': 'lower',
    }) }}
{% endmacro %}


{% macro usage_counts() %}
    {{ return({'input_tokens': 'lower', 'output_tokens': 'lower', 'cache_read_tokens': none, 'cost_usd': 'lower'}) }}
{% endmacro %}


{# The name, description and better direction of each metric in `task_metrics` that is not a team's. #}
{% macro described_metrics() %}
    {% set metrics = [] %}
    {% for name, rate in model_named('task_metrics').config.meta.rates.items() %}
        {% do metrics.append((name, rate.description, rate.better)) %}
    {% endfor %}
    {% set columns = model_named('process_metrics').columns %}
    {% for name, better in dict(process_counts(), wall_s='lower', **usage_counts()).items() %}
        {% set words = columns[name].description.split() | join(' ') %}
        {% do metrics.append((name, words.removesuffix(' Never null.'), better)) %}
    {% endfor %}
    {% for name in finding_names() %}
        {% set node = model_named('finding_' ~ name) %}
        {% set words = node.description.split() | join(' ') %}
        {% do metrics.append((name ~ '_rate', words, none if severity_of(node) == 'info' else 'lower')) %}
    {% endfor %}
    {{ return(metrics) }}
{% endmacro %}


{# Whether a row of `catalogue` rests on the run's verdict, and so tells failed runs from passing ones by definition. #}
{% macro reads_verdict(kind, name) %}
    {% if kind in ('finding', 'metric') %}
        {{ return(model_named(kind ~ '_' ~ name).config.meta.get('reads_verdict')) }}
    {% endif %}
    {% for finding in finding_names() if name in (finding ~ '_rate', 'findings') and reads_verdict('finding', finding) %}
        {{ return(true) }}
    {% endfor %}
    {{ return(name in ('pass_rate', 'clean_pass_rate')) }}
{% endmacro %}


{% macro better_of(node) %}
    {% set better = (node.config.meta.get('better') or '') | string | trim | lower %}
    {% if better not in ('higher', 'lower', '') %}
        {% do refuse_model(node, 'better is ' ~ better ~ '. Write higher or lower, or leave it out') %}
    {% endif %}
    {{ return(better or none) }}
{% endmacro %}
