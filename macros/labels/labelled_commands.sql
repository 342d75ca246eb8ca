{# Applies the rules to `commands`, which has the columns of shell_commands. The first that holds is the `purpose`. #}
{% macro labelled_commands(commands, patterns) %}
    with worded as (
        select *, {{ redirected_outputs() }} as outputs
        from {{ commands }}
        cross join {{ patterns }}
    ),

    purposes as (
        select
            *,
            case
                when program = 'cd' then 'other'
                when {{ is_submission() }} then 'submit'
                when {{ is_edit() }} then 'edit'
                when program in ('echo', 'printf') or program = 'cat' and {{ size_of('paths') }} = 0 and command = 'cat'
                    and {{ any_item('redirects', 'redirect', "redirect.operator like '<<%'") }} then 'other'
                when {{ is_explore() }} then 'explore'
                when {{ is_test() }} then case when {{ is_test_probe() }} then 'probe' else 'test' end
                when {{ is_look_around() }} then 'probe'
                when {{ is_vcs() }} then 'vcs'
                when {{ is_setup() }} then 'setup'
                when {{ is_lint() }} then 'lint'
                when {{ is_verify_task() }} then 'verify'
                when {{ is_build() }} then 'build'
                when {{ is_verify() }} then 'verify'
                when {{ prints_remote_page() }} then 'reference'
                else 'other'
            end as purpose
        from worded
    )

    select
        *,
        purpose = 'edit' or {{ holds(also_edits()) }} as edits,
        {{ holds(reads_third_party()) }} as reads_third_party,
        {{ holds(enters_third_party()) }} as enters_third_party,
        {{ waits_on_a_job() }} as waits,
        case when purpose = 'test' then not {{ holds(runs_test_runner()) }} else false end as is_plain_test_script
    from purposes
{% endmacro %}
