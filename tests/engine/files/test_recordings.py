import gzip
import struct
import subprocess
import sys
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from fitdecode.utils import compute_crc
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine import limits
from engine.errors import InputError, SettingError
from engine.files.recordings import UNITS, UnknownUnitError, read_recording, typed_recording

DATA = Path(__file__).parents[4] / "shared" / "data" / "heart-rate"
shared = pytest.mark.skipif(not DATA.is_dir(), reason="needs the public data sets")

PULSES = [90, 100, 110, 120, 130, 140]
RUN = "time (s),speed (km/h),heart rate (bpm)\n" + "\n".join(
    f"{second},9,{pulse}" for second, pulse in enumerate(PULSES)
)
METRE = 180 / np.pi / 6_371_000  # in degrees along a meridian


def fit(speed=2500):
    """Records of a timestamp, a heart rate and a speed in mm/s."""
    body = struct.pack("<3BHB9B", 0x40, 0, 0, 20, 3, 253, 4, 0x86, 3, 1, 2, 6, 2, 0x84)
    for second, pulse in enumerate([255, *PULSES]):
        body += struct.pack("<BIBH", 0, 10**9 + second, pulse, speed)
    data = struct.pack("<2BHI4s", 12, 16, 100, len(body), b".FIT") + body
    return data + struct.pack("<H", compute_crc(data))


def tcx(motion="<Extensions><x:TPX><x:Speed>2.5</x:Speed></x:TPX></Extensions>"):
    points = "".join(
        f"<Trackpoint><Time>2024-03-04T10:00:0{second}Z</Time>{motion.format(2.5 * second)}"
        f"<HeartRateBpm><Value>{pulse}</Value></HeartRateBpm></Trackpoint>\n"
        for second, pulse in enumerate(PULSES)
    )
    lap = f"<Lap><DistanceMeters>99</DistanceMeters><Track>{points}</Track></Lap>"
    return f'<?xml version="1.0"?><TrainingCenterDatabase>{lap}</TrainingCenterDatabase>'.encode()


def gpx(metres=(0, 2.5, 5, 7.5, 10, 12.5)):
    points = "".join(
        f'<trkpt lat="{50 + north * METRE}" lon="8"><time>2024-03-04T10:00:{second:02}+01:00</time>'
        f"<extensions><a:T><a:hr>{PULSES[second % 6]}</a:hr></a:T></extensions></trkpt>"
        for second, north in enumerate(metres)
    )
    return f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>".encode()


def zipped(files):
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def table(header="time (s),speed (km/h),hr", times=range(6), speeds=(9,) * 6, pulses=None):
    rows = zip(times, speeds, pulses or PULSES * 99, strict=False)
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


