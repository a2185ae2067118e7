"""One table, saved in every way, and files that are broken or too big."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nextstay.sources import limits
from nextstay.sources.records import Unreadable

HEADER = ["hotel", "guest_id", "date", "rating", "text"]
ROWS = [
    [
        "Hôtel du Lac",
        101,
        datetime(2024, 1, 31),
        4.5,
        'Très "calme"; propre, et\nbien situé près de la forêt',
    ],
    ["Hôtel du Lac", 102, datetime(2024, 2, 1), 3, "Petit déjeuner médiocre, mais l’accueil était agréable"],
    ["Aurora", None, datetime(2024, 2, 2), 5, None],
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def saved(save):
    stream = io.BytesIO()
    save(stream)
    return stream.getvalue()


def workbook(stream):
    book = openpyxl.Workbook()
    book.active.append(["Exported by the front office"])
    sheet = book.create_sheet("Data")
    for row in (["Guest reviews"], [], HEADER, *ROWS):
        sheet.append([None, *row])
    book.save(stream)


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(stream):
    with tarfile.open(fileobj=stream, mode="w:gz") as tar:
        member = tarfile.TarInfo("../reviews.csv")
        member.size = len(PLAIN.encode())
        tar.addfile(member, io.BytesIO(PLAIN.encode()))


PLAIN = delimited()
SAVINGS = {
    "semicolons.csv": delimited(delimiter=";").replace("4.5", "4,5"),
    "tabs.txt": delimited(delimiter="\t").encode("utf-16"),
    "windows.csv": PLAIN.encode("cp1252"),
    "marked.csv": PLAIN.encode("utf-8-sig"),
    "mac.csv": PLAIN.replace("\r\n", "\r").replace("\n", "\r"),
    "quoted.csv": delimited(quoting=csv.QUOTE_ALL),
    "titled.csv": "sep=,\nHotel reviews,,,,\n\n" + PLAIN + ",,,,\n  \n",
    "headed.csv": delimited([["HOTEL ", "Guest Id", "Date", "RATING", "Text"], *ROWS]),
    "reversed.csv": delimited([row[::-1] for row in (HEADER, *ROWS)]),
    "joined.csv": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "days.csv": delimited([HEADER, *([*row[:2], f"{row[2]:%d/%m/%Y}", *row[3:]] for row in ROWS)]),
    "pandas.csv": PLAIN.replace("101", "101.0").replace(",3,", ",3.0,"),
    "array.json": json.dumps(OBJECTS, default=str, indent=2),
    "lines.txt": "\n".join(json.dumps(item, default=str) for item in OBJECTS),
    "reply.json": json.dumps({"status": "ok", "data": {"items": OBJECTS}}, default=str),
    "columns.json": json.dumps(
        {key: dict(enumerate(item[key] for item in OBJECTS)) for key in HEADER}, default=str
    ),
    "index.json": json.dumps(dict(enumerate(OBJECTS)), default=str),
    "book.xlsx": saved(workbook),
    "table.parquet": saved(lambda stream: pyarrow.parquet.write_table(pa.Table.from_pylist(OBJECTS), stream)),
    "table.csv.gz": gzip.compress(PLAIN.encode()),
    "table.csv.bz2": bz2.compress(PLAIN.encode()),
    "table.csv.xz": lzma.compress(PLAIN.encode()),
    "table.tgz": saved(tarred),
    "nested.zip": zipped(
        {"a/book.xlsx": saved(workbook), "README.md": "# Hotel", "__MACOSX/._a": "\0", "x.txt": "Hi"}
    ),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_a_table_gives_the_same_records_however_it_was_saved(understand, name):
    found = understand(SAVINGS[name], name)
    assert [review.text for review in found.reviews] == [row[4] for row in ROWS]
    assert found.hashes == understand(PLAIN).hashes


def test_an_encoding_can_be_named(understand):
    assert (
        understand("hotel,rating\nŁódź,4\n".encode("cp852"), encoding="cp852").hotels[0].hotel_name == "Łódź"
    )


def test_reviews_nested_in_their_hotels_are_rows(understand):
    review = {"id": 9, "author": {"id": 10**20}, "rating": 4, "subratings": [{"name": "Service", "value": 2}]}
    hotels = [
        {"id": 1, "name": "Aurora", "city": "Porto", "rating": 4.4, "reviews": [review, review | {"id": 8}]}
    ]
    first, second = understand(json.dumps(hotels), "hotels.json").reviews
    assert (first.hotel_key, first.review_key, first.guest_key, second.review_key) == (
        "1",
        "9",
        str(10**20),
        "8",
    )
    assert (first.rating, first.criteria) == (4, {"service": 2})


AURORA = {"id": 7, "name": "Aurora", "city": "Porto"}
RATED = {"hotel_id": 7, "rating": 4}


def test_an_object_may_hold_a_list_for_each_table(understand):
    dump = {"hotels": [AURORA], "bookings": [{"hotel_id": 7, "guest_id": "g1"}], "reviews": [RATED]}
    found = understand(json.dumps(dump), "dump.json")
    assert (found.hotels[0].hotel_name, len(found.bookings), len(found.reviews)) == ("Aurora", 1, 1)


@pytest.mark.parametrize(
    "dump",
    [
        {"hotels": [AURORA], "ratings": [RATED, RATED]},
        {"properties": [AURORA], "reviews": [RATED, RATED], "photos": [{"id": 1}] * 3},
        {"data": {"hotels": [AURORA], "reviews": [RATED, RATED]}},
        {"hotels": [AURORA], "hotel_reviews": {"data": [RATED, RATED]}},
        {"hotels": {"data": [AURORA]}, "reviews": {"data": [RATED, RATED]}},
        {"hotel": AURORA, "reviews": [{"rating": 4}] * 2, "users": [{"id": 1, "age": 30}]},
        {"hotel": AURORA, "reviews": [{"rating": 4}] * 2, "ratings": [{"name": "Service", "value": 4.5}]},
    ],
)
def test_the_lists_of_an_object_are_found_by_their_names(understand, dump):
    found = understand(json.dumps(dump), "dump.json")
    assert (found.hotels[0].hotel_name, found.rejects) == ("Aurora", [])
    assert [(review.hotel_key, review.rating) for review in found.reviews] == [("7", 4)] * 2


@pytest.mark.parametrize(("sheet", "hotel"), [("Sheet1", "St.Anne"), ("Reviews", "St.Anne"), ("Sol", "Sol")])
def test_a_hotel_is_named_after_its_sheet_or_else_its_workbook(understand, sheet, hotel):
    book = openpyxl.Workbook()
    book.active.title = sheet
    for row in (["rating", "text"], [4, "Quiet"]):
        book.active.append(row)
    assert understand(saved(book.save), "St.Anne.xlsx", hotel_per_file=True).hotels[0].hotel_name == hotel


def test_a_hotels_photos_are_no_table_and_its_id_is_no_reviews(understand):
    hotel = AURORA | {"photos": [{"id": 1}], "reviews": [{"rating": 4}, {"rating": 5}]}
    found = understand(json.dumps({"hotel": hotel}), "dump.json")
    assert [hotel.hotel_name for hotel in found.hotels] == ["Aurora"]
    assert [review.review_key for review in found.reviews] == [None, None]


def test_json_lines_are_known_under_a_title(understand):
    found = understand("Our reviews\n" + f"{json.dumps(RATED)}\n" * 3, "export.txt")
    assert (len(found.reviews), len(found.rejects)) == (3, 1)


def test_a_partitions_folder_gives_its_column(understand):
    part = saved(lambda stream: pyarrow.parquet.write_table(pa.table({"rating": [4]}), stream))
    (review,) = understand(zipped({"hotel=Casa%20Verde/part-0.parquet": part}), "reviews.zip").reviews
    assert review.hotel_key == "Casa Verde"


def test_two_stray_quotes_between_tabs_do_not_swallow_the_rows_between(understand):
    found = understand('hotel\trating\ttext\nA\t4\t"Boutique\nA\t5\tFine\nA\t3\tThe TV was 32"\n')
    assert ([review.text for review in found.reviews], len(found.rejects)) == (["Fine", 'The TV was 32"'], 1)


def test_an_array_longer_than_its_window_is_read_whole(understand):
    items = [{"hotel": "Aurora", "text": f"{number} " + "long " * 1_000} for number in range(2_000)]
    found = understand(json.dumps(items), "long.json")
    assert [review.text.split()[0] for review in found.reviews] == [str(number) for number in range(2_000)]


def test_a_broken_row_costs_only_itself(understand):
    found = understand(
        'hotel,text,rating\nAurora,"never closed,1\nAurora,fine,2\nAurora,"two\nlines",3\n'
        'Aurora,one, too many,4\nAurora,"Grand" it is not,5\nstray\n'
    )
    assert [review.rating for review in found.reviews] == [2, 3, 5]
    assert [(reject.place, reject.reason) for reject in found.rejects] == [
        ("export.csv, line 2", "a quote is never closed"),
        ("export.csv, line 6", "the row has 4 fields and the header has 3"),
        ("export.csv, line 8", "the row has 1 fields and the header has 3"),
    ]


GOOD_LINE = '{"hotel": "Aurora", "rating": 4}\n'


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (
            "a.csv",
            "hotel,text\nAurora,{}\nAurora,Fine\n".format("x" * (limits.FIELD_CHARS + 1)),
            "a field is longer",
        ),
        (
            "a.csv",
            "hotel,text\nAurora,{}\nAurora,Fine\n".format("x" * 2 * limits.RECORD_CHARS),
            "record is longer",
        ),
        (
            "a.csv",
            "hotel,guest_id,text\nAurora,{},Odd\nAurora,g1,Fine\n".format("7" * 501),
            "an id is longer",
        ),
        ("a.csv", "hotel_id,hotel,text\n1,{},Odd\n2,Sol,Fine\n".format("x" * 2_001), "a name or address"),
        ("a.jsonl", GOOD_LINE + '{"a":' * 40 + "1" + "}" * 40, "nested more than 32"),
        ("a.jsonl", GOOD_LINE + '{"a":' + "[" * 100_000, "nested more than 32"),
        ("a.jsonl", '{"hotel": "Aur\n' + GOOD_LINE, "not valid JSON"),
        ("a.json", f"[{GOOD_LINE}, 7]", "no named fields"),
    ],
    ids=lambda value: value[:20],
)
def test_a_record_past_a_limit_is_set_aside_and_the_rest_load(understand, name, content, reason):
    found = understand(content, name)
    assert len(found.reviews) == len(found.rejects) == 1
    assert reason in found.rejects[0].reason
    assert len(found.rejects[0].record or "") <= 2_000


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bomb.gz", gzip.compress(bytes(2_000_000)), "unpacks to more than 100 times"),
        ("bomb.zip", zipped({f"{number}.csv": bytes(2_000_000) for number in range(2)}), "unpacks to more"),
        ("bomb.xlsx", zipped({"[Content_Types].xml": bytes(2_000_000)}), "unpacks to more"),
        (
            "deep.zip",
            zipped({"a": zipped({"b": zipped({"c": zipped({"d": zipped({"e": "x"})})})})}),
            "nested more",
        ),
        ("cut.csv.gz", SAVINGS["table.csv.gz"][:-20], "cut short"),
        ("cut.tgz", SAVINGS["table.tgz"][:-6], "cut short"),
        ("cut.xlsx", SAVINGS["book.xlsx"][:-100], "cut short"),
        ("cut.parquet", SAVINGS["table.parquet"][:-100], "not a sound Parquet"),
        ("cut.json", SAVINGS["array.json"][:-60], "line 19: it is not valid JSON"),
        ("deep.json", "[" * 100_000, "nested more than 32"),
        ("wide.csv", "hotel," * 6_000, "more than 5,000 columns"),
        ("old.xls", b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as xlsx"),
        ("photo.png", b"\x89PNG\r\n" + bytes(1_000), "not text"),
        ("headless.csv", "7,Aurora,4,My secret\n8,Aurora,5,Fine\n", "no row looks like a header"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_by_name(understand, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR_BYTES", 1_000_000)
    with pytest.raises(Unreadable, match=f"^{name}.*{cause}"):
        understand(content, name)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    name=st.sampled_from(sorted(SAVINGS)),
    at=st.floats(0, 1),
    junk=st.binary(max_size=4),
    cut=st.integers(0, 9),
)
def test_damage_anywhere_gives_records_or_a_refusal(understand, name, at, junk, cut):
    content = SAVINGS[name].encode() if isinstance(SAVINGS[name], str) else SAVINGS[name]
    start = int(at * len(content))
    try:
        found = understand(content[:start] + junk + content[start + cut :], name)
    except Unreadable as refusal:
        assert name in str(refusal)
    else:
        assert len(found.reviews) <= len(ROWS) + 1
