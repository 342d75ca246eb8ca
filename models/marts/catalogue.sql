{% if execute %}{% do check_findings_and_metrics() %}{% endif %}

{% set rows = [] %}
{% for name in finding_names() if execute %}
    {% set node = model_named('finding_' ~ name) %}
    {% do rows.append(('finding', name, loop.index, severity_of(node), node.description, none)) %}
{% endfor %}
{% for name in team_models('metric') if execute %}
    {% set node = model_named('metric_' ~ name) %}
    {% do rows.append(('metric', name, loop.index, none, node.description, better_of(node))) %}
{% endfor %}
{% for name, description, better in (described_metrics() if execute else []) %}
    {% do rows.append(('built_in_metric', name, loop.index, none, description, better)) %}
{% endfor %}
{% for name in label_order() + ['other'] %}
    {% do rows.append(('label', name, loop.index, none, none, none)) %}
{% endfor %}

{% for kind, name, position, severity, description, better in rows %}
    {% set meta = model_named('finding_' ~ name).config.meta if kind == 'finding' else {} %}
    select
        {{ literal(kind) }} as kind,
        {{ literal(name) }} as name,
        cast({{ position }} as bigint) as position,
        cast({{ literal(severity) if severity else 'null' }} as string) as severity,
        cast({{ literal(description | trim) if description else 'null' }} as string) as description,
        {{ 'true' if meta.get('integrity') else 'false' }} as is_integrity,
        {{ 'true' if meta.get('reads_words') else 'false' }} as reads_words,
        cast({{ literal(better) if better else 'null' }} as string) as better,
        {{ 'true' if execute and reads_verdict(kind, name) else 'false' }} as reads_verdict,
        cast({{ literal(meta.in_short | string) if meta.get('in_short') else 'null' }} as string) as in_short,
        cast({{ literal('integrity' if meta.get('integrity') else 'risk' if meta.get('risk') else 'process')
            if kind == 'finding' else 'null' }} as string) as finding_kind
    {{ 'union all' if not loop.last }}
{% endfor %}
