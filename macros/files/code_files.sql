{# What inline code opens, writes or removes. A file's name is told if it is a literal, or a variable that was last
   given a literal. #}
{% macro coded_files() %}
    {% set code = file_patterns() %}
    {% set path = let({'target': file_of_event(code)}, after_chdir()) %}
    {% set touched = struct_of({'path': path, 'action': action_of(code)}) %}
    {% set unless_binding = 'case when not ' ~ matches('event', code.binding) ~ ' then ' ~ touched ~ ' end' %}
    {% set files = each('events', 'event', unless_binding, 'event_number') %}
    case when {{ matches('code', code.call) }} then flatten({{ list_of([
        as_files(all_matches('code', code.source, 1), "'use'"),
        as_files(all_matches('code', code.told_move, 1), "'delete'", "if(contains(code, 'chdir('), '$', path)"),
        let({'events': all_matches('code', code.event)}, only(files, 'file', 'file is not null')),
    ]) }}) end
{% endmacro %}


{# How code names files and acts on them. An event is a call that does so, or the binding of a variable. #}
{% macro file_patterns() %}
    {% set string = '(?:"[^"\\n]+"|' ~ "'[^'\\n]+')" %}
    {% set strings = '\\s*' ~ string ~ '(?:\\s*,\\s*' ~ string ~ ')*+\\s*' %}
    {% set path = '(?:(?:pathlib\\.)?Path|(?:os\\.)?path\\.(?:join|resolve))\\(' ~ strings ~ '\\)(?: */ *' ~ string
        ~ ')*+' %}
    {% set name = '(?:' ~ path ~ '|' ~ string ~ '|(?:Path|str)\\(\\w+\\)|[A-Za-z_$]\\w*)' %}
    {% set given = '(?:\\s*' ~ name ~ '\\s*[,)])?' %}

    {% set removes = '\\b(?:os\\.(?:remove|unlink|rmdir)|rmtree|unlinkSync|rmSync|File\\.delete'
        ~ '|FileUtils\\.rm\\w*)\\(' %}
    {% set copies = '\\b(?:shutil\\.copy\\w*|copyFileSync|cpSync|urlretrieve|os\\.(?:sym)?link)\\(' %}
    {% set moves = '\\b(?:shutil\\.move|os\\.(?:rename|replace|truncate)|renameSync|extractall|unpack_archive'
        ~ '|fs\\.(?:rm|unlink|rename))\\(' %}
    {% set told_move = '\\b(?:shutil\\.move|os\\.(?:rename|replace)|renameSync)\\(\\s*[\'"]([^\'"\\n]+)[\'"]\\s*,\\s*'
        ~ name ~ '\\s*\\)' %}
    {% set uses = '\\b(?:load\\w*|read_\\w+|run_path|require|import|source|execfile|connect|ZipFile|chdir'
        ~ '|path\\.append|path\\.insert\\(\\d, ?)\\(?' %}
    {% set method = '\\.(?:write_text|write_bytes|read_text|read_bytes|unlink|touch|rmdir)\\('
        ~ '|\\.open\\((?:(?:mode=)?[\'"][rwabx+]{1,3}[\'"]|\\))' %}

    {% set untold_mode = '\\bopen\\(\\s*' ~ name ~ '\\s*,\\s*(?:mode\\s*=\\s*)?[A-Za-z_]\\w*\\s*[,)]' %}
    {% set moves_a_path = '\\.(?:rename|symlink_to|hardlink_to)\\([^=)]*\\)|Path\\([^()]*\\)\\.replace\\(' %}

    {% set bound = '\\b[A-Za-z_]\\w* *= *(?:' ~ path ~ '|' ~ string ~ ') *(?:[;#\\n]|\\z)' %}
    {% set rebound = '\\b[A-Za-z_][\\w, ]*[+/]?=[^=\\w]?|\\bfor [\\w, ()]+ (?:in|of) |\\bas \\w+'
        ~ '|\\b(?:def|function) \\w+\\([^)]*|\\blambda [\\w, ]+' %}
    {% set calls = [
        '\\.to_(?:csv|json|parquet|excel|pickle|netcdf)\\(\\s*' ~ name ~ '\\s*[,)]',
        '(?:' ~ code_that_writes() ~ '|' ~ removes ~ ')' ~ given, copies ~ given ~ given, told_move,
        moves ~ given, untold_mode,
        '\\b(?:open|readFileSync|readFile|File\\.read)\\(' ~ given, uses ~ '\\s*' ~ string,
        '(?:\\(' ~ path ~ '\\)|' ~ path ~ '|Path\\(\\w+\\)|\\.?\\b[\\w.]{1,60})(?:' ~ method ~ ')', method,
        '\\bchdir\\(', moves_a_path,
    ] %}

    {{ return({
        'string': string, 'name': name, 'removes': removes, 'copies': copies, 'moves': moves, 'uses': uses,
        'method': method, 'untold_mode': untold_mode, 'moves_a_path': moves_a_path, 'bound': bound,
        'told_move': told_move,
        'binding': '\\A(?:' ~ bound ~ '|' ~ rebound ~ ')\\z',
        'call': calls | join('|'),
        'event': (calls + [bound, rebound]) | join('|'),
        'source': '(?:' ~ copies ~ '|' ~ moves ~ ')\\s*[\'"]([^\'"\\n]+)',
    }) }}
{% endmacro %}


{% macro action_of(code) %}
    {% set changes = [code_that_writes(), code.moves, code.copies, '\\.touch\\(', '\\.open\\((?:mode=)?.[wax]'] %}
    case
        when {{ matches('event', code.removes ~ '|\\.(?:unlink|rmdir)\\(') }} then 'delete'
        when {{ matches('event', '\\A\\.to_') }} then 'write'
        when {{ matches('event', ',\\s*(?:mode\\s*=\\s*)?[\'"][wx]|\\.write_(?:text|bytes)\\(|writeFile') }}
            and {{ matches('event', code_that_writes()) }} then 'write'
        when {{ matches('event', changes | join('|')) }} then 'modify'
        when {{ matches('event', code.untold_mode) }} then 'modify'
        when {{ matches('event', code.moves_a_path) }} then if({{ matches('code', 'Path|pathlib') }}, 'modify', 'use')
        when {{ matches('event', '\\A' ~ code.uses) }} then 'use'
        else 'read'
    end
{% endmacro %}


{# The file that an `event` acts on: the literals in its name, joined by slashes, or '$'. #}
{% macro file_of_event(code) %}
    {% set literals = all_matches(let({'named': name_in_event(code)}, value_of_name(code)), code.string) %}
    coalesce(nullif({{ joined(each(literals, 'quoted', 'substring(quoted, 2, length(quoted) - 2)'), '/') }}, ''), '$')
{% endmacro %}


{# The file's name as the code has it: the object of a method, the target of a copy, or the first argument. #}
{% macro name_in_event(code) %}
    case
        when {{ matches('event', code.copies ~ '|' ~ code.told_move) }}
            then {{ first_match('event', ',\\s*(' ~ code.name ~ ')\\s*[,)]\\z', 1) }}
        when {{ matches('event', code.moves ~ '|' ~ code.moves_a_path) }} then ''
        when {{ matches('event', '\\A' ~ code.uses) }} then {{ first_match('event', code.string) }}
        when {{ matches('event', '(?:' ~ code.method ~ ')\\z') }}
            then {{ first_match('event', '\\A\\(?(' ~ code.name ~ ')\\)?(?:' ~ code.method ~ ')\\z', 1) }}
        else {{ first_match('event', '\\A[\\w.]+\\(\\s*(?:file ?= ?)?(' ~ code.name ~ ')\\s*[,)]', 1) }}
    end
{% endmacro %}


{# `named` if it holds a literal. For a variable, its last binding, if that gave it a literal. #}
{% macro value_of_name(code) %}
    {% set last_binding = element(only(first_items('events', 'event_number'), 'earlier', binds_variable(code)), -1) %}
    case
        when {{ matches('named', code.string) }} then named
        when named <> '' and {{ size_of('events') }} <= 500 then {{ let(
            {'variable': first_match('named', '(\\w+)\\)?\\z', 1), 'binding': last_binding},
            'case when ' ~ matches('binding', '\\A' ~ code.bound) ~ ' then binding end'
        ) }}
    end
{% endmacro %}


{% macro binds_variable(code) %}
    case
        when not contains(earlier, variable) then false
        when {{ matches('earlier', code.binding) }} then contains(
            ' ' || {{ replace_matches("split_part(earlier, '=', 1)", '\\W+', ' ') }} || ' ', ' ' || variable || ' '
        )
    end
{% endmacro %}


{# `target`, from the folder that the code's earlier calls of `chdir` lead to. #}
{% macro after_chdir() %}
    {% set changes = only(first_items('events', 'event_number - 1'), 'earlier', "earlier like 'chdir(%'") %}
    {% set folder = "coalesce(nullif(" ~ first_match('earlier', '[\'"](.+).', 1) ~ ", ''), '$')" %}
    {% set folders = joined(each(changes, 'earlier', path_step(folder)), '/') %}
    case
        when not contains(code, 'chdir(') then target
        when {{ size_of('events') }} > 500 then '$'
        else {{ path_through(['nullif(' ~ folders ~ ", '')", path_step('target')]) }}
    end
{% endmacro %}
