import sqlite3
from contextlib import closing

MONDAY = [("kitchen", 12.5), ("garage", 3.25), ("attic", 0.75)]
TUESDAY = [("kitchen", 11.25), ("garage", 4.5), ("attic", 0.75), ("shed", 1.5)]


def test_days_add_up_in_their_own_archive(solution, tmp_path):
    def load(archive, rows):
        day = tmp_path / "day.csv"
        day.write_text("meter,kwh\n" + "".join(f"{meter},{kwh}\n" for meter, kwh in rows))
        return solution.load_day(str(tmp_path / archive), str(day))

    assert [load("home.db", MONDAY), load("office.db", TUESDAY), load("home.db", TUESDAY)] == [3, 4, 7]
    with closing(sqlite3.connect(tmp_path / "home.db")) as db:
        assert sorted(db.execute("SELECT meter, kwh FROM readings")) == sorted(MONDAY + TUESDAY)
