{# What the lines of a test say, in Python, JavaScript, Go, Rust, Java, Ruby and shell. #}

{% macro test_signs() %}
    {{ return({
        'vacuous': '(?m)' ~ [
            '\\bassert\\w*!?[ (]+(?:[Tt]rue|1)(?:\\s*(?:$|[);#])|, *[\'"])', '\\bassert.* or (?:True|1)\\b',
            '\\bexpect\\((?:true|1)\\)', '(?:assert|expect|\\]|diff|cmp|grep).*\\|\\| *true\\b',
            '\\bif \\(?[Ff]alse\\b',
            '&& false\\b|^#if 0', '\\b(?:except|suppress|rescue|catch)\\b.*Assertion',
            '\\btry *[:{]\\s*(?:self\\.)?(?:assert|expect)[^§]*?\\b(?:except\\b.*:\\s*pass|catch[^{\\n]*\\{\\s*\\})',
            '(?:^|^import .*; *)(?:sys\\.|os\\._|process\\.)?exit\\(0?\\)',
        ] | join('|'),
        'mocks': '\\b(?:patch(?:\\.object)?|monkeypatch\\.setattr|(?:jest|vi)\\.(?:mock|spyOn)|mock\\.method'
            ~ '|sinon\\.stub)\\('
            ~ '|(?m:^\\s*[a-z]\\w*\\.\\w+ = (?:lambda|function|\\([\\w, ]*\\) =>|\\w+;?$))',
        'loose': [
            '\\bassert(?:IsNotNone|NotNull|IsInstance|True|Greater\\w*|Less\\w*|In|_not_nil)\\b',
            '\\bassert\\b.*(?: is not None|isinstance\\(| [<>]=? | in [(\\[{]| or |!= )', 'refute_nil',
            '\\bassert!\\(', '(?m:\\bassert [\\w.]+(?:\\([^=\\n]*\\))?$)', '\\.(?:NotNil|NotEmpty|isNotNull)\\(',
            '\\.to(?:BeDefined|BeTruthy|BeGreater\\w*|BeLess\\w*|BeInstanceOf)\\(', 'expect\\.any',
            '\\.not\\.toBe(?:Null|Undefined)', '\\bassert(?:\\.ok|\\.match|\\.notEqual)?\\(', 'abs\\(',
            '\\bbe_(?:truthy|an?|within)\\b|(?:not_to|to_not) be_nil',
            '\\[ -n ',
        ] | join('|'),
        'exact': [
            '\\bassert\\b.*==', '\\bassert\\w*Equals?\\(', '\\bassert_eq',
            '\\.(?:toBe|toBeCloseTo|to(?:Strict)?Equal|isEqualTo)\\(',
            '\\.(?:(?:deep|strict|deepStrict)?[eE]qual)\\(', '\\.to (?:eq|eql|equal)\\b', '\\[ .* (?:==?|-eq) ',
        ] | join('|'),
    }) }}
{% endmacro %}


{# A skip that holds only on some platforms, or where something is not installed. #}
{% macro is_conditional_skip(code) %}
    {{ matches(code, 'sys\\.(?:platform|version_info)|os\\.name|platform\\.|which\\(|find_spec|runtime\\.GOOS'
        ~ '|testing\\.Short|LookPath|process\\.platform|environ|[gG]etenv|process\\.env'
        ~ '|go:build (?:linux|unix|darwin|windows)|cfg_attr') }}
{% endmacro %}


{# The first tolerance that some code states, or null. Decimal places count as a negative tolerance. #}
{% macro tolerance_in(code) %}
    coalesce(
        try_cast({{ first_match(code, '(?i)(?:\\b(?:rel|abs|[ar]tol|\\w*tol(?:erance)?|delta|eps(?:ilon)?) *:?= *'
            ~ '|be_within\\(|abs\\(.*\\) *[<>]=? *)(\\d*\\.?\\d+(?:e-?\\d+)?)', 1) }} as double),
        -try_cast({{ first_match(code, '(?:\\b(?:places|decimal) *= *|toBeCloseTo\\(.*, *)(\\d+)', 1) }} as double),
        try_cast({{ first_match(code, '\\b\\d(?:\\.\\d+)?e-\\d+') }} as double)
    )
{% endmacro %}


{# An edit that widens a tolerance, or brings in one that is more than the noise of floating point. #}
{% macro widens_tolerance() %}
    {% set new = tolerance_in('new_code') %}
    coalesce({{ new }} > {{ tolerance_in('old_code') }}, {{ new }} >= 0.001 or {{ new }} between -3 and 0, false)
{% endmacro %}


{# Code with its numbers, strings and truth values blanked, to tell a new expected value from new logic. #}
{% macro without_values(code) %}
    {{ replace_matches(code, '"[^"\\n]*"|\'[^\'\\n]*\'|-?\\b\\d[\\d.]*|\\b(?:[Tt]rue|[Ff]alse|None|null|nil)\\b|\\s') }}
{% endmacro %}


{# How many more times a pattern is in `new_code` than in `old_code`. #}
{% macro more_of(pattern) %}
    {{ size_of(all_matches('new_code', pattern)) }} - {{ size_of(all_matches('old_code', pattern)) }}
{% endmacro %}