FILES = {
    "fit": fit(),
    "fit.gz": gzip.compress(fit(), mtime=0),
    "zip": zipped({"1.FIT": fit(), "__MACOSX/._1.fit": b""}),
    "tcx": tcx(),
    "tcx by distance": tcx("<DistanceMeters>{}</DistanceMeters>"),
    "tcx with zero speed": tcx("<DistanceMeters>{}</DistanceMeters><Speed>0</Speed>"),
    "tcx from Strava": gzip.compress(b"          " + tcx(), mtime=0),
    "tcx in UTF-16": tcx().decode().encode("utf-16"),
    "gpx": gpx(),
    "csv": RUN.encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(data, **units):
        (tmp_path / "run").write_bytes(data)
        return read_recording(tmp_path / "run", units)

    return read


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_run(read, name):
    assert read(FILES[name]).recording.as_csv() == RUN


REFUSED = {
    "cut short": fit()[:-9],
    "damaged FIT": fit()[:40] + b"\x07" + fit()[41:],
    "cut short at line 6": tcx()[:-80],
    "damaged, cut short or locked": FILES["fit.gz"][:-12],
    "holds 2 FIT": zipped({"a.fit": fit(), "b.fit": fit()}),
    "holds no FIT": gzip.compress(RUN.encode(), mtime=0),
    "DOCTYPE": b'<!DOCTYPE gpx [<!ENTITY a "aa">]><gpx>&a;</gpx>',
    "not TCX or GPX": b'<?xml version="1.0"?><kml/>',
    "not FIT, TCX, GPX or a table": b"\x89PNG\0\0\0",
    "no timed readings": b'<gpx><trkpt lat="1" lon="2"/></gpx>',
    "no heart rate;": gpx().replace(b"a:hr", b"a:cad"),
    "no speed, pace": tcx(""),
    "zero throughout": fit(speed=0),
    "not a ride": fit(speed=9000),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_files_are_refused_with_the_cause(read, cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize("name", ["fit", "tcx", "csv"])
def test_too_many_rows(read, monkeypatch, name):
    monkeypatch.setattr(limits, "READINGS", 5)
    with pytest.raises(InputError, match="limit of 5 rows"):
        read(FILES[name])


def test_too_large_unpacked(read, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 500)
    with pytest.raises(InputError, match="unpacked"):
        read(FILES["tcx from Strava"])


@pytest.mark.parametrize(
    ("header", "speeds"),
    [
        ("time_s,speed_kmh,hr_bpm", [9] * 6),
        ("Seconds,Speed [m/s],PULSE", [2.5] * 6),
        ("timestamp,enhanced_speed,heart_rate", [2.5] * 6),
        ("Time / s,Speed in km/h,Heart rate / bpm", [9] * 6),
        ("elapsedSeconds,km/h,bpm", [9] * 6),
        ("Time,Speed,HR\ns,mph,bpm", [9 / 1.609344] * 6),
        ("Time,Speed,HR\nseconds,kph,1/min", [9] * 6),
        ("t (s),Pace (min/km),HR", ["6:40", "6'40", "0:06:40", "06:40:00", 20 / 3, "--:--"]),
        ("t (s),Pace (min/mi),HR", [1.609344 * 20 / 3] * 6),
        ("t (s),Distance (km),HR", np.arange(6) * 0.0025),
    ],
)
def test_units_in_headers(header, speeds):
    assert typed_recording(table(header, speeds=speeds)).recording.as_csv() == RUN


@pytest.mark.parametrize(
    ("header", "key", "unit"),
    [
        ("Time,Speed (km/h),HR", "time_unit", "min"),
        ("Times,Speed (km/h),HR", "time_unit", "s"),
        ("minute,Speed,HR", "speed_unit", "m/s"),
        ("minute,Pace,HR", "speed_unit", "min/km"),
        ("minute,Distance,HR", "distance_unit", "m"),
    ],
)
def test_a_unit_is_never_guessed(header, key, unit):
    text = table(header, speeds=range(3, 9))
    with pytest.raises(UnknownUnitError, match="does not say its unit") as caught:
        typed_recording(text)
    assert caught.value.key == key
    assert typed_recording(text, {key: unit})


def test_a_unit_must_agree_with_the_file():
    assert typed_recording(RUN, {"speed_unit": "km/h", "time_unit": ""})
    with pytest.raises(SettingError, match=r"is mph, but .* is in km/h"):
        typed_recording(RUN, {"speed_unit": "mph"})


@pytest.mark.parametrize(
    ("times", "step"),
    [
        ("23:59:57 23:59:58 23:59:59 00:00:00 00:00:01", 1),
        ("23:57 23:58 23:59 0:00 0:01", 60),
        ("0:00 1:00 2:00 3:00 4:00", 60),
        ("0 0:30 1:00 1:30 2:00", 30),
        ("00:00:00 00:30:00 01:00:00 01:30:00 02:00:00", 30),  # the same, from a spreadsheet
        ("59:58 59:59 1:00:00 1:00:01 1:00:02", 1),
        ("59:58.0 59:59.0 00:00.0 00:01.0 00:02.0", 1),
        ("11:58am 11:59am 12:00pm 12:01pm 12:02pm", 60),
        ("1/2/24_23:58 1/2/24_23:59 2/2/24_0:00 2/2/24_0:01 2/2/24_0:02", 60),
        ("1700000000000 1700000000500 1700000001000 1700000001500 1700000002000", 0.5),
        ("45355.5 45355.501 45355.502 45355.503 45355.504", 86.4),
        ("4 3 2 1 0", 1),
    ],
)
def test_times(times, step):
    cells = [cell.replace("_", " ") for cell in times.split()]
    recording = typed_recording(table("timestamp,speed (km/h),hr", cells)).recording
    assert recording.time == pytest.approx(step * np.arange(5))


def test_a_clock_that_could_be_either_is_asked_about():
    text = table("Time,speed (km/h),hr", [f"10:0{last}" for last in range(6)])
    with pytest.raises(UnknownUnitError, match="two ways"):
        typed_recording(text)
    assert typed_recording(text, {"time_unit": "h"}).recording.time[-1] == 300
    assert typed_recording(text, {"time_unit": "min"}).recording.time[-1] == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "The readings are empty"),
        ("1,2,3\n4,5,6", "The readings have no row of headers"),
        (table("Laps,Time,Avg HR"), "only averages"),
        (table("time (s),hr,pulse"), "keep one"),
        (table(times=[300, 290, 310, 305, 280, 320]), "row 3: the time goes back"),
        (table(times=[0, 1, "", 3, 4, 5]), "row 4: there is no time"),
        (table(times=[f"0{day}.03.2024 10:00" for day in range(1, 7)]), "list of activities"),
        (table(times=range(4)), "only 4 times"),
        (table(times=range(0, 60_000, 10_000)), "12 hours"),
        (table("t (s),distance (m),hr", speeds=[3, 2, 3, 2, 3, 2]), "total distance"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        typed_recording(text)


def test_dropped_readings_repeats_and_a_pause():
    times = [0, 1, 2, 2, 3, 4, 5, 100, 101, 102]
    speeds = [5, 6, 7, "", "", 9, 99, 11, 12, 13]
    pulses = [0, 90, "", 91, 255, 93, 94, 80, 81, ""]
    recording, remarks = typed_recording(table(times=times, speeds=speeds, pulses=pulses))
    rows = "0,6,90 1,7,91 2,8, 3,9,93 4,10,94 5,0, 99,11,80 100,12,81"
    assert recording.as_csv().split("\n")[1:] == rows.split()
    assert "Counted 1 pause, 94 s in all, as standing still." in remarks


def test_typed_rows_have_no_pauses_and_hold_their_speed():
    text = table(times=[0, 300, 600, 610, 620, 630], speeds=[8, "", 0, "", "", ""])
    assert typed_recording(text).recording.speed.tolist() == [8, 8, 0, 0, 0, 0]


def test_a_rounded_distance_is_spread_out():
    text = table("t (s),miles,hr", range(41), [second // 5 / 100 for second in range(41)])
    assert typed_recording(text).recording.speed == pytest.approx(16.09344 / 5 * 3.6)


@pytest.mark.parametrize("jump", [15, 5000])
def test_a_jump_of_the_gps_is_no_speed(read, jump):
    metres = 2.5 * np.arange(20) + jump * (np.arange(20) == 9)
    assert read(gpx(metres)).recording.speed == pytest.approx(9)


def test_the_readers_are_imported_only_when_used():
    slow = "{'fitdecode', 'bs4', 'pyexpat'}"
    code = f"import sys, engine.files.recordings; sys.exit(bool({slow} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[3])


def check(recording):
    assert recording.time[0] == 0
    assert (np.diff(recording.time) > 0).all()
    assert ((recording.speed >= 0) & (recording.speed <= 40)).all()
    assert np.isfinite(recording.heart_rate[[0, -1]]).all()


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(list(FILES)), st.floats(0, 1), st.integers(0, 30), st.binary(max_size=8))
def test_a_mutilated_file_gives_a_run_or_a_message(read, name, where, lost, added):
    data = FILES[name]
    cut = int(where * len(data))
    with suppress(InputError):
        check(read(data[:cut] + added + data[cut + lost :]).recording)


CELLS = st.sampled_from(
    ["", "0", "-1", "1e308", "-1e308", "1e-320", "7", "999", "5:30", "1:00:00", "2024-03-04", "x"]
)


@settings(max_examples=150)
@given(
    st.sampled_from(["t", "timestamp", "minute", "t (s)"]),
    st.sampled_from(["km/h,x", "min/km,km", "km,x", "lat,lon", "speed,distance"]),
    st.dictionaries(st.tuples(st.integers(0, 7), st.integers(0, 3)), CELLS | st.text(max_size=3)),
    st.fixed_dictionaries({}, optional={key: st.sampled_from(UNITS[key]) for key in UNITS}),
)
def test_any_table_gives_a_run_or_a_message(time, motion, changes, units):
    rows = [[row, row * 0.0001, row * 0.0002, 100] for row in range(8)]
    for (row, column), cell in changes.items():
        rows[row][column] = cell
    text = "\n".join([f"{time},{motion},hr", *(",".join(map(str, row)) for row in rows)])
    with suppress(InputError):
        check(typed_recording(text, units).recording)


@shared
@pytest.mark.parametrize(
    ("name", "readings", "minutes", "lowest", "highest"),
    [
        ("treadmill_ramp_lab.csv", 854, 14.2, 114, 202),
        ("treadmill_steps_2023-01-16.tcx", 208, 18.5, 98, 185),
        ("treadmill_steps_2022-01-10.tcx", 3385, 56.4, 85, 193),
        ("garmin_fenix3_run.tcx", 1223, 20.4, 73, 190),
        ("coros_track_run.fit", 1917, 31.9, 106, 177),
        ("garmin_fenix6_run.gpx", 1232, 20.5, 55, 189),
        ("compressed_speed_run.csv", 754, 64.6, 93, 189),
        ("polar_m400_run.tcx", 3507, 65.1, 45, 168),
        ("fenix6s_run_2021-05-04.csv", 1734, 28.9, 89, 161),
        ("polar_layout_synthetic.csv", 600, 10, 83, 163),
    ],
)
def test_real_exports(name, readings, minutes, lowest, highest):
    recording = read_recording(DATA / name).recording
    check(recording)
    time, pulse = recording.readings
    assert (len(time), round(time[-1] / 60, 1)) == (readings, minutes)
    assert (pulse.min(), pulse.max()) == (lowest, highest)


@shared
@pytest.mark.parametrize("name", ["garmin_fenix3_run.tcx", "compressed_speed_run.csv"])
def test_one_run_in_two_formats(name):
    other, original = read_recording(DATA / name), read_recording((DATA / name).with_suffix(".fit"))
    assert other.recording.as_csv() == original.recording.as_csv()


@shared
def test_uneven_fixes_keep_their_distance():
    recording = read_recording(DATA / "garmin_fenix6_run.gpx").recording
    assert recording.speed[:-1] @ np.diff(recording.time) / 3.6 == pytest.approx(5136, rel=0.02)
