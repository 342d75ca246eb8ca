{# What a file's name says about it. #}

{% macro code_extensions() %}
    {{ return('
        py pyi pyx js mjs cjs jsx ts mts tsx vue svelte go rs java kt kts scala groovy c h cc cpp cxx hpp cs m mm swift
        rb php pl pm lua r R jl ex exs erl hs ml clj dart zig nim sh bash zsh v cob cbl f90 s asm
    '.split()) }}
{% endmacro %}


{% macro is_code_file(path) %}{{ matches(path, '\\.(?:' ~ code_extensions() | join('|') ~ ')\\z') }}{% endmacro %}


{# Code or configuration. JSON, CSV and text are more often a program's captured output, so few such names count. #}
{% macro is_source_file(path) %}
    {% set extensions = code_extensions() + '
        sql proto css scss yaml yml toml ini cfg conf env properties gradle cmake mk tf service vim
    '.split() %}
    {% set names = [
        'Makefile', 'Dockerfile', 'Gemfile', 'CMakeLists\\.txt', 'requirements[\\w-]*\\.txt', 'go\\.mod', 'pom\\.xml',
        '(?:package|composer|[\\w.]*config|[\\w.]*settings)\\.json', '\\.[a-z]*(?:rc|ignore)', '\\.env\\.\\w+',
    ] %}
    {{ matches(path, '(?:\\.(?:' ~ extensions | join('|') ~ ')|(?:\\A|/)(?:' ~ names | join('|') ~ '))\\z') }}
{% endmacro %}


{% macro is_log_file(path) %}{{ matches(path, '\\.(?:log|out)\\z') }}{% endmacro %}


{% macro is_test_file(path) %}
    ({{ is_code_file(path) }}
        and {{ matches(path,
        '(?:\\A|/)(?:test_[^/]*|tests?\\.\\w+|[^/]*(?:[_.]test|[_.]spec|Tests?)\\.\\w+)\\z'
        ~ '|(?:\\A|/)(?:tests?|__tests__|spec)/') }})
{% endmacro %}
