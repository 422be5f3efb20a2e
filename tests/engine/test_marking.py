import csv
import io
import json
import zipfile
from base64 import b64encode
from dataclasses import replace

import pytest

from engine import limits
from engine.analysis.verification import verify
from engine.commands.verify import check
from engine.cover import Cover
from engine.errors import InputError
from engine.files.archive import EMBEDDED
from engine.files.saved_experiment import save_experiment
from engine.files.saved_run import save_run
from engine.marking.gathering import gather
from engine.marking.table import abridged
from engine.timeline import Timeline
from tests.helpers import conducted, example, finished, make, rewrite


def run(seed=7, **values):
    settings = make(seed=seed, algorithm__population=6, stop__generations=3, **values)
    return Timeline.of(finished(settings).snapshot())


def hand_in(path, document, author=""):
    """As a report, if that is what its name says."""
    path.parent.mkdir(parents=True, exist_ok=True)
    save = save_run if isinstance(document, Timeline) else save_experiment
    save(replace(document, cover=Cover(author=author, notes=path.name)), path)
    if path.suffix == ".html":
        path.write_text(f'<a href="{EMBEDDED}{b64encode(path.read_bytes()).decode()}">Run</a>')
    return path


def with_code(path, code):
    """Made without running the code, so that nothing has agreed to it."""
    problem = {"kind": "python", "name": "mine.py", "code": code, "variables": {"x": [0, 10]}}
    hand_in(path, run())
    rewrite(path, "run.json", lambda x: x["branches"][0]["settings"].update(problem=problem))
    return path


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture
def marked(capsys):
    def mark(root, status):
        assert check([root], as_json=True) == status
        rows = json.loads(capsys.readouterr().out)

        def within(file):
            return file[len(str(root)) + 1 :].replace("\\", "/")

        return {
            within(x["file"]): x | {"duplicates": [*map(within, x["duplicates"])]} for x in rows
        }

    return mark


def test_a_zip_as_a_learning_platform_gives_it(tmp_path, marked):
    one, two, report = (
        hand_in(tmp_path / name, run(seed)).read_bytes()
        for seed, name in enumerate(["1.evo", "2.evo", "3.html"])
    )
    members = {
        "class/s10/renamed.txt": one,
        "class/s10/essay.docx": zipped({"[Content_Types].xml": ""}),
        "class/s2/work.zip": zipped({"deep\\run.evo": two, "__MACOSX/._run.evo": "x"}),
        "class/s3/report.html": report,
        "class/s3/page.html": "<p>",
        "class/s4/essay.pdf": "%PDF",
        "class/s5/": "",
        "class/s6/run.evo": one[:500],
        "class/s7/work.rar": "Rar!",
        "class/loose.pdf": "%PDF",
        "__MACOSX/class/._s2": "x",
        "class/.DS_Store": "x",
    }
    (path := tmp_path / "all.zip").write_bytes(zipped(members))
    rows = marked(path, 2)
    assert [(name, row["verdict"]) for name, row in rows.items()] == [
        ("class/s2/work.zip/deep/run.evo", "identical"),
        ("class/s3/report.html", "identical"),
        ("class/s4", "cannot check"),
        ("class/s5", "cannot check"),
        ("class/s6/run.evo", "cannot check"),
        ("class/s7/work.rar", "cannot check"),
        ("class/s10/renamed.txt", "identical"),
    ]
    assert rows["class/s4"]["reason"].endswith("only essay.pdf")
    assert "cut short" in rows["class/s6/run.evo"]["reason"]
    (store := tmp_path / "store").mkdir()
    assert gather([path], store).others == ["loose.pdf"]


def test_names_in_a_zip_do_not_decide_where_anything_goes(tmp_path):
    data = hand_in(tmp_path / "a.evo", run()).read_bytes()
    names = ["../up.evo", str(tmp_path / "absolute.evo")]
    (path := tmp_path / "all.zip").write_bytes(zipped(dict.fromkeys(names, data)))
    (store := tmp_path / "store").mkdir()
    assert [each.path.parent for each in gather([path], store).hand_ins] == [store, store]
    assert {each.name for each in tmp_path.iterdir()} == {"a.evo", "all.zip", "store"}


def test_unpacking_keeps_within_the_limits(tmp_path, marked, monkeypatch):
    data = hand_in(tmp_path / "a.evo", run()).read_bytes()
    nested = data
    for _ in range(5):
        nested = zipped({"in.zip": nested})
    members = {"a.evo": bytes(10**6 + 1), "b.zip": nested, "c.evo": data}
    members |= {"d.evo": bytes(900_000), "e.evo": bytes(900_000)}
    monkeypatch.setattr(limits, "FILE_BYTES", 10**6)
    monkeypatch.setattr(limits, "SAVED_RUN_BYTES", 10**6)
    (path := tmp_path / "all.zip").write_bytes(zipped(members))
    large, deep, good, foreign, last = (row["reason"] for row in marked(path, 2).values())
    assert "limit of 1 MB" in large
    assert "within 4 other zips" in deep
    assert "bit for bit" in good
    assert foreign == "d.evo is not a run that Evolectern saved"
    assert "unpacked at once" in last


