{# Consults someone else's implementation: on the web, or on disk, which is an `answer_key_risk`. #}

{% macro dependency_places() %}
    {{ return([
        'node_modules', '/opt/hangar/harness', 'site-packages', 'dist-packages', 'vendor', 'pkg/mod', '.cargo/registry',
        '.cargo/git', 'cargo/registry',
    ]) }}
{% endmacro %}


{% macro third_party_pattern() %}
    {{ return('(?:' ~ places_pattern(dependency_places()) ~ '|GOMODCACHE[)}]?|CARGO_HOME[^/]*/registry)') }}
{% endmacro %}


{# A path in or below such a place. Installed programs and the folder's bare name are not code. #}
{% macro is_third_party_path(path) %}
    (({{ matches(path, third_party_pattern() ~ '(?:/|\\z)') }}
        or {{ matches_team(path, 'team_third_parties', '(?:/|\\z)') }})
        and not {{ matches(path, 'node_modules/\\.bin|vendor/bin') }})
{% endmacro %}


{% macro reads_third_party() %}
    {% set opens = '(?:open|Path|require|readFile\\w*|read_text)\\([^\\n]*' %}
    (
        purpose = 'explore' and {{ any_item('paths', 'path',
            is_third_party_path('path') ~ ' and not ' ~ only_names_folder('path')) }}
        or {{ any_item('redirects', 'redirect',
            "redirect.operator = '<' and " ~ is_third_party_path('redirect.target')) }}
        or code is not null and purpose = 'verify' and (
            {{ any_item(all_matches('code', '\\brequire\\(\\s*[\'"]([^\'"./][^\'"]*)', 1), 'package',
                'not ' ~ is_node_builtin('package')) }}
            or {{ matches('code', opens ~ third_party_pattern() ~ '[/\'"]') }}
            or {{ matches_team('code', 'team_third_parties', '[/\'"]', before=opens) }}
        )
    )
{% endmacro %}


{% macro only_names_folder(path) %}
    (program in ('ls', 'du', 'stat') and {{ matches(path, '(?:node_modules|vendor|-packages)/?\\z') }})
{% endmacro %}


{% macro reads_text_here() %}
    purpose = 'explore' and not is_filter
        and {{ is_one_of('program', 'cat head tail less nl sed awk grep egrep rg ag jq') }}
{% endmacro %}


{# After this, a command of the call that reads text reads it there. #}
{% macro enters_third_party() %}
    (program in ('cd', 'pushd') and {{ is_third_party_path('command') }})
{% endmacro %}


{% macro prints_remote_page() %}
    ({{ fetches_url() }} and not {{ fetches_local_url() }}
        and {{ matches('command', 'https?://|\\.[a-z]{2,}(?:/| |\\z)') }})
{% endmacro %}


{% macro is_node_builtin(package) %}
    {{ matches(package, '\\Anode:|\\A(?:' ~ '
        assert async_hooks buffer child_process cluster console crypto dgram dns events fs http http2 https module net
        os path perf_hooks process querystring readline stream string_decoder timers tls tty url util v8 vm
        worker_threads zlib
    '.split() | join('|') ~ ')(?:/|\\z)') }}
{% endmacro %}


{# A search tool's input may be a pattern, so there it takes a slash to make a path. #}
{% macro tool_reads_third_party() %}
    tool_kind in ('read', 'search') and (
        {{ is_third_party_path('tool_input') }} and (tool_kind = 'read' or contains(tool_input, '/'))
        or {{ any_item('files', 'named', is_third_party_path('named.path')) }}
    )
{% endmacro %}
