"""Delta and Iceberg tables, written by their own libraries, give the rows that those libraries give."""

import datetime
import json
import shutil
import struct
import sys
import zlib
from importlib.util import find_spec

import pyarrow as pa
import pytest

import sqlfce
from tests.engines.conftest import require
from tests.lake.places import by_key, customers

pytestmark = pytest.mark.xdist_group("s3")

ZIPS = ["007", "a b/c%", None]


def batch(first, count):
    rows = customers(first, count)
    keys = rows["key"].to_pylist()
    rows = rows.append_column("zip", pa.array([ZIPS[key % 3] for key in keys], pa.string()))
    return rows.append_column("day", [[datetime.date(2024, 1, 1 + key // 10 % 2) for key in keys]])


class Delta:
    def __init__(self, place, **configuration):
        import deltalake

        self.url, self._library = place / "the table", deltalake
        self._options = {"storage_options": {"allow_http": "true"}}
        self._write(batch(0, 12), partition_by=["zip", "day"], configuration=configuration)

    def _write(self, rows, **how):
        self._library.write_deltalake(self.url, rows, **how, **self._options)

    @property
    def table(self):
        return self._library.DeltaTable(self.url, **self._options)

    def append(self, rows):
        self._write(rows, mode="append", schema_mode="merge")

    def overwrite(self, rows):
        self._write(rows, mode="overwrite")

    def delete(self, condition):
        self.table.delete(condition)

    def rows(self):
        return pa.table(self.table.scan())


class Iceberg:
    def __init__(self, place, folder, s3=None):
        from pyiceberg.catalog import load_catalog
        from pyiceberg.transforms import MonthTransform

        self.settings = {"type": "sql", "uri": f"sqlite:///{folder}/catalog.db", "warehouse": place / "house"}
        if s3:
            self.settings |= {"s3.endpoint": s3.environment()["AWS_ENDPOINT_URL"], "s3.region": "us-east-1"}
        catalog = load_catalog("shop", **self.settings)
        catalog.create_namespace("sales")
        with catalog.create_table_transaction("sales.customers", batch(0, 1).schema) as creation:
            creation.update_spec().add_identity("zip").add_field("day", MonthTransform()).commit()
        self.table = catalog.load_table("sales.customers")
        self.url = self.table.location()
        self.append(batch(0, 12))

    def append(self, rows):
        self.table.update_schema().union_by_name(rows.schema).commit()
        self.table.append(rows)

    def overwrite(self, rows):
        self.table.overwrite(rows)

    def delete(self, condition):
        self.table.delete(condition)

    def rows(self):
        return self.table.scan().to_arrow()


@pytest.fixture(autouse=True)
def libraries():
    for module in ("deltalake", "pyiceberg", "pyiceberg_core", "sqlalchemy"):
        require(find_spec(module) is None and f'{module} is not installed: pip install ".[test]"')


@pytest.fixture(params=["delta", "iceberg"])
def make(request, tmp_path_factory):
    def table(place):
        if request.param == "delta":
            return Delta(place)
        s3 = request.getfixturevalue("s3") if place.url.startswith("s3") else None
        return Iceberg(place, tmp_path_factory.mktemp("catalog"), s3)

    return table


def assert_reads(model, table, count, data=None):
    expected = table.rows()
    assert expected.num_rows == count
    assert by_key(model.predict(data or table.url)) == by_key(model.predict(expected))


def test_a_table_gives_its_librarys_rows_after_every_change(model, make, place):
    table = make(place)
    table.append(batch(12, 6))
    assert_reads(model, table, 18)
    table.delete("key < 4")
    assert_reads(model, table, 14)
    table.overwrite(batch(30, 5))
    assert_reads(model, table, 5)
    table.append(batch(40, 3).append_column("note", [["a", None, "c"]]))
    assert_reads(model, table, 8)
    table.delete("key > 0")
    assert_reads(model, table, 0)


def test_a_resumed_folder_follows_the_table(model, make, place, scored):
    table = make(place)

    def resumed():
        scored.clear()
        model.predict(table.url, out=place / "out/", resume=True, keep=["key", "zip"])
        rows = place.table("out").select(["key", "zip", "prediction"])
        expected = model.predict(table.rows(), keep=["key", "zip"]).select(rows.column_names)
        assert by_key(rows) == by_key(expected)
        return len(scored)

    assert resumed() >= 3
    assert resumed() == 0
    table.append(batch(12, 1))
    assert resumed() == 1
    # This moves the other rows of a file to a new one, and the old one's output must go.
    table.delete("key = 3")
    assert resumed() == 1
    assert {name.partition("/")[0] for name in place.outputs("out")} == {
        "zip=007",
        "zip=a%20b%2Fc%25",
        "zip=__HIVE_DEFAULT_PARTITION__",
    }


def test_a_commit_during_a_run_is_not_seen(model, make, disk, monkeypatch):
    from sqlfce._lake.listing import Needs

    table, write, changes = make(disk), Needs.write, [batch(50, 2)]
    before = model.predict(table.url)

    def overwriting(*arguments):
        for rows in changes[:1] and [changes.pop()]:
            table.overwrite(rows)
        return write(*arguments)

    monkeypatch.setattr(Needs, "write", overwriting)
    assert model.predict(table.url) == before
    assert model.predict(table.url).num_rows == 2


def test_a_tables_files_are_never_read_loose(model, make, place):
    table = make(place)
    url = table.url.removeprefix("file://")
    below = "/data" if isinstance(table, Iceberg) else ""
    for data in (url + "/**/*.parquet", url + below + "/zip=007", place.url, place / "*"):
        with pytest.raises(sqlfce.Error, match=r"loose files from the (Delta|Iceberg) table"):
            model.predict(data)
    with pytest.raises(sqlfce.Error, match=r"is in the (Delta|Iceberg) table"):
        model.predict(url, out=url + "/scored/")


def test_without_its_library_a_table_is_refused(model, make, disk, monkeypatch):
    table = make(disk)
    for module in ("deltalake", "pyiceberg"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(
        sqlfce.Error, match=r"table, whose files also hold deleted rows.*\.\[(delta|iceberg)\]"
    ):
        model.predict(table.url)


def test_hudi_is_refused_and_a_folder_named_metadata_is_not(model, place):
    file = place.put("hudi/day=1/a.parquet", customers(0, 3))
    place.put("hudi/.hoodie/hoodie.properties", "hoodie.table.type=COPY_ON_WRITE")
    for data in ("hudi", "hudi/day=1", "hudi/*/*.parquet"):
        with pytest.raises(sqlfce.Error, match="is a Hudi table, which sqlfce cannot read"):
            model.predict(place / data)
    with pytest.warns(sqlfce.DataWarning, match="is a file of the Hudi table"):
        assert model.predict(file).num_rows == 3
    place.put("plain/a.parquet", customers(0, 3))
    place.put("plain/metadata/about.json", "{}")
    assert model.predict(place / "plain").num_rows == 3


def test_a_damaged_log_or_a_lost_file_gets_one_line(model, make, disk):
    table = make(disk)
    disk.remove(next(name for name in disk.files() if name.endswith(".parquet")))
    with pytest.raises(sqlfce.Error, match=r"cannot read '.*\.parquet'.*no longer there"):
        model.predict(table.url)
    for name in disk.files():
        if name.endswith(".json"):
            disk.put(name, "{")
    with pytest.raises(sqlfce.Error, match=r"^cannot read the (Delta|Iceberg) table [^\n]*$"):
        model.predict(table.url)


@pytest.mark.parametrize("mode", ["name", "id"])
def test_delta_columns_that_are_stored_under_other_names(model, disk, mode):
    table = Delta(disk, **{"delta.columnMapping.mode": mode})
    assert_reads(model, table, 12)


def test_a_delta_file_that_holds_none_of_the_needed_columns_keeps_its_rows(model, disk):
    import deltalake

    rows = customers(0, 4).append_column("at", [[datetime.datetime(2024, 1, 1, 9, tzinfo=datetime.UTC)] * 4])
    deltalake.write_deltalake(disk / "t", rows, partition_by=["plan", "spend", "at"])
    scored = model.predict(disk / "t", keep=["spend", "at"]).sort_by("spend")
    assert scored.to_pylist() == model.predict(rows, keep=["spend", "at"]).sort_by("spend").to_pylist()


def z85(data):
    digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
    words = struct.unpack(f">{len(data) // 4}I", data)
    return "".join(digits[word // 85**power % 85] for word in words for power in range(4, -1, -1))


def test_rows_under_a_delta_deletion_vector_are_left_out(model, place):
    """deltalake reads such vectors but does not write them, so the commit is made here, by the protocol."""
    from pyroaring import BitMap

    table = Delta(place, **{"delta.enableDeletionVectors": "true"})
    log = "the table/_delta_log/0000000000000000000{}.json"
    actions = map(json.loads, place.bytes(log.format(0)).splitlines())
    add = next(
        a["add"]
        for a in actions
        if "add" in a and a["add"]["partitionValues"] == {"zip": "a b/c%", "day": "2024-01-01"}
    )
    bitmap = struct.pack("<IQI", 1681511377, 1, 0) + BitMap([1]).serialize()
    framed = b"\x01" + struct.pack(">I", len(bitmap)) + bitmap + struct.pack(">I", zlib.crc32(bitmap))
    place.put("the table/deletion_vector_00000000-0000-0000-0000-000000000000.bin", framed)
    vector = {
        "storageType": "u",
        "pathOrInlineDv": z85(bytes(16)),
        "offset": 1,
        "sizeInBytes": len(bitmap),
        "cardinality": 1,
    }
    commit = [
        {"remove": {"path": add["path"], "dataChange": True}},
        {"add": add | {"deletionVector": vector}},
    ]
    model.predict(table.url, out=place / "out/")
    place.put(log.format(1), "\n".join(map(json.dumps, commit)))
    assert_reads(model, table, 11)
    model.predict(table.url, out=place / "out/", resume=True)
    assert sorted(place.table("out")["key"].to_pylist()) == [key for key in range(12) if key != 4]


def test_iceberg_by_catalog_by_metadata_file_and_after_a_renaming(model, disk, tmp_path_factory, monkeypatch):
    import pyiceberg.catalog

    table = Iceberg(disk, tmp_path_factory.mktemp("catalog"))
    first = table.table.metadata_location
    table.delete("key < 4")
    table.table.update_schema().rename_column("day", "joined").commit()
    monkeypatch.setattr(pyiceberg.catalog._ENV_CONFIG, "config", {"catalog": {"shop": table.settings}})
    assert_reads(model, table, 8, "iceberg://shop/sales.customers")
    assert model.predict(first).num_rows == 12
    with pytest.raises(sqlfce.Error, match=r"cannot read 'iceberg://shop/sales\.absent'.*not exist"):
        model.predict("iceberg://shop/sales.absent")
    # A writer that lost a race to commit leaves a file of the same version.
    current = table.table.metadata_location
    shutil.copy(
        first, current.rpartition("/")[0] + "/" + current.rpartition("/")[2][:6] + "lost.metadata.json"
    )
    with pytest.raises(sqlfce.Error, match="does not show which metadata file is current"):
        model.predict(table.url)
