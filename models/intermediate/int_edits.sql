{# A comment in a file that has no parser. What a run says there must not count against it. #}
{% set remark = '(?m)(?:^|[ \\t])# .*' %}
{% set sides = {'new_code': ('put_in', 'edits.added'), 'old_code': ('taken_out', 'edits.removed')} %}

select
    changes.*,
    edits.added,
    edits.removed,
    edits.diff,
    {% for name, (facts, text) in sides.items() %}
        -- A text with no remark is not copied.
        coalesce(
            {{ facts }}.code,
            case when contains({{ text }}, '# ') then {{ replace_matches(text, remark) }} else {{ text }} end,
            ''
        ) as {{ name }},
    {% endfor %}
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
