"""Game records: the championship's text format, SGF, links and move lists."""

from hexlab.records.files import file_name, write_records
from hexlab.records.formats import MAX_BYTES, encode_records, parse_records, read_records
from hexlab.records.record import Record

__all__ = [
    "MAX_BYTES",
    "Record",
    "encode_records",
    "file_name",
    "parse_records",
    "read_records",
    "write_records",
]