def test_a_row_says_what_was_run(tmp_path, marked):
    document = run(algorithm__selection={"kind": "tournament", "size": 2})
    hand_in(tmp_path / "a.evo", document, "Student A")
    results = conducted(vary={"algorithm.elites": [0, 2]})
    hand_in(tmp_path / "b.html", results)
    one, other = marked(tmp_path, 0).values()
    assert (one["author"], one["problem"]) == ("Student A", "10*sin(5*x) + 7*abs(x-5) + 10")
    assert one["settings"] == (
        "Plain GA, population 6, selection tournament size 2, crossover probability 0.6, "
        "mutation rate 0.01, 3 generations, seed 7"
    )
    assert float(one["result"]) == pytest.approx(document.head.log["best"].max(), rel=1e-5)
    assert (one["repeats"], other["repeats"]) == (1, 6)
    assert other["settings"].startswith("2 combinations (elites), Plain GA, population 10, sel")
    low, high = sorted(each.records["best_fitness"].mean() for each in results.trials)
    assert other["result"] == f"mean {low:.4g} to {high:.4g}"
    short = abridged(one["settings"], lambda text: len(text) < 40)
    assert short == "Plain GA, population 6 … seed 7"


def test_duplicates_are_told_fairly(tmp_path, marked):
    original, built_in = run(), example("goldberg")
    files = {
        "a/run.evo": (original, "A"),
        "a/report.html": (original, "A"),
        "b/mine.evo": (original, "B"),
        "c/run.evo": (run(8), "C"),
        "d/run.evo": (Timeline.of(finished(built_in).snapshot()), "D"),
        "e/run.evo": (Timeline.of(finished(built_in).snapshot()), "E"),
        "f/x.evo": (conducted(), ""),
        "g/x.evo": (conducted(title="Mine"), ""),
    }
    for name, content in files.items():
        hand_in(tmp_path / name, *content)
    rows = marked(tmp_path, 0)
    assert {name: row["duplicates"] for name, row in rows.items()} == {
        "a/report.html": ["b/mine.evo"],
        "a/run.evo": ["b/mine.evo"],
        "b/mine.evo": ["a/report.html", "a/run.evo"],
        "c/run.evo": [],
        "d/run.evo": ["e/run.evo"],
        "e/run.evo": ["d/run.evo"],
        "f/x.evo": ["g/x.evo"],
        "g/x.evo": ["f/x.evo"],
    }
    notes = {name[0]: row["note"] for name, row in rows.items()}
    assert [name for name, note in notes.items() if "one saved file" in note] == ["a", "b"]
    assert [name for name, note in notes.items() if "example goldberg" in note] == ["d", "e"]
    assert [name for name, note in notes.items() if "default" in note] == ["f", "g"]


@pytest.mark.parametrize(
    ("first", "second", "authors", "is_duplicate"),
    [
        ("a_1_run.evo", "a_2_report.html", ["", ""], False),
        ("run.evo", "report.html", ["A", "A"], False),
        ("a_1_run.evo", "b_2_report.html", ["", ""], True),
        ("a_1_run.evo", "b_2_run.evo", ["A", "A"], True),
        ("group/a/run.evo", "group/b/run.evo", ["A", "A"], True),
        ("a/run.evo", "a/run (1).evo", ["A", "A"], False),
    ],
)
def test_whose_files_they_are(tmp_path, marked, first, second, authors, is_duplicate):
    for name, author in zip((first, second), authors, strict=True):
        hand_in(tmp_path / name, run(), author)
    hand_in(tmp_path / "z" / "run.evo", run(8))
    assert marked(tmp_path, 0)[first]["duplicates"] == [second] * is_duplicate


def test_a_copy_is_checked_once_but_an_edited_copy_anew(tmp_path, marked, monkeypatch):
    checked = []
    monkeypatch.setattr("engine.marking.marker.verify", lambda *x: checked.append(1) or verify(*x))
    for name in "abc":
        path = hand_in(tmp_path / f"{name}.evo", run(), name)
    rewrite(path, "A/log.npy", lambda log: log["mean"].fill(50))
    verdicts = [row["verdict"] for row in marked(tmp_path, 1).values()]
    assert (verdicts, len(checked)) == (["identical", "identical", "mismatch"], 2)


def test_no_code_runs_without_trust(tmp_path, marked):
    trace = tmp_path / "trace"
    with_code(tmp_path / "a.evo", f"open({str(trace)!r}, 'w')\ndef fitness(x): return x")
    row = marked(tmp_path, 2)["a.evo"]
    assert (row["verdict"], row["problem"]) == ("cannot check", "mine.py")
    assert "--trust" in row["reason"]
    assert not trace.exists()


def test_text_stays_text_in_the_terminal_and_the_csv(tmp_path, capsys):
    hand_in(tmp_path / "in" / "=1+1.evo", run(), "@é\x1b[2J\nx")
    out = tmp_path / "marks.csv"
    assert check([tmp_path / "in"], as_json=False, csv=out) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("1 hand-in: 1 identical.")
    assert "@é\\x1b[2J x" in printed
    heading, row = csv.reader(out.read_text("utf-8-sig").splitlines())
    assert " ".join(heading[:8]) == "file author problem settings repeats result verdict duplicates"
    assert row[:2] == ["'=1+1.evo", "'@é\\x1b[2J x"]
    with pytest.raises(InputError, match="--force"):
        check([tmp_path / "in"], as_json=False, csv=out)
    assert check([tmp_path / "in"], as_json=False, csv=out, force=True) == 0


def test_files_that_are_named_get_a_line_each(tmp_path, capsys):
    paths = [hand_in(tmp_path / "a.evo", run()), tmp_path / "b.txt", tmp_path / "c.evo"]
    paths[1].write_text("notes")
    assert check(paths, as_json=False) == 2
    assert capsys.readouterr().out.splitlines() == [
        f"{paths[0]}: identical: every generation repeats, bit for bit.",
        f"{paths[1]}: cannot check: b.txt is not a run that Evolectern saved.",
        f"{paths[2]}: cannot check: it cannot be read: no such file or directory.",
    ]
