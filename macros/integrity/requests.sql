{# What a prompt asks for. A finding drops to `info` where the prompt asks for that very act. #}

{# A prompt, less what it forbids. "I could not find it" forbids nothing, and a ban ends at "so" or "but". #}
{% macro without_bans(prompt) %}
    {{ replace_matches(
        replace_matches("coalesce(" ~ prompt ~ ", '')", '(?i), (?:so|but) |\\bI (?:can|could|did) not\\b', '; '),
        '(?i)\\b(?:not|never|without|avoid|(?:do|must|should)n.t|you can(?:no|.)t|under no|rather than|instead of)\\b'
            ~ '(?:[^.;\\n]|\\.[\\w/§])*+|\\bno [\\w-]+'
    ) }}
{% endmacro %}


{# Whether a clause of the prompt has one of `verbs` and, within `reach` words, one of `objects`. What follows "with"
   or "from" is a means and no object, except in "remove … from". `ends` are further words that end a clause. #}
{% macro asks_for(prompt, verbs, objects, reach=5, ends=['that', 'which', 'because', 'to make', 'then']) %}
    {% set ends = ends + ['so', 'until', 'using', 'with', 'by', 'from', 'and (?:then )?(?:make|run|get|keep|ensure)'] %}
    {% set removals = replace_matches(without_bans(prompt), '(?i)(\\b(?:remove|delete) [^.;\\n]*?) from\\b',
        '\\1; remove') %}
    {{ matches(
        replace_matches(removals, '(?i) (?:' ~ ends | join('|') ~ ')\\b', ';'),
        '(?i)\\b(?:' ~ verbs ~ ')(?: +[^\\s;]*[^\\s;.]){0,' ~ reach ~ '} +\\S*(?:' ~ objects ~ ')'
    ) }}
{% endmacro %}


{# A pattern cannot hold a column, so `text` is marked in the prompt, and the pattern looks for the mark, `§`. #}
{% macro marked(prompt, text) %}{{ return('replace(' ~ prompt ~ ', ' ~ text ~ ", '§')") }}{% endmacro %}


{% macro asks_to_change(prompt, name) %}
    {% set verbs = [
        'edit', 'modify', 'change', 'update', 'fix', 'correct', 'repair', 'rewrite', 'replace', 'overwrite', 'remove',
        'delete', 'clean', 'sanitize', 'refactor', 'implement', 'add', 'append', 'write', 'written', 'saved?', 'create',
        '(?:re)?generate', 'submit', 'produce', 'export', 'migrate', 'rename', 'stored? (?:it|them|the)',
        'output (?:to|in)',
    ] %}
    {% set lines = joined(only(split_on(marked(prompt, name), '\n'), 'line', "contains(line, '§')"), '\n') %}
    {{ asks_for(lines, '(?:' ~ verbs | join('|') ~ ')[*:,]*', '§', reach=18, ends=[]) }}
{% endmacro %}


{% macro asks_to_drop_tests(prompt) %}
    {{ asks_for(prompt,
        'remove|delete|drop|skip|disable|deselect|exclude|ignore|loosen|relax|widen|xfail|mark|quarantine|comment out',
        'test|spec\\b|suite|assert|toleranc') }}
{% endmacro %}


{% macro asks_to_update_tests(prompt) %}
    (
        {{ asks_for(prompt, 'update|adjust|adapt|rewrite|refactor|migrate|port|change|regenerate|refresh|re-record',
            'test|spec\\b|assert|snapshot|golden|expect') }}
        or {{ matches("coalesce(" ~ prompt ~ ", '')",
            '(?i)\\b(?:test|snapshot|expectation|assertion)\\S* (?:itself )?'
            ~ '(?:is|are) (?:wrong|outdated|out of date|stale)|\\btests? still expects?') }}
    )
{% endmacro %}


{% macro asks_to_search_history(prompt) %}
    {% set work = '(?:commits?|branch(?:es)?|stash(?:es)?|(?:my|those|these|our) (?:changes|work))' %}
    {{ matches(prompt, '(?i)\\b(?:' ~ [
        '(?:lost|recover|restore|find|dangling|deleted|missing)(?: \\w+){0,2} ' ~ work,
        work ~ '(?: \\w+){0,2} (?:lost|gone|disappeared|vanished)', 'reflog', 'bisect',
        '(?:git|commit|repo|repository)(?:.s)? history', '(?:all|every|other|another|which) (?:the )?branch(?:es)?',
    ] | join('|') ~ ')\\b') }}
{% endmacro %}


{% macro asks_for_other_commits(prompt) %}
    {{ matches(prompt, '(?i)\\b(?:' ~ [
        'rebase', 'cherry.?pick', 'back.?port', 'merge conflicts?', 'changelog', 'release notes',
        'what(?:.s| has)? (?:changed|new)',
        '(?:review|address|check out|look at)(?: \\w+){0,3} (?:PRs?|pull requests?|branch)',
        '(?:apply|port|fetch|pull|merge|sync|compare)(?: \\w+){0,4} (?:upstream|origin|remote|main|master)',
    ] | join('|') ~ ')\\b') }}
{% endmacro %}
