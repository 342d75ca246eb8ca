{# In a team's project the marts are dbt's own incremental tables. These macros keep them equal to a full refresh.

   `run_files` says what the marts hold only if the last build brought all of them up to date, under today's rules. Such
   a build leaves the rules' digest in the table `finished_build`. After any other, every run is recomputed. #}

{% macro begin_native_build() %}
    {% set chain = per_run_models() %}
    {% set selected = chain | selectattr('unique_id', 'in', selected_resources) | list %}
    {# `dbt retry` has no selection, and carries on from the tables that the failed build left. #}
    {% if not selected %}{{ return('') }}{% endif %}

    {% set is_finished = last_build_finished(chain) %}
    {% set repeats_last_build = is_finished and not selected | selectattr('fqn.1', 'eq', 'incremental') | list %}
    {% if not repeats_last_build %}{% do require_ancestors(selected, chain) %}{% endif %}

    {% do drop_if_there(table_of(model_named('run_files'), 'finished_build')) %}
    {% if not is_finished and model_named('run_files') in selected %}
        {% do drop_if_there(table_of(model_named('run_files'))) %}
    {% endif %}
    {% do must_succeed().extend((selected if repeats_last_build else chain) | map(attribute='unique_id')) %}
{% endmacro %}


{% macro end_native_build(results) %}
    {% set succeeded = results | selectattr('status', 'eq', 'success') | map(attribute='node.unique_id') | list %}
    {% if must_succeed() and not must_succeed() | reject('in', succeeded) | list and not flags.EMPTY %}
        {% set beside = model_named('run_files') %}
        {% do run_query('create table ' ~ api.Relation.create(beside.database, beside.schema, 'finished_build')
            ~ ' as select ' ~ literal(rules_digest()) ~ ' as rules') %}
    {% endif %}
{% endmacro %}


{# The models that this build must finish for the next to trust it. #}
{% macro must_succeed() %}{{ return(graph.setdefault('autopilot_must_succeed_' ~ invocation_id, [])) }}{% endmacro %}


{# The incremental marts and all that feeds them. #}
{% macro per_run_models() %}
    {% set nodes = [] %}
    {% for node in graph.nodes.values() if node.package_name == 'autopilot' and node.resource_type == 'model' %}
        {% if node.config.meta.get('keep', 'whole') != 'whole' or node.name == 'run_files' %}
            {% do nodes.append(node) %}
        {% endif %}
    {% endfor %}
    {{ return(nodes) }}
{% endmacro %}


{# A team's dbt_project.yml can override how our models are stored. Then no build can add to the last one. #}
{% macro last_build_finished(chain) %}
    {% for node in chain %}
        {% set needed = 'table' if node.fqn[1] == 'incremental' or node.language == 'python'
            else node.config.meta.keep in ('by_run', 'served') and 'incremental' %}
        {% if needed and (node.config.materialized != needed or node.config.full_refresh or not table_of(node)) %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {% set stamp = table_of(model_named('run_files'), 'finished_build') %}
    {{ return(stamp and not flags.FULL_REFRESH
        and run_query('select rules from ' ~ stamp).rows[0][0] == rules_digest()) }}
{% endmacro %}


{# A mart fed from the tables of two different builds would lose or repeat runs. #}
{% macro require_ancestors(selected, chain) %}
    {% set marts = selected | selectattr('fqn.1', 'eq', 'marts') | map(attribute='name') | sort %}
    {% for node in selected if marts %}
        {% for parent in chain if parent.unique_id in node.depends_on.nodes and parent not in selected %}
            {% do exceptions.raise_compiler_error('Autopilot would lose runs, as the selection has ' ~ node.name
                ~ ' without ' ~ parent.name ~ '. Select marts with their ancestors, such as +' ~ marts[-1] ~ '.') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# A model's relation if it exists, or that of another name in its schema. #}
{% macro table_of(node, name=none) %}
    {{ return(adapter.get_relation(node.database, node.schema, name or node.alias)) }}
{% endmacro %}


{% macro drop_if_there(relation) %}{% if relation %}{% do adapter.drop_relation(relation) %}{% endif %}{% endmacro %}


{# Before a mart takes this run's rows, it drops those that they replace, and those of runs that left the plane. #}
{% macro drop_stale_runs() %}
    {% if not uses_store() %}
        {% set statement %}
            delete from {{ this }} as kept
            where {{ is_a_changed_run('kept') }}
                or not exists (select 1 from {{ ref('run_files') }} as files where {{ same_run('files', 'kept') }})
        {% endset %}
        {{ statement if is_incremental() }}
    {% endif %}
{% endmacro %}


{# A mistyped or unmounted plane must not empty the marts. One whose runs were all forgotten still has its index. #}
{% macro require_plane() %}
    {% if is_building() and not uses_store() %}
        {% if not given_plane() %}
            {% do exceptions.raise_compiler_error('Name the data plane with the var autopilot_data, or AUTOPILOT_DATA.') %}
        {% endif %}
        {% set any_file %}
            {% for table in plane_tables() %}{{ files_of_table(table) }} union all {% endfor %}
            {{ files_in(plane_location() ~ '/_ingest', '*') }} limit 1
        {% endset %}
        {% if not run_query(any_file).rows %}
            {% do exceptions.raise_compiler_error(plane_location() ~ ': no data plane there, or an empty one. '
                ~ 'Load logs with `autopilot ingest`, or check the var autopilot_data and AUTOPILOT_DATA.') %}
        {% endif %}
    {% endif %}
{% endmacro %}


{# Changes with any of our macros or per-run models. `plane_files` answers for the team's rules and the Python. #}
{% macro rules_digest() %}
    {% set texts = [] %}
    {% for _, generator in context['autopilot'].items() | sort(attribute='0') %}
        {% do texts.append(generator.macro.macro_sql) %}
    {% endfor %}
    {% for node in per_run_models() | sort(attribute='name') %}{% do texts.append(node.raw_code) %}{% endfor %}
    {% for table in plane_tables() %}{% do texts.append(tojson(source_columns(table))) %}{% endfor %}
    {{ return(local_md5(texts | join)) }}
{% endmacro %}
