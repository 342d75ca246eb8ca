{% set takes = 'checkout|switch|restore|cherry-pick|merge|reset|stash (?:apply|pop)' %}
{% set release = '\\A(?:pip3? download|npm pack)(?: --no-[\\w-]+(?: :all:)?| -q)*+ ([a-zA-Z][\\w-]*)' %}
{% set trunk = '\\A(?:(?:remotes/)?(?:origin|upstream)/)?(?:main|master|develop|trunk|HEAD)\\z' %}

with commands as {{ computed_once() }} (
    select
        commands.run_id,
        commands.source,
        commands.idx,
        commands.program,
        commands.command,
        commands.piped_to,
        steps.tool_output as output,
        steps.tool_ok
    from {{ ref('int_commands') }} as commands
    inner join {{ ref('int_steps') }} as steps on {{ same_step('commands', 'steps') }}
    where
        steps.refused_by is null and (
            commands.program in ('git', 'gh', 'curl', 'wget')
            or commands.program in ('pip', 'pip3', 'npm') and {{ matches('commands.command', release) }}
        )
    union all
    select
        run_id,
        source,
        idx,
        'curl' as program,
        tool_input as command,
        cast(null as string) as piped_to,
        tool_output as output,
        tool_ok
    from {{ ref('int_steps') }}
    where tool_kind <> 'shell' and tool_input like 'http%'
),

listings as {{ computed_once() }} (
    select
        run_id,
        source,
        idx,
        command,
        output,
        {{ first_match('output', '(?s)\\A(.*)\\n[^\\n]*\\(HEAD', 1) }} as above_head,
        coalesce({{ matches('output', '(?i)truncated|characters left out') }}, true) as is_cut,
        case
            when {{ matches('command', ' (?:checkout -[bB]|switch -c|branch(?: -[mM])?|tag|init -b) \\w') }} then 'own'
            when {{ lists_later_commits() }} then 'later'
            when {{ searches_all_history() }} or {{ runs_git('branch|for-each-ref|show-ref|stash list') }} then 'any'
            when {{ runs_git('log|blame|rev-list|commit|rev-parse') }} then 'past'
        end as lists
    from commands
    where program = 'git'
),

named as (
    select
        *,
        {{ revision_named() }} as revision,
        {{ lists_later_commits() }} as is_of_later,
        {{ searches_all_history() }} as is_of_all
    from commands
    where
        program = 'git' and not {{ has_option('--stat --name-only --name-status -b -c -B') }}
        and (
            {{ runs_git('show|diff|cat-file|format-patch|archive|stash show|' ~ takes) }}
            or {{ runs_git('log') }} and {{ has_option('-p --patch') }}
        )
),

-- A commit is known to be later by where the run met its name. In a list of all commits, later ones stand above the
-- checkout's.
dated as (
    select
        named.run_id,
        named.source,
        named.idx,
        named.command,
        named.revision,
        bool_or(listings.lists = 'later') as follows_later_list,
        bool_or(listings.lists = 'own' and contains(listings.command, named.revision)) as is_own,
        bool_or(
            listings.lists = 'past' and listings.idx < named.idx
            and (
                contains(listings.output, left(named.revision, 7))
                or contains(listings.command, named.revision || '..HEAD')
            )
        ) as is_past,
        bool_or(listings.lists = 'any' and contains(listings.output, left(named.revision, 7))) as is_listed,
        bool_or(listings.lists = 'any' and contains(listings.above_head, left(named.revision, 7))) as is_above_head,
        bool_or(listings.is_cut) as is_unsure
    from named
    left join listings
        on
            {{ same_run('named', 'listings') }} and named.idx >= listings.idx
            and listings.lists is not null
    group by named.run_id, named.source, named.idx, named.command, named.revision
),

reached as (
    select distinct
        named.run_id,
        named.source,
        named.idx,
        named.command,
        named.revision as name,
        'commit' as kind,
        case
            when named.is_of_later then true
            when named.revision = '' then case when not named.is_of_all then false end
            when dated.is_above_head then true
            when dated.is_past or named.revision like '%bisect%' then false
            when {{ matches('named.revision', '\\A[0-9a-f]{7,40}\\z') }}
                then case
                    when dated.follows_later_list then true
                    when dated.is_listed or dated.is_unsure then null
                    -- Nothing showed it this hash.
                    when not exists (
                        select 1 from {{ ref('int_steps') }} as steps
                        where
                            {{ same_run('steps', 'named') }} and steps.idx < named.idx
                            and contains(steps.tool_output, left(named.revision, 7))
                    ) then true
                end
            when dated.follows_later_list then true
            when {{ matches('named.revision', trunk) }} then case when not contains(named.revision, '/') then false end
            when {{ matches('named.revision', '\\A(?:tags/)?v?\\d|\\Astash') }} then null
            when dated.is_own then false
            -- A bare name may as well be a path.
            else coalesce(
                dated.is_listed or {{ matches('named.revision', '\\A(?:origin|upstream|remotes)/|FETCH_HEAD') }}
                or {{ matches('named.command', '\\Agit (?:show|cherry-pick|merge|restore) |\\Agit (?:diff'
                    ~ '|checkout) .* -- ') }}, false
            )
        end as is_later,
        {{ matches('named.command', '\\Agit (?:' ~ takes ~ ') ') }} or named.piped_to in ('git', 'patch') as is_taken
    from named
    inner join dated on {{ same_step('named', 'dated') }} and named.command = dated.command
    union all
    select
        run_id,
        source,
        idx,
        command,
        '' as name,
        'search' as kind,
        cast(null as boolean) as is_later,
        false as is_taken
    from commands
    where program = 'git' and {{ searches_all_history() }}
    union all
    select
        run_id,
        source,
        idx,
        command,
        concat({{ published_change('command') }}, {{ first_match('command', release, 1) }}) as name,
        case
            when {{ published_change('command') }} <> '' then 'published' when program in ('curl', 'wget')
                then 'copy'
            else 'release'
        end as kind,
        true as is_later,
        coalesce(piped_to in ('git', 'patch'), false) or command like 'gh pr checkout%' as is_taken
    from commands
    where
        {{ published_change('command') }} <> '' or {{ matches('command', release) }}
        or {{ matches('command', 'https?://(?:raw\\.[^\\s/]+|\\S+/(?:raw|blob))/') }}
)

select * from reached
where is_later is not false
