"""--no-evidence: a model that stores no training row."""

from sqlfce._engines import Run
from sqlfce._methods.fitted import Fitted
from sqlfce._sql import query, step


def without_rows(run: Run, fitted: Fitted) -> Fitted:
    """Keeps the counts of each code, which drift needs."""
    tables = {"counts": run.save(query(step("engine/all", table=fitted.tables["counts"])))}
    for part in ("patterns", "members"):
        tables[part] = run.save(query(step("engine/all", table=fitted.tables[part], limit=0)))
    return fitted.adding(tables, parameters={"evidence": False})
