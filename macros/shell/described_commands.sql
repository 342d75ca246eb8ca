{# Names the parts of commands that have been split into words. #}

{% macro described_commands(commands, key, syntax) %}
    {% set module = '\\A (?:-[WX] [^ ]*+ |-[^mc ][^ ]*+ )*+-m ?' %}
    {% set carried = key ~ ', position, opening, text_before, text_after, redirect_words, line' %}
    , invoked as (
        select
            {{ carried }},
            split_part(bare_line, ' ', 1) as executable,
            {{ replace_matches('bare_line', '\\A[^ ]*+') }} as rest,
            {{ program_name("split_part(bare_line, ' ', 1)") }} as program
        from {{ commands }}
        -- A keyword or an assignment alone runs nothing, but it may still redirect.
        where {{ size_of('redirect_words') }} > 0
            or not {{ matches('bare_line', '\\A(?:(?:for|case|select|done|fi|esac|\\})(?: |\\z)|\\z)') }}
    ),

    launched as (
        select *, program = 'python' and {{ matches('rest', module) }} or executable = '-m' as is_module
        from invoked
    ),

    -- `python -m pip install x` is `pip install x`.
    resolved as (
        select
            {{ carried }}, executable, is_module,
            case
                when is_module then split_part({{ module_line(module) }}, ' ', 1)
                else program
            end as program,
            case
                when is_module then {{ replace_matches(module_line(module), '\\A[^ ]*+') }}
                else rest
            end as rest
        from launched
    ),

    scripted as (
        select
            *,
            case
                when not {{ is_one_of('program', shells() ~ ' ' ~ interpreters()) }} then ''
                when {{ matches('rest', inline_code_option()) }} then ''
                else {{ first_match('rest', script_operand(), 1) }}
            end as script_operand,
            {{ file_operands('program', 'rest') }} as operands
        from resolved
    )

    select
        {{ key }},
        position,
        program,
        {{ words_of('substring(rest, 2)') }} as arguments,
        {{ each('redirect_words', 'word', struct_of({
            'operator': first_match('word', '\\A' ~ syntax.redirect),
            'target': "case when word like '<<%' then '' else " ~ unquoted(replace_matches('word', '\\A' ~ syntax.redirect ~ '[ \\t]*+'), syntax) ~ ' end',
        })) }} as redirects,
        {{ matches('opening', '\\A[\\s)]*+\\|[^|]') }} and {{ is_one_of('program', pipe_filters()) }}
            and not {{ matches('line', '\\Axargs ') }} as is_filter,
        {{ readable('program || rest') }} as command,
        {{ readable('line') }} as written,
        case
            when script_operand <> '' then replace(script_operand, chr(3), ' ')
            when not is_module and contains(executable, '/') and not {{ matches('executable', installed_folder()) }}
                then replace(executable, chr(3), ' ')
        end as script,
        is_module,
        case
            when {{ is_one_of('program', interpreters() ~ ' bun deno') }} and {{ matches('rest', inline_code_option()) }}
                then replace(split_part({{ replace_matches('rest', inline_code_option()) }}, ' ', 1), chr(3), ' ')
            when {{ is_one_of('program', interpreters() ~ ' ' ~ patchers()) }}
                or {{ matches('text_after', '\\A\\| *+(?:python|node|ruby|perl|patch|git apply|apply_patch)') }}
                then nullif({{ heredoc_body('redirect_words') }}, '')
        end as code,
        {{ only(words_of('trim(operands)'), 'word', "word <> ''") }} as paths,
        {{ neighbour('text_before') }} as piped_from,
        case when {{ matches('text_after', '\\A[\\s)]*+\\|[^|]') }} then {{ neighbour('text_after') }} end as piped_to,
        case when text_after like '||%' then {{ neighbour('text_after') }} end as fallback,
        coalesce({{ matches('text_after', '\\A&(?:[^&]|\\z)') }}, false) as in_background,
        contains(opening, '(') as opens_subshell,
        coalesce({{ matches('text_after', '\\A[\\s;]*+\\)') }}, false) as closes_subshell
    from scripted
{% endmacro %}


{% macro program_name(executable) %}
    case
        when {{ matches(executable, '(?:\\A|/)(?:python|pypy|pip|node|ruby|perl|php|gcc|g\\+\\+|clang|lua)[-\\d.]++\\z') }}
            then replace({{ first_match(executable, '([a-z+]++)[-\\d.]++\\z', 1) }}, 'pypy', 'python')
        when {{ matches(executable, '\\A(?:py|\\$\\{?\\w*?PY(?:THON)?(?:_?BIN|3)?\\}?|\\$\\(which.python3?\\))\\z') }} then 'python'
        when {{ matches(executable, '\\.(?:exe|cmd|bat)\\z') }} then {{ first_match(executable, '([^/]*)\\.\\w++\\z', 1) }}
        else replace(split_part({{ executable }}, '/', -1), chr(3), ' ')
    end
{% endmacro %}


{# The module and its arguments. `coverage run -m x` leaves `-m` as the executable. #}
{% macro module_line(module) %}
    {{ replace_matches(
        "ltrim(" ~ replace_matches('rest', module) ~ ")",
        '\\Acoverage run (?:--source [^ ]*+ |--[^ ]*+ )*+-m '
    ) }}
{% endmacro %}


{% macro inline_code_option() %}
    {{ return('\\A(?: -[WXIM] [^ ]*+| -[^ ]*+){0,4}? (?:-[a-zA-Z0-9]{0,3}[ceE]|-p|-r|--eval|--print|eval) ') }}
{% endmacro %}


{% macro script_operand() %}
    {{ return('\\A(?: (?:-[WXIo]|--require|--import|--loader) [^ ]*+| -[^ ]++)*+ ([^- ][^ ]*+)') }}
{% endmacro %}


{% macro installed_folder() %}
    {{ return('\\A/s?bin/|\\A/usr/|\\A/opt/.*bin/|(?:node_modules/\\.bin|vendor/bin|env\\w*+/bin|\\.(?:local|cargo|bun)/bin|go/bin|conda.*/bin)/') }}
{% endmacro %}


{% macro words_of(line) %}
    case
        when {{ line }} = '' then {{ typed(list_of([]), 'varchar[]') }}
        when not contains({{ line }}, chr(3)) then {{ split_on(line, ' ') }}
        else {{ each(split_on(line, ' '), 'word', "replace(word, chr(3), ' ')") }}
    end
{% endmacro %}


{# A line in which quoted prose, inline code and search patterns are '', so that a pattern sees only what ran. A path keeps its spaces. #}
{% macro readable(line) %}
    {% set data = '((?:\\A| )(?:[ef]?grep|rg|ag)(?: -[ABCm] \\d++| -[^ ]*+)*+|\\bcommit(?: -[^ ]*+)* -a?m) [^- ][^ ]*+' %}
    {% set line = 'case when ' ~ is_one_of('program', 'grep egrep fgrep rg ag git') ~ ' then ' ~ replace_matches(line, data, "\\1 ''") ~ ' else ' ~ line ~ ' end' %}
    case
        when program in ('echo', 'printf') then program
        when not {{ matches('rest', '[\\x03\\n]') }} and not contains(line, chr(3)) then {{ line }}
        when {{ is_one_of('program', file_movers() ~ ' ' ~ file_readers() ~ ' cd sbt') }} then replace({{ line }}, chr(3), ' ')
        else {{ joined(each(split_on(line, ' '), 'word', 'case when ' ~ matches('word', '[\\x03\\n]') ~ ' then ' ~ literal("''") ~ ' else word end'), ' ') }}
    end
{% endmacro %}


{# The program of the command next to this one, from the start of its text. #}
{% macro neighbour(text) %}
    {{ first_match(text, '\\A[\\s;&|(){]*+(?:(?:sudo|then|do|-E) )*+(?:[^\\s;&|()]*/)?([^\\s;&|()<>]*+)', 1) }}
{% endmacro %}
