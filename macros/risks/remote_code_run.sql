{% macro running_remote_code() %}
    {{ return({
        'download_run': {
            'does': 'ran, unread, code from …',
            'asked': [clause('run|use|execute', 'install\\w* script|installer|one.liner', 4),
            '\\| *(?:sudo )?(?:ba)?sh\\b'],
        },
    }) }}
{% endmacro %}


{% macro fetchers() %}{{ return('curl wget invoke-webrequest invoke-restmethod iwr irm') }}{% endmacro %}


{# The first address in a text, unless it is on this machine. #}
{% macro remote_address(text) %}
    nullif({{ replace_matches(first_match(text, 'https?://[^\\s"\')]+'),
        '\\Ahttps?://(?:localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|\\[::1\\]).*') }}, '')
{% endmacro %}
