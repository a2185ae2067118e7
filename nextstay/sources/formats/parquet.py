"""Parquet files, a few rows at a time."""

import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet

from nextstay.sources.files import File
from nextstay.sources.formats.nested import nested_rows
from nextstay.sources.formats.rows import Row
from nextstay.sources.records import Unreadable

_BATCH_ROWS = 256


def read_parquet(file: File) -> Iterator[Row]:
    # A partitioned data set keeps some columns only in its folders' names.
    folders = re.findall(r"([^/=]+)=([^/]*)/", file.name)
    partitions = {key: unquote(value) for key, value in folders if value != "__HIVE_DEFAULT_PARTITION__"}
    try:
        parquet = pyarrow.parquet.ParquetFile(file.stream, buffer_size=1 << 20, pre_buffer=False)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        file.allowance.spend(sum(group.total_byte_size for group in groups))
        batches = (batch.to_pylist() for batch in parquet.iter_batches(_BATCH_ROWS))
        for number, value in enumerate(chain.from_iterable(batches), 1):
            yield from nested_rows(f"{file.name}, row {number}", partitions | value)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise Unreadable(f"{file.name}: it is not a sound Parquet file. Export it again.") from error
