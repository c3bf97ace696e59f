"""Rows to score, and a folder to keep them in that is the same to a test on a disk and on the server."""

import random
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.fs import FileSelector, FileSystem


def customers(first, count, labelled=False):
    """Each row follows from its key."""
    rows = []
    for key in range(first, first + count):
        draw = random.Random(key)
        row = {
            "key": key,
            "plan": draw.choice(["basic", "plus", "pro"]),
            "spend": round(draw.random() * 90, 1),
        }
        leaves = (row["plan"] == "basic") != (row["spend"] > 60)
        rows.append(row | ({"class": "leaves" if leaves else "stays"} if labelled else {}))
    return pa.Table.from_pylist(rows)


def by_key(table):
    return sorted(table.to_pylist(), key=lambda row: row["key"])


@dataclass
class Place:
    store: FileSystem
    path: str
    url: str

    def __truediv__(self, name):
        return f"{self.url}/{name}"

    def put(self, name, content):
        """A table as Parquet, or text or bytes."""
        path = f"{self.path}/{name}"
        if self.url == self.path:
            self.store.create_dir(path.rpartition("/")[0])
        with self.store.open_output_stream(path, compression=None) as stream:
            if isinstance(content, pa.Table):
                pq.write_table(content, stream)
            else:
                stream.write(content.encode() if isinstance(content, str) else content)
        return self / name

    def bytes(self, name):
        with self.store.open_input_file(f"{self.path}/{name}") as file:
            return file.read()

    def table(self, name):
        return pq.read_table(f"{self.path}/{name}", filesystem=self.store)

    def remove(self, name):
        self.store.delete_file(f"{self.path}/{name}")

    def files(self, folder=""):
        start = f"{self.path}/{folder}".rstrip("/")
        found = self.store.get_file_info(FileSelector(start, allow_not_found=True, recursive=True))
        return sorted(info.path.removeprefix(start + "/") for info in found if info.is_file)

    def outputs(self, folder):
        return [name for name in self.files(folder) if not name.rpartition("/")[2].startswith("_")]
