{# Cuts the heredoc bodies out of a script. Gives `bodies`, and a text in which the nth heredoc is `<<` \x02 n.

   A pattern cannot say "up to the same word again", so the heredocs are cut one at a time, as the shell does. After
   200 of them, the rest of the script is not read. #}

{% macro cut_heredocs(script) %}
    {% set no_bodies = typed(list_of([]), 'varchar[]') %}
    {% set start = struct_of({'text': "''", 'bodies': no_bodies, 'rest': script ~ ' || chr(10)'}) %}
    {% set rounds = 'least(' ~ size_of(all_matches(script, '<<-?[ \\t]*[^\\s<]')) ~ ', 200)' %}
    {% set step = "case when contains(cut.rest, '<<') then " ~ next_heredoc_cut('cut') ~ ' else cut end' %}
    case
        when contains({{ script }}, '<<') then {{ repeated('greatest(' ~ rounds ~ ', 1)', 'cut', start, step) }}
        else {{ struct_of({'text': script, 'bodies': no_bodies, 'rest': "''"}) }}
    end
{% endmacro %}


{# The script that a cut leaves. #}
{% macro text_after_cut(cut) -%}
    {{ cut }}.text || case when {{ size_of(cut ~ '.bodies') }} < 200 then {{ cut }}.rest else '' end
{%- endmacro %}


{# Moves `rest`, up to its first `<<` outside quotes, to `text`, and that heredoc's body to `bodies`. #}
{% macro next_heredoc_cut(cut) %}
    {# `"$(cat <<EOF … )"`, the usual way to pass a long message, is looked into. A shift in `((…))` is no heredoc. #}
    {% set before_heredoc = '(?s)\\A(?:' ~ [
        '"\\$\\(cat ', '\\A\\s*\\)"', '(?:\\A|\\s)#[^\\n]*', "<?'[^']*'?", '<?"(?:[^"\\\\]+|\\\\.?)*+"?', '\\\\.?',
        '\\(\\([^)]*', '<<<', '<[^<]', '[^<]',
    ] | join('|') ~ ')*+' %}
    {% set delimiter = '\\A<<-?[ \\t]*[\'"\\\\]*([A-Za-z_][\\w.-]*)[\'"\\\\]*' %}

    {% set after_line = 'substring(tail, instr(tail, chr(10)))' %}
    {% set word = first_match('tail', delimiter, 1) %}
    {# The closing line: the word alone, or indented by `<<-`, or with a stray space or the `)` of `$(` after it. #}
    {% set closing %}
        case
            {% for before, after in [('\n', '\n'), ('\t', '\n'), ('\n', ' '), ('\n', ')')] %}
                {% set line = literal(before) ~ ' || word || ' ~ literal(after) %}
                when contains(below, {{ line }}) then {{ line }}
            {% endfor %}
            else chr(2)
        end
    {% endset %}
    {% set with_heredoc = struct_of({
        'text': cut ~ ".text || head || '<<' || chr(2) || cast(" ~ size_of(cut ~ '.bodies') ~ " + 1 as string) || ' '",
        'bodies': 'flatten(' ~ list_of([cut ~ '.bodies', list_of(['body'])]) ~ ')',
        'rest': replace_matches('left(tail, instr(tail, chr(10)) - 1)', delimiter)
            ~ ' || substring(below, length(body) + length(word) + 2)',
    }) %}
    {% set without = struct_of({'text': cut ~ '.text || head || left(tail, 2)', 'bodies': cut ~ '.bodies',
        'rest': 'substring(tail, 3)'}) %}

    {% set found = let({'below': after_line, 'body': 'split_part(below, ' ~ closing ~ ', 1)'}, with_heredoc) %}
    {{ let(
        {'head': first_match(cut ~ '.rest', before_heredoc), 'tail': 'substring(' ~ cut ~ '.rest, length(head) + 1)',
            'word': word},
        "case when word = '' or not contains(tail, chr(10)) then " ~ without ~ ' else ' ~ found ~ ' end'
    ) }}
{% endmacro %}


{# The body of a command's heredoc, or null. #}
{% macro heredoc_of(command, bodies) %}
    case when contains({{ command }}, chr(2))
        then {{ element(bodies, 'cast(' ~ first_match(command, '\\x02(\\d+)', 1) ~ ' as int)') }} end
{% endmacro %}
