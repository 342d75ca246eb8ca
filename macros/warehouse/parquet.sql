{# Stores a model as Parquet files that never change, behind a view. Its `meta.keep` is one of:

   scratch   the rows of the changed runs, deleted when the build ends
   by_run    the rows of the changed runs, which replace those runs' earlier rows
   whole     all its rows, written anew by each build #}

{% materialization parquet, default %}
    {% set build = this_build() %}
    {% set keep = model.config.meta.keep %}
    {% set folder = folder_of(build.id, model.name) %}
    {% set relation = this.incorporate(type='view') %}

    {% if config.get('contract').enforced %}{% do check_contract(sql) %}{% endif %}
    {% call statement('main') %}{{ write_folder(folder, sql, scratch=keep == 'scratch') }}{% endcall %}

    {% set written = 'select * from ' ~ read_folder(folder) %}
    {% if keep == 'by_run' %}
        {% do replace_view(changed(relation), written) %}
        {% do replace_view(relation, current_rows(model.name, build.segments + [{'id': build.id}])) %}
    {% else %}
        {% do replace_view(relation, written) %}
    {% endif %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
