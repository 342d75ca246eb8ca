{# Writes a model to the Parquet store. autopilot.warehouse.store says what is kept, and gives each build its plan:
   the `folder` to write to, and for each model that is `kept` from build to build, the query of all its rows. #}

{% materialization parquet, default %}
    {% set plan = store_plan() %}
    {% set keep = model.config.meta.get('keep') %}
    {% set relation = this.incorporate(type='view') %}
    {% if config.get('contract').enforced %}{% do check_contract(sql) %}{% endif %}

    {% set view = namespace(sql=sql) %}
    {% if keep == 'served' and plan.kept %}
        {% for id in model.depends_on.nodes if graph.nodes[id].name in plan.kept %}
            {% set parent = graph.nodes[id] %}
            {% set view.sql = view.sql.replace(parent.relation_name, '(' ~ plan.kept[parent.name] ~ ')') %}
        {% endfor %}
    {% else %}
        {% do run_query(write_folder(plan.folder ~ model.name, sql, scratch=keep == 'scratch')) %}
        {% set view.sql = 'select * from ' ~ read_folder(plan.folder ~ model.name) %}
    {% endif %}
    {% call statement('main') %}create or replace view {{ relation }} as {{ view.sql }}{% endcall %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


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
