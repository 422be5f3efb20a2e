"""Which of a table's columns is which, and in what unit, going by their headers."""

import re
from dataclasses import replace
from typing import NamedTuple
from unicodedata import normalize

from engine.files.headers import key
from engine.files.tables import InputTable


class Column(NamedTuple):
    place: int
    name: str  # the header, in quotation marks
    meaning: str  # which of the quantity's names it has; empty if it is headed by a unit alone
    unit: str  # empty if unknown


class Quantity:
    def __init__(self, names: str, spellings: dict[str, str], alone: str = "") -> None:
        """Each is words between spaces, best first. Those `alone` are units that head a column."""
        self.names = names.split()
        self.units = {word: unit for unit, words in spellings.items() for word in words.split()}
        self.alone = alone.split()

    def columns(self, sheet: InputTable) -> list[Column]:
        """Those that hold this quantity, the best first."""
        found = []
        for place, header in enumerate(sheet.headers):
            name = f'"{" ".join(header.split())}"'
            beside = self.unit(sheet.units[place])
            words = _words(header)
            for cut in range(1, len(words) + 1):
                meaning, rest = "".join(words[:cut]), " ".join(words[cut:])
                if meaning in self.names and (not rest or self.unit(rest)):
                    column = Column(place, name, meaning, beside or self.unit(rest))
                    found.append((self.names.index(meaning), column))
                    break
            else:
                if (unit := _spelling(header)) in self.alone:
                    rank = len(self.names) + self.alone.index(unit)
                    found.append((rank, Column(place, name, "", beside or self.units[unit])))
        return [column for _, column in sorted(found, key=lambda x: (x[0], not x[1].unit))]

    def unit(self, text: str) -> str:
        """Also of "in km/h", and of the "/ min" that follows a name in science lessons."""
        bare = re.sub(r"^(in |/)", "", text.casefold())
        return self.units.get(_spelling(text)) or self.units.get(_spelling(bare), "")


TIME = Quantity(
    "timestamp time elapsedtime timeelapsed elapsed datetime dateandtime timeofday clocktime clock"
    " t times timer timertime cumulativetime duration zeit tiempo temps tijd",
    {
        "s": "s sec secs second seconds",
        "min": "min mins minute minutes",
        "h": "h hr hrs hour hours",
        "ms": "ms msec millis milliseconds",
        "mm:ss": "mmss mss minsec",
        "hh:mm": "hhmm hmm hmin",
        "hh:mm:ss": "hhmmss hmmss hms",
        "date": "date utc iso8601",
    },
    alone="seconds second secs sec s minutes minute mins min milliseconds hours"
    " hhmmss mmss hhmm date",
)
HEART_RATE = Quantity(
    "heartrate hr pulse pulserate heart heartbeat puls pulso herzfrequenz hf fc hartslag",
    {"bpm": "bpm beatsperminute beatspermin beatsmin beats permin 1permin bpermin countpermin"},
    alone="bpm beatsperminute beatspermin",
)
_SPEED_UNITS = {
    "km/h": "kmperh kmh kph kmph kmperhr kmhr kmperhour kmh1 kilometresperhour kilometersperhour",
    "m/s": "mpers ms mps ms1 mpersec metrespersecond meterspersecond",
    "mph": "mph miperh milesperh milesperhour",
    "min/km": "minperkm minkm minsperkm minutesperkm perkm mmssperkm minsecperkm",
    "min/mi": "minpermi minmi minpermile minmile minspermile minutespermile permi permile",
}
SPEED = Quantity(
    "enhancedspeed speed velocity runningspeed treadmillspeed beltspeed gpsspeed v"
    " geschwindigkeit velocidad vitesse snelheid",
    _SPEED_UNITS,
    alone="kmperh kmh kph mpers mph",
)
PACE = Quantity("pace runningpace", _SPEED_UNITS, alone="minperkm minpermi minpermile")
DISTANCE = Quantity(
    "distance distances dist totaldistance cumulativedistance distanz distancia afstand",
    {
        "m": "m metre metres meter meters",
        "km": "km kilometre kilometres kilometer kilometers",
        "mi": "mi mile miles",
    },
    alone="metres meters km kilometres kilometers miles",
)
_ANGLES = {"degrees": "deg degrees", "semicircles": "semicircles"}
LATITUDE = Quantity("latitude lat positionlat", _ANGLES)
LONGITUDE = Quantity("longitude lon long lng positionlong", _ANGLES)


def with_units(sheet: InputTable) -> InputTable:
    """Takes in a row of units such as hh:mm:ss or min/mi, which other tables never have."""
    first = [cells[0].strip("()[]") for cells in sheet.columns]
    has_unit = any(quantity.unit(cell) for cell in first for quantity in (TIME, SPEED, HEART_RATE))
    if len(sheet) < 2 or not has_unit or any(re.fullmatch(r"[\d.,:]+", cell) for cell in first):
        return sheet
    return replace(
        sheet,
        units=[unit or cell for unit, cell in zip(sheet.units, first, strict=True)],
        columns=[cells[1:] for cells in sheet.columns],
        row_numbers=sheet.row_numbers[1:],
    )


def _words(header: str) -> list[str]:
    """Those outside brackets. They are kept apart so that "Times" is not taken for time_s."""
    text = re.sub(r"[(\[][^)\]]*[)\]]", " ", normalize("NFKC", header[:100]))
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text)
    return re.findall(r"[^\W_]+|/", text.casefold())


def _spelling(unit: str) -> str:
    return key(unit.replace("/", "per"))
