"""The watched folder."""

import pytest

HEADER = "hotel,guest_id,date,rating,text\n"


@pytest.fixture
def collect(nightly, tmp_path):
    return lambda **more: nightly.collect(
        **{"kind": "folder", "path": str(tmp_path), "settle_seconds": 0} | more
    )


def export(file, *ratings):
    rows = (f"Heron Inn,g{row},2024-03-04,{rating},{file.stem} {row}\n" for row, rating in enumerate(ratings))
    file.parent.mkdir(exist_ok=True)
    file.write_text(HEADER + "".join(rows))


def test_only_new_and_changed_files_are_read(collect, nightly, tmp_path):
    export(tmp_path / "march.csv", 5, 1)
    collect()
    collect()
    assert nightly.summary == "0 read, 0 new, 0 set aside"
    export(tmp_path / "march.csv", 5, 1, 4)
    export(tmp_path / "later" / "april.csv", 5)
    assert collect()["source"] == "own"
    assert nightly.texts() == ["april 0", "march 0", "march 1", "march 2"]


def test_files_that_are_hidden_unfinished_or_not_data_are_left_alone(collect, nightly, tmp_path):
    for name in (".march.csv", "march.csv.part", "README.md", "april.csv"):
        export(tmp_path / name, 5)
    assert collect(settle_seconds=3600)["status"] == "ok"
    assert nightly.texts() == []
    collect()
    assert nightly.texts() == ["april 0"]


def test_an_unreadable_file_is_reported_each_night_and_does_not_stop_the_others(collect, nightly, tmp_path):
    (tmp_path / "a.csv").write_text("colour,size\nred,4\n")
    export(tmp_path / "b.csv", 5)
    for _ in range(2):
        load = collect()
        assert load["status"] == "failed" and load["message"].startswith("a.csv")
    assert nightly.texts() == ["b 0"]
    export(tmp_path / "a.csv", 5)
    assert collect()["status"] == "ok"


def test_a_bad_days_ratings_are_not_taken_for_another_scale(collect, nightly, tmp_path):
    export(tmp_path / "march.csv", 9, 10, 7)
    collect()
    export(tmp_path / "april.csv", 5, 4, 2)
    assert "Set the collector's scale" in collect()["message"]
    assert collect(scale="1-10")["status"] == "ok"
    assert [row["scale_high"] for row in nightly.rows("select scale_high from nextstay_raw.reviews")] == [
        10
    ] * 6


def test_an_export_that_was_cut_short_and_a_missing_folder_are_reported(collect, nightly, tmp_path):
    export(tmp_path / "all.csv", *[5] * 20)
    collect()
    export(tmp_path / "all.csv", 5)
    assert collect()["status"] == "shrunk"
    assert "there is no folder" in collect(path=str(tmp_path / "unmounted"))["message"]
    assert nightly.rows("select status from recs.sources") == [{"status": "failed"}]
    assert len(nightly.texts()) == 20


def test_a_file_whose_ids_start_again_does_not_replace_earlier_reviews(collect, nightly, tmp_path):
    for month in ("april", "march"):
        (tmp_path / f"{month}.csv").write_text(
            f"review_id,{HEADER}1,{month} Inn,{month},2024-03-04,5,{month}\n"
        )
        load = collect()
    assert load["status"] == "failed" and "review ids" in load["message"]
    assert nightly.texts() == ["april"]


def test_a_file_whose_ids_mean_other_hotels_renames_none(collect, nightly, tmp_path):
    for name in ("Heron Inn", "Alpenhof"):
        (tmp_path / f"{name}.csv").write_text(f"hotel_id,hotel\n1,{name}\n")
        load = collect()
    assert "mean other hotels" in load["message"] and "nextstay.toml" in load["message"]
    assert nightly.rows("select hotel_name from nextstay_raw.hotels") == [{"hotel_name": "Heron Inn"}]


def test_a_source_that_was_removed_is_collected_afresh(collect, nightly, tmp_path):
    export(tmp_path / "march.csv", 5)
    collect()
    nightly.home.database.execute("delete from nextstay_raw.reviews; delete from nextstay_raw.sources")
    collect()
    assert nightly.texts() == ["march 0"]


def test_an_old_file_that_is_touched_or_moved_does_not_undo_a_cancellation(collect, nightly, tmp_path):
    for name, status in (("monday", "confirmed"), ("tuesday", "cancelled"), ("monday", "confirmed")):
        (tmp_path / f"{name}.csv").write_text(f"booking_id,hotel_id,status\nb1,h1,{status}\n")
        collect()
    (tmp_path / "monday.csv").rename(tmp_path / "archived.csv")
    collect()
    newest = nightly.rows("select status from nextstay_raw.bookings order by record_id desc")[0]
    assert newest == {"status": "cancelled"}
