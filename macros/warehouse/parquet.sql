{# Writes a model to the Parquet store. autopilot.warehouse.store says what is kept, and gives each build its plan:
   the `folder` to write to, the query of all the rows of each model that is `kept` from build to build, and those
   of them that are `given`, and so need no work.

   While a build runs, a kept model's name stands for the runs that it recomputes. A model that is written whole
   reads all of them. #}

{% materialization parquet, default, supported_languages=['sql', 'python'] %}
    {% set plan = store_plan() %}
    {% set keep = model.config.meta.get('keep', 'whole') %}
    {% set relation = this.incorporate(type='view') %}
    {% set folder = plan.folder ~ model.name %}
    {% set view = namespace(sql='select * from ' ~ read_folder(folder)) %}
    {% if config.get('contract').enforced %}{% do check_contract(sql) %}{% endif %}

    {% if model.name in plan.given %}
        {% set view.sql = plan.kept[model.name] %}
    {% elif keep == 'served' %}
        {% set view.sql = sql %}
        {% do every_run().update({model.name: over_every_run(sql)}) %}
    {% elif model.language == 'python' %}
        {% call statement('rows', language='python') -%}
{{ compiled_code }}

def materialize(rows, session):
    {{ name_rows('rows_of_' ~ model.name) }}
    session.sql({{ python_text(write_folder(folder, 'select * from rows_of_' ~ model.name)) }})
        {%- endcall %}
    {% else %}
        {% do run_query(write_folder(folder, over_every_run(sql) if keep == 'whole' else sql, keep == 'scratch')) %}
    {% endif %}
    {% if keep == 'by_run' %}{% do every_run().update({model.name: plan.kept[model.name]}) %}{% endif %}
    {% call statement('main') %}create or replace view {{ relation }} as {{ view.sql }}{% endcall %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


{% macro every_run() %}{{ return(graph.setdefault('autopilot_every_run_' ~ invocation_id, {})) }}{% endmacro %}

{% macro over_every_run(sql) %}
    {% set bound = namespace(sql=sql) %}
    {% for id in model.depends_on.nodes if id in graph.nodes and graph.nodes[id].name in every_run() %}
        {% set parent = graph.nodes[id] %}
        {% set pieces = modules.re.split(modules.re.escape(parent.relation_name) ~ '(?!\\w)', bound.sql) %}
        {% set bound.sql = pieces | join('(' ~ every_run()[parent.name] ~ '\n)') %}
    {% endfor %}
    {{ return(bound.sql) }}
{% endmacro %}


{% macro python_text(text) %}{{ return('%r' | format(text | string)) }}{% endmacro %}


{% macro store_plan() %}{{ return(once('plan', find_plan)) }}{% endmacro %}

{% macro find_plan() %}{{ return(fromjson(env_var('AUTOPILOT_PLAN', 'null')) or begin_plain_build()) }}{% endmacro %}


{# The plan is made first, as it takes the locks under which the plane is read. #}
{% macro begin_build() %}
    {% if is_building() %}{% do store_plan() if uses_store() else begin_native_build() %}{% endif %}
{% endmacro %}


{# Readers see a build only once it commits, and it commits only if all of it worked. #}
{% macro end_build(results) %}
    {% if is_building() and not uses_store() %}
        {% do end_native_build(results) %}
    {% elif is_building() and not env_var('AUTOPILOT_PLAN', '') %}
        {% do end_plain_build(not results | selectattr('status', 'in', ('error', 'fail', 'skipped')) | list) %}
    {% endif %}
{% endmacro %}
