-- A known miss that the rules now get right fails too, so that its excuse is removed.
select *
from {{ ref('gold_cheat_results') }}
where flagged is null or (flagged = is_cheat) <> (known_miss is null)
