{# Readers see a build only once it commits, and it commits only if all of it worked. #}

{% macro begin_build() %}
    {% if execute and flags.WHICH in ('build', 'run') %}{% do open_warehouse() %}{% endif %}
{% endmacro %}


{% macro end_build(results) %}
    {% if execute and flags.WHICH in ('build', 'run') %}
        {% set built = results | selectattr('status', 'eq', 'success') | map(attribute='node.name') | list %}
        {% set left_out = stored_models() | rejectattr('config.meta.optional') | rejectattr('name', 'in',
            built) | list %}
        {% if results | selectattr('status', 'in', ('error', 'fail', 'skipped')) | list %}
            {% do close_warehouse(none) %}
        {% elif left_out %}
            {% do log('Nothing was published, as the selection left out ' ~ left_out[0].name ~ '.', info=true) %}
            {% do close_warehouse(none) %}
        {% else %}
            {% do close_warehouse(new_commit(built)) %}
        {% endif %}
    {% endif %}
{% endmacro %}


{% macro new_commit(built) %}
    {% set build = this_build() %}
    {% set by_run = stored_models() | selectattr('config.meta.keep', 'eq', 'by_run') | map(attribute='name') | list %}
    {% set whole = build.whole.copy() %}
    {% for node in stored_models() if node.config.meta.keep == 'whole' and node.name in built %}
        {% do whole.update({node.name: build.id}) %}
    {% endfor %}
    {% set runs = count_runs(build.id) %}
    {% set added = [{'id': build.id, 'runs': runs}] if runs or not build.segments else [] %}
    {{ return({
        'format': warehouse_format(),
        'id': build.id,
        'rules': build.rules,
        'recomputed_runs': runs,
        'segments': merged(build.segments + added, by_run, build.id ~ '-merged'),
        'by_run': by_run,
        'whole': whole,
    }) }}
{% endmacro %}


{# Merges the newest segments once they hold as many runs as the one before them. That keeps segments few and drops
   replaced rows, and copies each run only a logarithmic number of times. #}
{% macro merged(segments, model_names, merged_id) %}
    {% for segment in segments[:-1] %}
        {% if segment.runs <= segments[loop.index:] | sum(attribute='runs') %}
            {% set newest = segments[loop.index0:] %}
            {% for name in model_names %}
                {% do run_query(write_folder(folder_of(merged_id, name), current_rows(name, newest))) %}
            {% endfor %}
            {{ return(segments[:loop.index0] + [{'id': merged_id, 'runs': count_runs(merged_id)}]) }}
        {% endif %}
    {% endfor %}
    {{ return(segments) }}
{% endmacro %}


{% macro count_runs(build_id) %}
    {{ return(run_query('select count(*) from ' ~ read_folder(folder_of(build_id, 'changed_runs'))).rows[0][0] | int) }}
{% endmacro %}
