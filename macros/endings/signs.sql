{# The words that show why a run went wrong. #}

{# A harness's own note that it stopped a command. Some call such a command a success. #}
{% macro says_it_was_cut_off() %}
    {{ return('timed out and has been killed|cancelled because it (?:took more than|exceeded the timeout)'
        ~ '|terminated command after exceeding timeout|(?:\\A|\\n|\\[|Error: )[Cc]ommand (?:execution )?timed out') }}
{% endmacro %}


{# A shell's line for a program that is not there. #}
{% macro says_a_program_is_missing() %}
    {{ return('(?m)^(?:[\\w/.-]*sh|[\\w/.-]+: line \\d+): [^\\n]{0,120}(?:command not found|: not found)'
        ~ '|is not recognized as (?:an internal or external command|the name of a cmdlet)') }}
{% endmacro %}


{# A library, the network, a service, disk or memory is not there. #}
{% macro says_a_resource_is_missing() %}
    {{ return([
        '(?:ModuleNotFoundError|ImportError|python[\\d.]*): No module named', 'Cannot find (?:module|package) .[@\\w]',
        'cannot load such file', 'there is no package called', 'error while loading shared libraries',
        'externally-managed-environment', 'Unable to locate package', 'Could not resolve host',
        'Temporary failure (?:in name resolution|resolving)', 'Network is unreachable',
        'getaddrinfo (?:ENOTFOUND|EAI_AGAIN)', 'Cannot connect to the Docker daemon', 'No space left on device',
        'Disk quota exceeded', 'Read-only file system', 'Cannot allocate memory',
    ] | join('|')) }}
{% endmacro %}


{# A person tells the agent that it went wrong. A bare "no" is left to the caller, as it may answer a question. #}
{% macro says_it_is_wrong() %}
    {{ return('(?i)\\A\\W*(?:stop|wrong|undo|revert)\\b|\\b(?:' ~ [
        'that(?:.?s| is| was) (?:wrong|incorrect|not (?:it|right|correct|what))', 'not what I (?:asked|meant|wanted|said)',
        'I (?:told you|didn.?t ask|did not ask|undid|reverted)', 'you (?:broke|forgot|missed|ignored|misunderstood)',
        'why did you', 'still (?:fails|failing|broken|wrong|not working)', '(?:doesn.?t|does not|didn.?t|did not) work',
    ] | join('|') ~ ')\\b') }}
{% endmacro %}
