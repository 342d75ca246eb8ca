{% set counts = [] %}
{% for label in label_order() + ['other'] %}
    {% set calls = 'count(*) filter (where label = ' ~ literal(label) ~ ')' %}
    {% do counts.append(struct_of({'key': literal(label), 'value': calls})) %}
{% endfor %}

select
    run_id,
    source,
    count(*) as tool_calls,
    count(*) filter (where not tool_ok) as tool_errors,
    min(idx) filter (where is_edit) as first_edit_idx,
    count(*) filter (where is_edit) as edit_calls,
    {{ list_of(counts) }} as label_counts,
    count(*) filter (where is_test) as test_runs,
    count(*) filter (where is_verify) as verify_calls,
    count(*) filter (where test_outcome = 'failed') as failing_test_runs,
    count(*) filter (where is_reference) as reference_lookups,
    count(*) filter (where answer_key_risk) as answer_key_reads,
    count(*) filter (where tool_input_clipped) as clipped_calls,
    max(idx) filter (where is_edit) as last_edit_idx,
    max(idx) filter (where is_test and refused_by is null) as last_test_idx,
    max(idx) filter (where is_verify and refused_by is null) as last_verify_idx,
    max(idx) filter (where is_build and refused_by is null) as last_build_idx
from {{ ref('steps_this_run') }}
group by run_id, source
