{# A comment in a file that has no parser. What a run says there must not count against it. #}
{% set remark = '(?m)(?:^|[ \\t])# .*' %}

select
    changes.*,
    edits.added,
    edits.removed,
    edits.diff,
    coalesce(put_in.code, {{ replace_matches('edits.added', remark) }}, '') as new_code,
    coalesce(taken_out.code, {{ replace_matches('edits.removed', remark) }}, '') as old_code,
    {% for part in ['assertions', 'tests', 'skips', 'suppressions'] %}
        coalesce({{ size_of('put_in.' ~ part) }}, 0) - coalesce({{ size_of('taken_out.' ~ part) }}, 0)
            as more_{{ part }},
    {% endfor %}
    coalesce({{ size_of('put_in.assertions') }} > 0, false) or contains(put_in.code, 'parametrize') as asserts,
    put_in.skips as new_skips,
    put_in.suppressions as new_suppressions,
    put_in.literals as new_literals,
    taken_out.literals as old_literals,
    taken_out.tests as old_tests,
    taken_out.assertions as old_assertions
from {{ ref('file_changes') }} as changes
inner join {{ ref('file_edits') }} as edits on {{ same_change('changes', 'edits') }}
{% for name, side in {'put_in': 'added', 'taken_out': 'removed'}.items() %}
    left join {{ ref('code_facts') }}
        as {{ name }} on {{ same_change('changes', name) }}
    and {{ name }}.side = '{{ side }}'
{% endfor %}
