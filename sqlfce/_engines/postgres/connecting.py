"""Opens a URL. No message repeats it, or any part of it that may be a piece of the password."""

import os
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from sqlfce._errors import Error, UsageError

_SECONDS_TO_CONNECT = 15
_OLDEST_SERVER = 15


def connect(url: str) -> psycopg.Connection[Any]:
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        given = None
    # An unescaped @ or / in a password spills the rest of it into the host, port or database.
    spilled = url.count("@") > 1 or "/" in url.partition("://")[2].rpartition("@")[0]
    if given is None or spilled:
        raise UsageError(
            "the PostgreSQL URL is malformed; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with "
            "any @, / or % in its parts as %40, %2F or %25, or put the password in PGPASSWORD or ~/.pgpass"
        )
    timeout = os.environ.get("PGCONNECT_TIMEOUT", _SECONDS_TO_CONNECT)
    defaults = {"connect_timeout": timeout, "fallback_application_name": "sqlfce"}
    parameters: dict[str, Any] = defaults | given | {"client_encoding": "utf8"}
    try:
        return psycopg.connect(**parameters, autocommit=True)
    except (psycopg.Error, UnicodeError) as error:
        reason = str(error).partition("\n")[0].removeprefix("connection failed: ")
    # Raised out here, since the driver's exception holds the connection's parameters.
    raise Error(
        f"cannot connect to PostgreSQL: {' '.join(reason.split())}; check --db, and that the server runs"
    )


def check_server(connection: psycopg.Connection[Any], label: str) -> None:
    version = connection.info.server_version // 10_000
    if version < _OLDEST_SERVER:
        raise Error(f"{label} runs on version {version}; sqlfce needs {_OLDEST_SERVER} or later")
    encoding = connection.info.parameter_status("server_encoding")
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise Error(f"{label} has the encoding {encoding}; sqlfce needs a database created with UTF8")
