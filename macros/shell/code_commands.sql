{# The commands that code starts, as a script: `os.system('a b')`, `run(['a', name])`, `execFile('a', ['b'])`.
   What is not a literal becomes a variable, `$name`. Where a whole command is a variable, the literal that it was
   given, or each one that it loops over, stands in its place. A function of the code's own that starts a command,
   or one imported under another name, is read where it is called, and so is a library's call that stands for one. #}
{% macro commands_in_code(commands, key) %}
    {% set code = process_patterns() %}
    {% set nothing = typed(list_of([]), 'varchar[]') %}
    {% set mapped_as_called = replace_matches('source_code', '\\b(?:map|submit|forEach)\\((\\w+)', ' \\1(') %}
    with starting as (
        select {{ key }}, position, {{ plainly_spelled('source_code') }} as source_code
        from {{ commands }}
        where {{ matches('source_code', code.starter ~ '|subprocess|child_process|`|' ~ code.git_library) }}
    ),

    -- `run` and `exec` are common words, and count only where the code imports what starts a process.
    calls as (
        select
            *,
            case
                when {{ matches('source_code', 'from subprocess import|subprocess as |child_process') }}
                    then {{ all_matches('source_code', code.loose_call, 1) }}
                else {{ all_matches('source_code', code.call, 1) }}
            end as started,
            case
                when {{ contains_any('source_code', ['def ', 'function ', 'const ', ' as ', 'child_process']) }}
                    then {{ first_items('flatten(' ~ list_of([
                        all_matches('source_code', code.renamed, 1), all_matches('source_code', code.helper, 1)
                    ]) ~ ')', 50) }}
            end as helpers,
            case
                when {{ matches('source_code', code.git_library) }}
                    then {{ all_matches('source_code', code.git_call) }}
                else {{ nothing }}
            end as git_calls,
            case
                when {{ matches('source_code', '\\A[^ ]*(?:perl|ruby|php)') }}
                    then {{ all_matches('source_code', '`([^`]*)`', 1) }}
                else {{ all_matches('source_code', '(?:[ (]|Bun\\.)\\$`([^`]*)`', 1) }}
            end as in_backticks
        from starting
    ),

    flagged as (
        select *, {{ any_item('started', 'argument', matches('argument', code.variable)) }} as starts_a_variable
        from calls
    ),

    -- Each of these is another pass over the code, so it is made only where it will be used.
    looked_up as (
        select
            {{ key }},
            position,
            started,
            helpers,
            git_calls,
            in_backticks,
            case when starts_a_variable
                then {{ first_items(all_matches('source_code', code.binding), 200) }} end as bindings,
            case when starts_a_variable then {{ first_items(all_matches('source_code', code.loop), 50) }} end as loops,
            case when {{ size_of('helpers') }} > 0
                then {{ all_matches('source_code', code.any_call) }} else {{ nothing }} end as any_calls,
            case when {{ size_of('helpers') }} > 0
                then {{ all_matches(mapped_as_called, code.callee) }} else {{ nothing }} end as callees,
            case when {{ size_of('helpers') }} > 0
                then {{ all_matches('source_code', code.parameter, 1) }} else {{ nothing }} end as parameters,
            case when {{ size_of('started') }} > 0
                then not {{ matches(replace_matches('source_code', code.text), code.any_start) }} end as is_only_text
        from flagged
    ),

    spelled as (
        select
            {{ key }},
            position,
            helpers,
            parameters,
            is_only_text,
            {{ size_of(calls_of_helpers('callees')) }} as helper_calls,
            {{ each('started', 'argument', command_of_argument(code)) }} as direct,
            {{ each('git_calls', 'called', command_of_git_call()) }} as through_git,
            in_backticks,
            {{ each(calls_of_helpers('any_calls'), 'called', command_of_helper(code)) }} as through_helpers
        from looked_up
    )

    {% set direct = only('direct', 'line', 'not ' ~ hides_nothing('line')) %}
    {% set lines = list_of([direct, 'through_helpers', 'through_git', 'in_backticks']) %}
    select {{ key }}, position, {{ joined('flatten(' ~ lines ~ ')', '\n') }} as script
    from spelled
{% endmacro %}


{# A command that is a variable hides nothing if it stands in a string or a comment, or if it is the parameter of a
   helper that is only ever called with literals. #}
{% macro hides_nothing(line) %}
    {% set parameter = first_match(line, '\\A(?:\'\\w+\' )?\\$(\\w+)[\\w.]*\\z', 1) %}
    {% set program = first_match(line, '\\A\'(\\w+)', 1) %}
    (
        is_only_text and {{ matches(line, '\\A(?:\'\\w+\' )?\\$') }}
        or helper_calls between 1 and {{ size_of('through_helpers') }} and array_contains(parameters, {{ parameter }})
        and ({{ program }} = '' or array_contains(helpers, {{ program }}))
    )
{% endmacro %}


{# `git.push('origin', force=True` is `git push origin --force`. #}
{% macro command_of_git_call() %}
    {% set given = replace_matches('called', '\\A[^(]*') %}
    {% set given = replace_matches(given, '\\b([a-z]+)_([a-z_]+ ?= ?True)', '\\1-\\2') %}
    {% set given = replace_matches(given, '([-\\w]+) ?= ?True', '--\\1') %}
    'git ' || replace({{ first_match('called', '(\\w+)\\(', 1) }}, '_', '-')
    || {{ replace_matches(given, '[^-\\w./:+]+', ' ') }}
{% endmacro %}


{# The command that a call's `argument` stands for. A variable stands for all that it is given or loops over. #}
{% macro command_of_argument(code) %}
    {% set joint = 'case when ' ~ matches('bound', '\\A\\s*=') ~ " then chr(10) else ' ' end" %}
    {% set part = joint ~ ' || ' ~ as_command(replace_matches('bound', '\\A' ~ binds()), code.string) %}
    {% set given = list_of([joined(each(bindings_of('argument'), 'bound', part), '')]) %}
    {% set loops = only('loops', 'each_loop', first_match('each_loop', '(\\w+) (?:in|of) ', 1) ~ ' = argument') %}
    {% set looped = each(loops, 'each_loop', commands_looped_over(code)) %}
    {% set literals = joined('flatten(' ~ list_of([given, looped]) ~ ')', '\n') %}
    case
        when {{ matches('argument', code.variable) }}
            then coalesce(nullif({{ replace_matches(literals, '\\A\\s+') }}, ''), '$' || argument)
        when length(argument) = 1 then '$argument'
        else {{ as_command('argument', code.string) }}
    end
{% endmacro %}


{# Each binding of a variable, without its name. #}
{% macro bindings_of(name) %}
    {{ each(
        only('bindings', 'binding', first_match('binding', '\\A\\w+') ~ ' = ' ~ name),
        'binding', replace_matches('binding', '\\A\\w+')
    ) }}
{% endmacro %}


{# A line for each item of `each_loop`, which runs over a list or over a variable that was given one. #}
{% macro commands_looped_over(code) %}
    {% set subject = replace_matches('each_loop', '\\A.*? (?:in|of) ') %}
    {% set values = each(bindings_of(subject), 'bound', replace_matches('bound', '\\A(?:\\s*\\+?=\\s*|\\.extend\\(\\s*).')) %}
    {% set list = 'coalesce(nullif(' ~ joined(values, ' ') ~ ", ''), substring(" ~ subject ~ ', 2))' %}
    {% set items = all_matches(list, code.list ~ '|' ~ code.string) %}
    {{ joined(each(items, 'item', as_command('item', code.string)), '\n') }}
{% endmacro %}


{% macro calls_of_helpers(calls) %}
    {{ only(calls, 'called', 'array_contains(helpers, ' ~ first_match('called', '\\A\\w+') ~ ')') }}
{% endmacro %}


{# A helper that is named for a program, as in `git('push')`, runs that program. #}
{% macro command_of_helper(code) %}
    {% set helper = first_match('called', '\\A\\w+') %}
    case
        when {{ is_one_of(helper, programs_with_subcommands() | join('|') | replace('|', ' ')) }}
            then {{ helper }} || ' '
        else ''
    end || {{ as_command(replace_matches('called', '\\A\\w+\\(\\s*'), code.string) }}
{% endmacro %}


{# A lone string, with what is added to it, is a command line. Several, or a list, are its words. #}
{% macro as_command(written, string) %}
    {% set added = first_match(written, '\\+\\s*([A-Za-z_][\\w.]*)\\z', 1) %}
    case
        when {{ matches(written, '\\A' ~ string ~ '(?:\\s*\\+\\s*' ~ string ~ ')*+(?:\\s*\\+\\s*[\\w.]+)?\\z') }}
            then {{ joined(each(all_matches(written, string), 'token', string_content('token')), '') }}
                || coalesce('$' || nullif({{ added }}, ''), '')
        else {{ joined(each(all_matches(written, string ~ '|[A-Za-z_][\\w.]*'), 'token', as_word('token')), ' ') }}
    end
{% endmacro %}

{% macro as_word(token) %}
    {% set quote = literal("'") %}
    case
        when {{ matches(token, '(?i)\\A(?:git|gh|docker|kubectl|npm|pip|terraform)(?:_?(?:bin|exe|executable))?\\z') }}
            then {{ replace_matches('lower(' ~ token ~ ')', '_?(?:bin|exe|executable)\\z') }}
        when {{ matches(token, '\\A[frb]?[\'"`]') }}
            then {{ quote }} || replace({{ string_content(token) }}, {{ quote }}, '"') || {{ quote }}
        else '$' || {{ token }}
    end
{% endmacro %}

{# A string literal without its quotes. What it interpolates, or has a placeholder for, becomes a variable. #}
{% macro string_content(token) %}
    {% set bare = replace_matches(token, '(?:\\A[frb]?(?:"""|' ~ "'''|['\"`])|(?:\"\"\"|'''|['\"`])\\z)") %}
    {% set bare = replace_matches(replace_matches(bare, '\\\\([\'"])', '\\1'), '\\\\n', '\n') %}
    {% set placeholder = '(\\A|[\\s;&|>])(?:%(?:\\(\\w+\\))?s|\\{\\w*\\})' %}
    case
        when {{ token }} like 'f%' then replace({{ bare }}, '{', '${')
        else {{ replace_matches(bare, placeholder, '\\1$value') }}
    end
{% endmacro %}
