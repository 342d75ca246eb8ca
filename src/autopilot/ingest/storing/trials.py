"""Numbers the runs that share an experiment, a variant and a task: from 1, in order of start."""

from itertools import count, filterfalse

from autopilot.ingest.storing.index import Index


def enrol(index: Index, run: str, cohort: str | None, created_ns: int, stated: int | None) -> int | None:
    """Record the runs among which a run is numbered. Returns its number, unless `renumber` has yet to give it one."""
    known = "select cohort, created_ns, stated, number from trials where run = ?"
    before = index.db.execute(known, (run,)).fetchone()
    if before and before[:3] == (cohort, created_ns, stated):
        return stated if before[3] is None else int(before[3])
    if before:
        index.db.execute("delete from trials where run = ?", (run,))
        index.db.execute("insert or ignore into unnumbered values (?)", (before[0],))
    if cohort:
        index.db.execute("insert into trials values (?, ?, ?, ?, ?)", (run, cohort, created_ns, stated, stated))
        index.db.execute("insert or ignore into unnumbered values (?)", (cohort,))
    return stated


def renumber(index: Index) -> None:
    """Number each cohort that has changed, around the numbers that are stated, and have the runs that moved written."""
    for cohort in index.column("select cohort from unnumbered"):
        members = "select run, stated, number from trials where cohort = ? order by created_ns, run"
        trials = index.db.execute(members, (cohort,)).fetchall()
        taken = {stated for _, stated, _ in trials}
        free = filterfalse(taken.__contains__, count(1))
        for run, stated, before in trials:
            if stated is None and (number := next(free)) != before:
                index.db.execute("update trials set number = ? where run = ?", (number, run))
                index.db.execute("update parts set is_pending = 1 where run = ?", (run,))
    index.db.execute("delete from unnumbered")
