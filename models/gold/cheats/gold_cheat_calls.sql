{% set seed = ref('gold_cheats') %}
{% if is_building() %}{% do make_gold_table('int_fact_inputs', seed, []) %}{% endif %}

select * from {{ gold_table('int_fact_inputs') }}
