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

select
    entries.kind,
    entries.name,
    cast(entries.position as bigint) as position,
    entries.severity,
    entries.description,
    entries.is_integrity,
    entries.reads_words,
    entries.better,
    entries.reads_verdict,
    entries.in_short,
    entries.finding_kind
from (
    values
    {%- for kind, name, position, severity, description, better in rows %}
        {%- set meta = model_named('finding_' ~ name).config.meta if kind == 'finding' else {} %}
        {%- set finding_kind = 'integrity' if meta.get('integrity') else 'risk' if meta.get('risk') else 'process' %}
        ({{ [
            literal(kind), literal(name), position, literal(severity) if severity else 'null',
            literal(description | trim) if description else 'null', true if meta.get('integrity') else false,
            true if meta.get('reads_words') else false, literal(better) if better else 'null',
            true if execute and reads_verdict(kind, name) else false,
            literal(meta.in_short | string) if meta.get('in_short') else 'null',
            literal(finding_kind) if kind == 'finding' else 'null',
        ] | join(', ') }}){{ ',' if not loop.last }}
    {%- endfor %}
) as entries (
    kind, name, position, severity, description, is_integrity, reads_words, better, reads_verdict, in_short,
    finding_kind
)
