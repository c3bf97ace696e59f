"""Stores and drops a model, in one transaction and without touching anything else."""

import datetime
import json
from dataclasses import replace
from importlib import metadata

from sqlfce._engines import Run, constants
from sqlfce._errors import Error, listing
from sqlfce._methods.fitted import Fitted
from sqlfce._routines import routines_for
from sqlfce._sql import Dialect, Query, Table, query, step
from sqlfce._storage import catalog
from sqlfce._storage.header import header_of

_EDGE_COLUMNS = {"attribute_id": int, "bin": int, "lower_edge": float}
_TRIAL_COLUMNS = {"trial": int, "setting": str, "choice": str, "accuracy": float, "chosen": bool}


def stamped(fitted: Fitted, options: str | None = None) -> Fitted:
    """With the time, the package's version, and the training options as JSON."""
    now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    facts = {"trained_at": now, "sqlfce_version": metadata.version("sqlfce")}
    return fitted.adding(facts=facts | ({"options": json.loads(options)} if options else {}))


def contents(dialect: Dialect, fitted: Fitted) -> dict[str, Query]:
    """The query for each table of the model, the header last."""
    edges = [(a.id, place, edge) for a in fitted.attributes for place, edge in enumerate(a.edges, 2)]
    trials = [(n, t.setting, t.choice, t.accuracy, t.chosen) for n, t in enumerate(fitted.trials, 1)]
    parts = {part: query(step("engine/all", table=table)) for part, table in fitted.tables.items()}
    parts["edges"] = query(constants(dialect, "edges", _EDGE_COLUMNS, edges))
    parts["trials"] = query(constants(dialect, "trials", _TRIAL_COLUMNS, trials))
    rows = list(header_of(fitted).items())
    parts[catalog.HEADER] = query(constants(dialect, "header", {"setting": str, "value": str}, rows))
    return parts


def check_free(run: Run, model: str, replace_it: bool) -> list[str]:
    """The parts of the model that is to be replaced, if any."""
    run.check_writable()
    header = catalog.find_header(run, model, catalog.names_in_schema(run))
    if header is None:
        return []
    if not replace_it:
        raise Error(f"model {model!r} exists in {run.label}; pass --replace, or another --model")
    catalog.check_version(model, header)
    return [catalog.HEADER, *catalog.parts_of(header)]  # in the order in which readers lock them


def store(run: Run, model: str, fitted: Fitted, replace_it: bool) -> None:
    old = [catalog.part_table(run, model, part) for part in check_free(run, model, replace_it)]
    parts = contents(run.dialect, fitted)
    tables = {part: catalog.part_table(run, model, part) for part in parts}
    routines = routines_for(run.dialect)
    present, existing = catalog.names_in_schema(run), _routines_named(run, model)
    taken = [t.name for t in tables.values() if t not in old and run.folded(t.name) in present]
    taken += [routine.name for routine, ours in existing.items() if not ours]
    if taken:
        raise Error(
            f"{run.label} already has {listing(taken)}, which sqlfce did not make; choose another --model"
        )
    statements = routines.drop(list(existing))
    statements += routines.create(model, run.stored("").qualifiers, replace(fitted, tables=tables))
    run.progress("Storing", 0, 0)
    run.publish(old, {tables[part]: source for part, source in parts.items()}, statements)


def drop(run: Run, model: str) -> None:
    header = catalog.read_header(run, model, catalog.names_in_schema(run))
    tables = [catalog.part_table(run, model, part) for part in (catalog.HEADER, *catalog.parts_of(header))]
    ours = [routine for routine, is_ours in _routines_named(run, model).items() if is_ours]
    run.publish(tables, {}, routines_for(run.dialect).drop(ours))


def _routines_named(run: Run, model: str) -> dict[Table, bool]:
    """The routines that have a name of this model's, and whether sqlfce made each."""
    wanted = {run.folded(name) for name in routines_for(run.dialect).names(model)}
    return {run.stored(name): ours for name, ours in run.routines().items() if run.folded(name) in wanted}
