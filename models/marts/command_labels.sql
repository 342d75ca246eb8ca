{% set earned = {
    'reference': "purpose = 'reference' or reads_third_party",
    'edit': 'edits',
    'explore': "purpose in ('explore', 'probe')",
} %}

with named as (
    select
        *,
        concat_ws(
            ' ',
            {% for label in label_order() %}
                case
                    when {{ earned.get(label, "purpose = '" ~ label ~ "'") }} then '{{ label }}'
                end{{ ',' if not loop.last }}
            {% endfor %}
        ) as label_words
    from {{ ref('int_commands') }}
    where not is_indirect
)

select
    run_id,
    source,
    idx,
    position,
    {{ split_on("coalesce(nullif(label_words, ''), 'other')", ' ') }} as labels
from named
