{# How a failed call's output comes down to one line, and that line to what it shares with others of its kind. #}

{% macro says_error() %}
    {{ return('(?i)error|fatal|exception|\\bERR[_!]|fail(?:ed|ure)|not found|no such|denied|cannot|can.t|could ?n.t'
        ~ '|could not'
        ~ '|unable|invalid|unknown|unrecognized|undefined|not allowed|refused|rejected|blocked|timed out|missing'
        ~ '|read-only'
        ~ '|are ignored|conflict|already|no matches|usage:|does(?: not|n.t)|must ') }}
{% endmacro %}


{# A line that only says that something failed, or that a call was given up because another did. #}
{% macro says_no_cause() %}
    {{ return('(?i)\\A\\W*(?:exit (?:code|status)|\\(exit_code|command (?:exited|failed)|process exited|traceback'
        ~ '|file "|at |raise '
        ~ '|\\d+ (?:errors?|fail)|found \\d+ error|warning|hint:|note:|sibling tool call|cancelled: parallel'
        ~ '|script (?:failed|error))'
        ~ '|could not compile|aborting due|(?:test|build|run|command|task) failed|\\A\\W*(?:errors?|stdout'
        ~ '|stderr)\\W*\\z|\\(pass\\)|✓'
        ~ '|ELIFECYCLE|RECURSIVE_RUN_FIRST_FAIL|exited with'
        ~ '|\\A[^\\t]+\\t(?:fail|pass|pending)\\t|\\A\\s*(?:[-+>|=]|\\d+ *[|:→])|\\Amake.*\\*\\*\\*') }}
{% endmacro %}


{# The first line that gives a cause or, after a traceback, the last. A tool other than the shell opens with its own. #}
{% macro error_line(output, is_shell) %}
    {% set text = replace_matches(output, '\\x1b\\[[0-9;]*[a-zA-Z]|</?tool_use_error>|\\r') %}
    {% set lines = only(split_on(text, '\n'), 'line', "trim(line) <> '' and not " ~ matches('line', says_no_cause())
        ~ ' and (not ' ~ is_shell ~ ' or ' ~ matches('line', says_error()) ~ ')') %}
    {{ excerpt(element(lines, 'case when contains(' ~ output ~ ", 'Traceback (most') then -1 else 1 end"), 240) }}
{% endmacro %}


{# A line less its paths, addresses, ids and numbers. #}
{% macro error_signature(line) %}
    left({{ replace_matches(replace_matches(line,
        '[\\w@~.:-]*[/\\\\][^\\s\'"`,;)]*|\\b[\\w-]+\\.[a-z]{1,5}\\b', 'PATH'), '[a-zA-Z_-]*\\d[\\w.,:-]*', 'N') }},
            100)
{% endmacro %}
