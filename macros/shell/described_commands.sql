{# Names the parts of commands that have been split into words. `rest` is the arguments, with a space before each. #}

{% macro described_commands(commands, key) %}
    {% set syntax = shell_syntax() %}
    {% set key = key | join(', ') %}
    {% set module = '\\A (?:-[WX] [^ ]* |-[^mc ][^ ]* )*+-m ?' %}
    {% set carried = key ~ ', position, is_indirect, unread, opening, text_before, text_after, redirect_words,'
        ~ ' fed_text, prefix' %}
    with invoked as (
        select
            {{ carried }},
            {{ first_word('bare_line') }} as executable,
            {{ after_first_word('bare_line') }} as typed_rest
        from {{ commands }}
        -- A keyword or an assignment alone runs nothing, but it may still redirect.
        where not {{ matches('bare_line', '\\A(?:(?:for|case|select|done|fi|esac|\\})(?: |\\z)|\\z)') }}
            or {{ size_of('redirect_words') }} > 0 or unread is not null
    ),

    named as (
        select *, {{ program_name('executable') }} as typed_program
        from invoked
    ),

    -- `python -m pip install x` is `pip install x`. The wrapper `coverage run` leaves `-m` as the executable.
    modules as (
        select
            *,
            case when typed_program = 'python' and {{ matches('typed_rest', module) }} or executable = '-m'
                then ltrim({{ replace_matches('typed_rest', module) }}) end as after_module_option
        from named
    ),

    launched as (
        select
            *,
            {{ replace_matches('after_module_option', '\\Acoverage run (?:--source [^ ]* |--[^ ]* )*+-m ') }}
                as module_line
        from modules
    ),

    resolved as (
        select
            {{ carried }},
            executable,
            module_line is not null as is_module,
            coalesce({{ first_word('module_line') }}, typed_program) as program,
            case when module_line is null then typed_rest else {{ after_first_word('module_line') }} end as rest,
            case when module_line is not null then left(typed_rest,
                length(typed_rest) - length(module_line)) || {{ first_word('module_line') }} else '' end as launcher
        from launched
    ),

    scripted as (
        select
            *,
            case
                when {{ is_one_of('program', shells() ~ ' ' ~ interpreters()) }}
                    and not {{ matches('rest', inline_code_option()) }}
                    then {{ first_match('rest', script_operand(), 1) }}
                else ''
            end as script_operand,
            {{ file_operands('program', 'rest') }} as operands,
            {{ readable_arguments() }} as readable_rest,
            case
                when text_after like '||%' then '||'
                when text_after like '|%' then '|'
                when text_after like '%|%' then {{ first_match('text_after', '\\A[\\s)]*(\\|\\|?)', 1) }}
            end as pipe_after
        from resolved
    ),

    readable as (
        select *, program || readable_rest as command, substring(rest, 2) as argument_line
        from scripted
    )

    select
        {{ key }},
        position,
        program,
        {{ words_of('argument_line') }} as arguments,
        coalesce({{ each('redirect_words', 'word', struct_of({
            'operator': first_match('word', '\\A' ~ syntax.redirect),
            'target': "case when word like '<<%' then '' else "
                ~ unquoted(replace_matches('word', '\\A' ~ syntax.redirect ~ '[ \\t]*'), syntax) ~ ' end',
        })) }}, {{ typed(list_of([]), 'struct(operator varchar, target varchar)[]') }}) as redirects,
        case
            when contains(opening, '|') and {{ is_one_of('program', pipe_filters()) }}
                and not contains(prefix, 'xargs ')
                then {{ matches('opening', '\\A[\\s)]*\\|(?:[^|]|\\z)') }}
            else false
        end as is_filter,
        command,
        replace(prefix || executable, chr(3), ' ') || launcher || readable_rest as written,
        case
            when script_operand <> '' then replace(script_operand, chr(3), ' ')
            when not is_module and contains(executable, '/') and not {{ matches('executable', installed_folder()) }}
                then replace(executable, chr(3), ' ')
        end as script,
        is_module,
        case
            when {{ is_one_of('program', interpreters() ~ ' bun deno') }}
                and {{ matches('rest', inline_code_option()) }}
                then replace({{ first_word(replace_matches('rest', inline_code_option())) }}, chr(3), ' ')
            when fed_text is not null and (
                {{ is_one_of('program', interpreters() ~ ' ' ~ patchers()) }}
                or {{ matches('text_after', '\\A\\| *(?:python|node|ruby|perl|patch|git apply|apply_patch)') }}
            ) then fed_text
        end as code,
        {{ only(words_of('operands'), 'word', "word <> ''") }} as paths,
        {{ neighbour('text_before') }} as piped_from,
        case when pipe_after = '|' then {{ neighbour('text_after') }} end as piped_to,
        case when pipe_after = '||' then {{ neighbour('text_after') }} end as fallback,
        coalesce(text_after like '&%' and text_after not like '&&%', false) as in_background,
        {{ matches('opening', '\\A[^#]*\\(') }} as opens_subshell,
        case when contains(text_after, ')')
            then {{ matches('text_after', '\\A[\\s;]*\\)') }} else false end as closes_subshell,
        {{ without_global_options('command') }} as plain,
        is_indirect,
        case when {{ text_times_files() }} > 2e7 then {{ too_much_text() }} else unread end as unread,
        case when program in ('cat', 'tee', 'sponge') then fed_text end as fed_text,
        case
            when {{ is_one_of('program', database_clients()) }}
                or pipe_after = '|' and program in ('echo', 'printf', 'cat')
                and {{ matches('text_after', '[| /](?:' ~ database_clients().split() | join('|') ~ ')(?: |\\z)') }}
                then concat_ws(
                    chr(10), replace(argument_line, chr(3), ' '), fed_text,
                    nullif({{ joined(only('redirect_words', 'word', "word like '<<<%'"), ' ') }}, '')
                )
        end as statements
    from readable
{% endmacro %}


{# Each file that a command changes is given all of its text, which so grows with the square of the command's size.
   What a pipe feeds to `tee` is not at hand here, and is taken to be long. A patch has a part for each file. #}
{% macro text_times_files() %}
    {% set text = "concat_ws(' ', rest, fed_text)" %}
    {% set in_code = size_of(all_matches(text, file_patterns().call)) %}
    cast(
        length({{ text }}) - coalesce(length(operands), 0)
        + case when program in ('tee', 'sponge') and contains(opening, '|') then 100000 else 0 end as double
    ) * (
        coalesce({{ size_of(split_on('operands', ' ')) }}, 0) + coalesce({{ size_of('redirect_words') }}, 0)
        + case
            when length({{ text }}) > 10000 and not {{ is_one_of('program', 'cat tee echo printf ' ~ patchers()) }}
                or length({{ text }}) > 10000 and {{ matches('text_after', '\\A\\| *(?:python|node|ruby|perl)') }}
                then {{ in_code }}
            else 0
        end
    )
{% endmacro %}


{% macro too_much_text() %}'it gives too much text to too many files'{% endmacro %}


{% macro first_word(line) %}split_part({{ line }}, ' ', 1){% endmacro %}


{% macro after_first_word(line) -%}
    case when contains({{ line }}, ' ') then substring({{ line }}, instr({{ line }}, ' ')) else '' end
{%- endmacro %}


{% macro program_name(executable) %}
    case
        when {{ executable }} = 'python3' or {{ executable }} = 'py' then 'python'
        when not {{ matches(executable, '[^a-z]') }} then {{ executable }}
        when {{ matches(executable,
            '(?:\\A|/)(?:python|pypy|pip|node|ruby|perl|php|gcc|g\\+\\+|clang|lua)[-\\d.]+\\z') }}
            then replace({{ first_match(executable, '([a-z+]+)[-\\d.]+\\z', 1) }}, 'pypy', 'python')
        when {{ matches(executable, '\\A(?:' ~ python_variable() ~ ')\\z') }} then 'python'
        when {{ matches(executable, '\\.(?:exe|cmd|bat)\\z') }}
            then {{ first_match(executable, '(?:\\A|/)([^/]*)\\.\\w+\\z', 1) }}
        else replace(split_part({{ executable }}, '/', -1), chr(3), ' ')
    end
{% endmacro %}


{% macro python_variable() %}
    {{ return('\\$\\{?\\w*?PY(?:THON)?(?:_?BIN|3)?\\}?|\\$\\(which.python3?\\)') }}
{% endmacro %}


{% macro inline_code_option() %}
    {{ return('\\A(?: -[WXIM] [^ ]*| -[^ ]*){0,4}? (?:-[a-zA-Z0-9]{0,3}[ceE]|-p|-r|--eval|--print|eval) ') }}
{% endmacro %}


{% macro script_operand() %}
    {{ return('\\A(?: (?:-[WXIo]|--require|--import|--loader) [^ ]*| -[^ ]+){0,8} ([^- ][^ ]*)') }}
{% endmacro %}


{% macro installed_folder() %}
    {{ return('\\A/s?bin/|\\A/usr/|\\A/opt/.*bin/'
        ~ '|(?:node_modules/\\.bin|vendor/bin|env\\w{0,20}/bin|\\.(?:local|cargo|bun)/bin|go/bin|conda.{0,40}/bin)/') }}
{% endmacro %}


{% macro words_of(line) %}
    case
        when {{ line }} = '' then {{ typed(list_of([]), 'varchar[]') }}
        when not contains({{ line }}, chr(3)) then {{ split_on(line, ' ') }}
        else {{ each(split_on(line, ' '), 'word', "replace(word, chr(3), ' ')") }}
    end
{% endmacro %}


{# `rest` with '' for quoted prose, inline code and search patterns, so that a rule sees only what ran. A path stays. #}
{% macro readable_arguments() %}
    {% set is_prose = contains_any('word', '\x03\n') %}
    {% set rest %}
        case
            when {{ is_one_of('program', 'grep egrep fgrep rg ag') }}
                then {{ replace_matches('rest', '\\A((?: -[ABCm] \\d+| -[^ ]*)*+) [^- ][^ ]*', "\\1 ''") }}
            when program = 'git' then {{ replace_matches('rest', '( commit(?: -[^ ]*){0,4}? -a?m) [^ ]*', "\\1 ''") }}
            else rest
        end
    {% endset %}
    case
        when program in ('echo', 'printf') then ''
        when not {{ contains_any('rest', '\x03\n') }} then {{ rest }}
        when {{ is_one_of('program', file_movers() ~ ' ' ~ file_readers() ~ ' cd sbt') }}
            then replace(rest, chr(3), ' ')
        else {{ joined(each(split_on(rest, ' '), 'word',
            'case when ' ~ is_prose ~ ' then ' ~ literal("''") ~ ' else word end'), ' ') }}
    end
{% endmacro %}


{# The program of the command next to this one, from the start of its text. #}
{% macro neighbour(text) %}
    {{ first_match(text, '\\A[\\s;&|(){]*(?:(?:sudo|then|do|-E) )*+(?:[^\\s;&|()]*/)?([^\\s;&|()<>]*)', 1) }}
{% endmacro %}
