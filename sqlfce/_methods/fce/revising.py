"""The search index, after rows have been added or forgotten."""

from dataclasses import replace

from sqlfce._engines import Run
from sqlfce._methods.fce.index import build_index, multipliers
from sqlfce._methods.fitted import Fitted
from sqlfce._methods.revision import Revision
from sqlfce._sql import query, step


def reindexed(run: Run, fitted: Fitted, revision: Revision) -> Fitted:
    # Blocks that were chosen on far fewer patterns may no longer suit them.
    if revision.last_old_pattern is None or fitted.pattern_count > 2 * revision.before.pattern_count:
        return fitted.adding(
            build_index(run, replace(fitted, tables={"patterns": fitted.tables["patterns"]}))
        )
    extending = step(
        "fce/fast/index/extended_postings",
        layout=fitted.layout,
        multipliers=multipliers(fitted.layout),
        last_old_pattern=revision.last_old_pattern,
    )
    postings = run.save(query(extending, **fitted.tables))
    buckets = run.view(query(step("fce/fast/index/buckets"), postings=postings))
    return fitted.adding({"postings": postings, "buckets": buckets})
