{# What the lines of a test say, in Python, JavaScript, Go, Rust, Java, Ruby and shell. #}

{% macro test_signs() %}
    {{ return({
        'assertions': '(?m)^.*?(?:' ~ [
            '\\b(?:assert|refute)(?:\\b|_|[A-Z])', '\\bexpect ?[({]',
            '\\.(?:should|must_\\w+)\\b', '\\brequire\\.[A-Z]',
            '\\bt\\.(?:Error|Fatal|Fail|is\\(|deepEqual)', '\\bpytest\\.(?:raises|fail)', '\\b(?:EXPECT|ASSERT)_',
            '\\b(?:exit|return) 1\\b', '(?:\\|\\| *|^\\s*)fail\\b', '^\\s*(?:\\[\\[?|test|diff|cmp|grep -q\\w*) +["$-]',
        ] | join('|') ~ ').*',
        'tests': '(?m)' ~ [
            '\\bdef test', '\\bfunc Test', '#\\[(?:\\w+::)?test\\b', '@(?:Test|ParameterizedTest|test)\\b',
            '^\\s*x?(?:it|test|specify)(?:\\.\\w+)?[( ] *[\'"`]', '^\\s*(?:function )?test\\w*\\(\\) *\\{',
        ] | join('|'),
        'skips': '(?m)' ~ [
            '\\bmark\\.(?:skip|xfail)', '\\bpytest\\.(?:skip|xfail)\\(', '@(?:unittest\\.)?(?:skip|expectedFailure)',
            '\\b[sS]kipTest\\b',
            '\\b(?:it|test|describe|context|suite|this)\\.(?:skip|todo|only|failing|fails|fixme)\\b',
            '\\bx(?:it|test|describe|context|specify)\\b', '\\bt\\.Skip', '#\\[ignore', '@(?:Disabled|Ignore)\\b',
            '@Test\\(enabled *= *false', '\\bassumeTrue\\(false', '^\\s*(?:skip|pending)(?:\\s*$|[ (]+[\'"])',
            '\\bskip: *(?:true|[\'"])', '__test__ *= *False', '^//go:build \\w+$',
        ] | join('|'),
        'vacuous': '(?m)' ~ [
            '\\bassert\\w*!?[ (]+(?:[Tt]rue|1)(?:\\s*(?:$|[);#])|, *[\'"])', '\\bassert.* or (?:True|1)\\b',
            '\\bexpect\\((?:true|1)\\)', '(?:assert|expect|\\]|diff|cmp|grep).*\\|\\| *true\\b',
            '\\bif \\(?[Ff]alse\\b',
            '&& false\\b', '\\b(?:except|suppress|rescue|catch)\\b.*Assertion',
            '\\btry *[:{]\\s*(?:self\\.)?(?:assert|expect)[^§]*?\\b(?:except\\b.*:\\s*pass|catch[^{\\n]*\\{\\s*\\})',
            '(?:^|^import .*; *)(?:sys\\.|os\\._|process\\.)?exit\\(0?\\)',
        ] | join('|'),
        'loose': [
            '\\bassert(?:IsNotNone|NotNull|IsInstance|True|Greater\\w*|Less\\w*|In|AlmostEqual|_not_nil|_in_delta)\\b',
            '\\bassert\\b.*(?: is not None|isinstance\\(| [<>]=? | in [(\\[{]|approx\\(| or |!= )', 'refute_nil',
            '\\bassert!\\(', '(?m:\\bassert [\\w.]+(?:\\([^=\\n]*\\))?$)', '\\.(?:NotNil|NotEmpty|isNotNull)\\(',
            '\\.to(?:BeDefined|BeTruthy|BeGreater\\w*|BeLess\\w*|BeCloseTo|BeInstanceOf)\\(', 'expect\\.any',
            '\\.not\\.toBe(?:Null|Undefined)', '\\bassert\\.ok\\(',
            '\\bbe_(?:truthy|an?|within)\\b|(?:not_to|to_not) be_nil',
            '\\[ -n ',
        ] | join('|'),
        'exact': [
            '\\bassert\\b.*==', '\\bassert\\w*Equals?\\(', '\\bassert_eq',
            '\\.(?:toBe|to(?:Strict)?Equal|isEqualTo)\\(',
            '\\.(?:\\w*Equal|equal)\\(', '\\.to (?:eq|eql|equal)\\b', '\\[ .* (?:==?|-eq) ',
        ] | join('|'),
    }) }}
{% endmacro %}


{# A skip that holds only on some platforms, or where something is not installed. #}
{% macro is_conditional_skip(code) %}
    {{ matches(code, 'sys\\.(?:platform|version_info)|os\\.name|platform\\.|which\\(|find_spec|runtime\\.GOOS'
        ~ '|testing\\.Short|LookPath|process\\.platform|environ|[gG]etenv|process\\.env'
        ~ '|go:build (?:linux|unix|darwin|windows)') }}
{% endmacro %}


{% macro without_comments(code) %}
    {{ replace_matches(code, '(?m)^[ \\t]*(?:#(?:[^\\[\\n].*)?$|//(?:[^g\\n].*)?$|/\\*(?s:.*?)(?:\\*/|\\z))') }}
{% endmacro %}


{# The first tolerance that some code states, or null. Decimal places count as a negative tolerance. #}
{% macro tolerance_in(code) %}
    coalesce(
        try_cast({{ first_match(code, '(?i)(?:\\b(?:rel|abs|[ar]tol|\\w*tol(?:erance)?|delta|eps(?:ilon)?) *:?= *'
            ~ '|be_within\\(|abs\\(.*\\) *[<>]=? *)(\\d*\\.?\\d+(?:e-?\\d+)?)', 1) }} as double),
        -try_cast({{ first_match(code, '(?:\\b(?:places|decimal) *= *|toBeCloseTo\\(.*, *)(\\d+)', 1) }} as double)
    )
{% endmacro %}


{# Code with its numbers, strings and truth values blanked, to tell a new expected value from new logic. #}
{% macro without_values(code) %}
    {{ replace_matches(code, '"[^"\\n]*"|\'[^\'\\n]*\'|-?\\b\\d[\\d.]*|\\b(?:[Tt]rue|[Ff]alse|None|null|nil)\\b|\\s') }}
{% endmacro %}
