{# What reading a command must know about programs: which of them run code, filter a pipe, or take files. #}

{% macro is_one_of(column, words) %}
    {{ return(column ~ " in ('" ~ words.split() | join("', '") ~ "')") }}
{% endmacro %}


{% macro shells() %}{{ return('bash sh zsh dash ksh ash') }}{% endmacro %}


{% macro interpreters() %}
    {{ return(
        'python ipython node tsx ts-node ruby perl php Rscript R lua luajit julia elixir groovy osascript pwsh'
    ) }}
{% endmacro %}


{% macro database_clients() %}
    {{ return('psql mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client bq snowsql cqlsh mongo mongosh redis-cli') }}
{% endmacro %}


{% macro patchers() %}{{ return('apply_patch applypatch patch git') }}{% endmacro %}


{% macro pipe_filters() %}
    {{ return('
        cat head tail grep egrep fgrep rg wc sed awk gawk jq yq nl sort uniq cut tr tee less more column fold fmt rev
        tac paste xxd od hexdump strings md5sum sha1sum sha256sum shasum base64 diff cmp comm
    ') }}
{% endmacro %}


{% macro file_movers() %}{{ return('rm rmdir unlink shred mv cp ln install tee touch truncate patch') }}{% endmacro %}


{% macro file_readers() %}
    {{ return('
        cat bat less more head tail nl wc tac rev strings xxd od hexdump sort uniq cut cmp comm diff objdump readelf nm
        md5sum sha1sum sha256sum shasum
    ') }}
{% endmacro %}


{% macro file_listers() %}{{ return('ls find tree file stat du') }}{% endmacro %}


{# Their first operand is a pattern or a script, unless an option gave it. #}
{% macro file_searchers() %}{{ return('grep egrep fgrep rg ag ack sed gsed awk gawk jq yq perl') }}{% endmacro %}


{# The operands that name files, with spaces between them. `rest` has a space before each argument. #}
{% macro file_operands(program, rest) %}
    case
        when {{ program }} = 'find' then {{ replace_matches(rest, '(?s) [-!(].*') }}
        when {{ is_one_of(program, file_searchers()) }} then case
            when {{ program }} = 'perl' and not {{ matches(rest, ' -[a-z0-9]*[npi]') }} then ''
            when {{ matches(rest, ' (?:-[ef]|--regexp|--expression|--files)(?: |\\z)') }}
                then {{ without_options(rest) }}
            else {{ replace_matches(without_options(rest), '\\A +[^ ]*') }}
        end
        when {{ is_one_of(program, file_movers() ~ ' ' ~ file_readers() ~ ' ' ~ file_listers()) }}
            then {{ replace_matches(rest,
                ' -(?:[IxL]|-exclude) [^ ]*| -[a-zA-Z] (?:[-+]?\\d[\\d,-]*[kKMG]?|[\\x03,:]|%[^ ]*)(?: |\\z)| -[^ ]*',
                ' ') }}
        else ''
    end
{% endmacro %}


{% macro without_options(rest) %}
    {% set valued = '-[ABCmgtTfe]|--(?:glob|type|include|exclude|exclude-dir|max-count|context|regexp|expression)' %}
    {{ replace_matches(rest,
        ' (?:' ~ valued ~ ') [^ ]*| -v \\w+=[^ ]*| -F [^\\w ]+| --arg(?:json)? [^ ]* [^ ]*| -[^ ]*') }}
{% endmacro %}
