import zipfile
from pathlib import Path

import numpy as np
import pytest

from engine import limits
from engine.errors import InputError
from engine.files.tables import read_table

DATA = Path(__file__).parents[4] / "shared" / "data"
shared = pytest.mark.skipif(not DATA.is_dir(), reason="needs the public data sets")

CLEAN = "Town,Height (m),Rain\nZürich,408.5,1048\nA Coruña,-2.25,\nKöln,1053,839\n"
SAME = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "grouped": CLEAN.replace(",", ";").replace(".", ",").replace("10", "1.0"),
    "quoted thousands": CLEAN.replace("1048", '"1,048"'),
    "spaces": 'Town  Height (m) Rain\nZürich 408,5 1048\n"A Coruña" -2,25  NA\n Köln 1053 839',
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "Weather, by town\nYear,2024\n# Exported: today\n,,\n" + CLEAN,
    "groups": "Place,Measures,\n" + CLEAN,
    "blank rows and columns": "".join(f",{row},,\n\n" for row in CLEAN.splitlines()),
    "units row": CLEAN.replace("Rain\n", "Rain\n,m,mm\n"),
    "total": CLEAN + "Total,1459.25,1887\n",
    "typeset": CLEAN.replace("-", "−").replace(",", " , "),
    "separate accents": CLEAN.replace("ü", "u\u0308"),
    "fenced": f"```csv\n{CLEAN}```\n",
}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "t.csv")

    return read


def assert_clean(sheet):
    assert sheet.headers == ["Town", "Height (m)", "Rain"]
    assert sheet.text(0) == ["Zürich", "A Coruña", "Köln"]
    assert sheet.numbers(sheet.require("altitude", " HEIGHT")).tolist() == [408.5, -2.25, 1053]
    np.testing.assert_array_equal(sheet.numbers(2), [1048, np.nan, 839])
    assert sheet.units[1] == "m"


@pytest.mark.parametrize("form", SAME)
def test_every_form_reads_as_the_clean_one(read, form):
    assert_clean(read(SAME[form]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert_clean(read(CLEAN, encoding))


@pytest.mark.parametrize("word", ["−1", "Москва", "北京", "°±²³µ¼½", "Łódź", "👩‍💻✅"])
def test_utf_8_is_never_taken_for_anything_else(read, word):
    assert read(f"a,b\n{word},2\n").text(0) == [word]


def test_a_workbook(tmp_path):
    def cell(text):
        try:
            kind = f'office:value-type="float" office:value="{float(text)}"'
        except ValueError:
            kind = 'office:value-type="string"' if text else ""
        return f"<table:table-cell {kind}><text:p>{text}</text:p></table:table-cell>"

    def table(name, text):
        rows = ("".join(map(cell, line.split(","))) for line in text.splitlines())
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{body}</table:table>'

    with zipfile.ZipFile(tmp_path / "t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        sheets = table("Notes", "Read me") + table("Data", "Weather\n\n" + CLEAN)
        book.writestr("content.xml", f"<office:spreadsheet>{sheets}</office:spreadsheet>")
    sheet = read_table(tmp_path / "t.ods")
    assert_clean(sheet)
    assert sheet.row_numbers == [4, 5, 6]


def test_no_header(read):
    sheet = read("Results\n\n1,,a\n3,4,b\n5,6,c\n")
    assert not sheet.has_header
    assert sheet.headers == ["Column 1", "Column 2", "Column 3"]
    assert sheet.row_numbers == [3, 4, 5]
    assert [sheet.is_numeric(column) for column in range(3)] == [True, True, False]


def test_a_header_as_numpy_writes_it(read):
    assert read("# x y\n1 2\n3 4\n").headers == ["x", "y"]


def test_words_alone(read):
    sheet = read("Survey\ncolour,class\nTeam 1,+\nNA,-\nNone,-\n")
    assert (sheet.text(0), sheet.text(1)) == (["Team 1", "", "None"], ["+", "-", "-"])


def test_numbers_with_units_do_not_pass_for_categories(read):
    sheet = read("a,b,c\n5 kg,1st,10-19\n6 kg,2nd,20-29\n")
    assert [sheet.is_numeric(column) for column in range(3)] == [True, False, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\ufeff", "is empty"),
        ("a,b\n", "no rows of data"),
        ("a\0b\n", "neither text nor a workbook"),
        ("PK\x03\x04 cut short", "is damaged"),
        ('a,b\n1,2\n\n3,"1,234"\n', 'row 4, under "b": "1,234" could be .* 1234 or 1,2340'),
        ("a;b\n1;1.234\n2;5\n", "row 2.*could be"),
        ("a,b\nx,tall\ny,3\nz,4\nw,5\n", 'row 2, under "b": "tall" is not a number'),
        ("a,b\n1,2\n3,1e999\n", "row 3.*too large"),
        ("a,b\n1,2\n3,4\n5,1_0\n", "row 4.*not a number"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "row 2: found 4 cells where 2"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", "row 3: found 2 cells where 3"),
        ("b\n1,5\n2,5\n", "row 2: the commas could be decimal"),
        ('a,b\n1,2\n"3,4\n5,6\n', "row 3: .*quotation marks"),
        ("a,c\n1,2\n", 'no column named "b"; its columns are a, c'),
        ("b,B (m)\n1,2\n", "could each be"),
    ],
)
def test_mistakes_are_named(read, text, message):
    with pytest.raises(InputError, match=r"t\.csv.*" + message):
        sheet = read(text)
        sheet.numbers(sheet.require("b"))


def test_absent_and_large_files(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Cannot read"):
        read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        read(CLEAN)


@shared
@pytest.mark.parametrize(
    ("name", "rows", "columns", "missing"),
    [
        ("iris", 150, 5, 0),
        ("penguins", 344, 7, 19),
        ("wine", 178, 14, 0),
        ("breast_cancer_wisconsin", 699, 11, 16),
        ("heart_disease", 303, 14, 6),
        ("auto_mpg", 398, 9, 6),
        ("planets", 9, 21, 0),
        ("winequality_red_semicolon", 1599, 12, 0),
    ],
)
def test_published_shapes(name, rows, columns, missing):
    sheet = read_table(DATA / "tables" / f"{name}.csv")
    assert (len(sheet), len(sheet.headers)) == (rows, columns)
    assert sum(sheet.text(column).count("") for column in range(columns)) == missing


@shared
@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("treadmill_ramp_lab", 854),
        ("compressed_speed_run", 754),
        ("fenix6s_run_2021-05-04", 1734),
        ("polar_layout_synthetic", 600),
    ],
)
def test_heart_rate_logs(name, rows):
    sheet = read_table(DATA / "heart-rate" / f"{name}.csv")
    assert np.isfinite(sheet.numbers(sheet.require("heart rate", "hr", "hr bpm"))).sum() == rows
