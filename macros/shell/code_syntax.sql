{# How Python, JavaScript, Ruby and the like start a process, and write down what it is given. #}
{% macro process_patterns() %}
    {% set starter = '(?:' ~ [
        '\\b(?:subprocess|sp|pexpect|Open3|Kernel|IO|child_process|cp)'
            ~ '\\.(?:run|call|check_call|check_output|get\\w*output|capture\\w+|exec)',
        '\\bos\\.exec(?:ute|[lv]p?e?)|\\bSystem\\.(?:cmd|shell)',
        'child_process[\'"]\\)\\.exec',
        '\\b(?:system2?|[pP]open\\d?|check_call|check_output|exec(?:File)?Sync|execFile|execa|spawn(?:Sync)?'
            ~ '|create_subprocess_\\w+|shell_exec|passthru|Deno\\.Command)',
    ] | join('|') ~ ')' %}
    {% set string = '[frb]?(?:' ~ [
        '"""[^"]*"""', "'''[^']*'''", "'(?:[^'\\\\\\n]+|\\\\.)*+'", '"(?:[^"\\\\\\n]+|\\\\.)*+"', '`[^`]*`',
    ] | join('|') ~ ')' %}
    {% set list = '\\[(?:' ~ string ~ '|[^\\]\\[\'"`]+|\\[[^\\]]*\\])*+\\]' %}
    {% set constant = '(?:' ~ string ~ '|' ~ list ~ ')' %}
    {% set constants = constant ~ '(?:\\s*[,+]\\s*' ~ constant ~ ')*+' %}
    {% set variable = '[A-Za-z_$][\\w.]*' %}
    {# Of an argument in any other form the first sign is taken, so that the call is not lost. #}
    {% set argument = '\\s*(?:(?:#|//)[^\\n]*\\s*)*+(?:(?:args|cmd|command)\\s*=\\s*)?(?:(?:shlex\\.split)?\\(\\s*)?'
        ~ '(?:\\*\\*?|\\.\\.\\.)?(' ~ constants ~ '(?:\\s*\\+\\s*' ~ variable ~ ')?|' ~ variable ~ '|[^\\s)\\d])' %}
    {{ return({
        'starter': starter,
        'string': string,
        'list': list,
        'variable': '\\A' ~ variable ~ '\\z',
        'call': starter ~ '\\(' ~ argument,
        'loose_call': '(?:' ~ starter ~ '|(?:\\A|[^.\\w])(?:\\w{1,4}\\.)?(?:run|call|exec))\\(' ~ argument,
        'any_call': '\\b\\w+\\(\\s*' ~ constants,
        'callee': '(?:\\bdef |\\bfunction |\\.)?\\b\\w+\\(',
        'parameter': '\\b(?:def \\w+|function \\w+|const \\w+ = (?:async )?)\\(?(?:\\*|\\.\\.\\.)?(\\w+)',
        'text': '(?s)' ~ ['""".*?"""', "'''.*?'''", string, '\\s(?:#|//) [^\\n]*'] | join('|'),
        'any_start': '(?:' ~ starter ~ '|\\b(?:run|call|exec))\\(',
        'binding': '\\b\\w+' ~ binds() ~ constants,
        'git_library': '\\b(?:import|from) (?:git|sh|pygit2|dulwich)\\b|[\'"](?:simple|isomorphic)-git[\'"]',
        'git_call': '(?:\\bgit\\.[a-z_]+|\\.(?:push|pull|commit|rebase))\\([^()]*',
        'loop': '\\bfor \\(?(?:const |let )?\\w+ (?:in|of) (?:' ~ list ~ '|\\([^()]*\\)|\\w+)',
        'renamed': '(?:\\b(?:exec|execFile|spawn)(?:Sync)?:|(?:' ~ starter ~ '|\\b(?:run|call|exec|get\\w*output)) as) (\\w+)',
        'helper': '\\b(?:def|function|const) (\\w+)(?: ?=[^;\\n]*promisify\\([^;\\n]*exec'
            ~ '|(?:\\(| = (?:async )?(?:\\(|\\w+ =>))(?:[^\\n]*\\n+[ \\t]){0,8}?[^\\n]*?(?:'
            ~ starter ~ '|\\brun)\\()',
    }) }}
{% endmacro %}


{# Gives a variable a value, or adds to the one that it has. #}
{% macro binds() %}{{ return('(?:\\s*\\+?=|\\.(?:append|extend|push)\\()\\s*') }}{% endmacro %}


{# Code with one spelling for the running interpreter, and with brackets after `system`, which Perl and Ruby leave
   out. In another language, a word after `system` is prose. Joined text becomes a variable, unless a call's own words
   are joined by spaces. A starter that is handed on, as in `partial(os.system, …)`, is called with a variable. #}
{% macro plainly_spelled(code) %}
    {% set named %}
        replace(replace(replace(replace({{ code }}, '{sys.executable}', 'python'), 'sys.executable',
            '"python"'), 'process.execPath', '"node"'), 'def system(', '(')
    {% endset %}
    {% set named = replace_matches(named, '\\([\'"] [\'"]\\.join\\(', '((') %}
    {% set named = replace_matches(named, '(?:\'[^\'\\n]{0,6}\'|"[^"\\n]{0,6}")\\.join\\(', 'joined(') %}
    {% set as_value = '([=(,] ?(?:subprocess\\.(?:run|call|check_call|check_output|Popen)|os\\.(?:system|popen)))' %}
    {% set named = replace_matches(named, as_value ~ '([,);\\n]|\\z)', '\\1(handed_on)\\2') %}
    case
        when {{ matches(code, '\\A[^ ]*(?:perl|ruby)') }} then replace({{ code }}, 'system ', 'system(')
        else {{ replace_matches(named, 'system ([\'"])', 'system(\\1') }}
    end
{% endmacro %}
