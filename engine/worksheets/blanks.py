"""A blank to fill in: its answer, a hint, and how to judge what someone has typed."""

import re
import unicodedata
from dataclasses import dataclass

from engine.worksheets.rounding import FEWEST_PLACES, HAIR, PLACES

_DECIMAL = r"(\d{1,9}(?:\.\d*)?|\.\d+)"


@dataclass(frozen=True)
class Blank:
    """For a whole number."""

    name: str  # such as "Fitness of individual 2"
    answer: str
    hint: str  # how to get the answer, without giving it away

    def fault(self, typed: str) -> str:
        """What to tell someone who typed this; nothing if it is right."""
        text = "".join(unicodedata.normalize("NFKC", typed).split())
        if not text:
            return f"{self.name} is still empty. {self.hint}"
        complaint = self._complaint(text)
        return complaint and f"{self.name} {complaint}. {self.hint}"

    def _complaint(self, text: str) -> str:
        if re.fullmatch(r"[1-9][,.'’]\d{3}", text) and len(self.answer) > 3:  # 1,170
            text = re.sub(r"\D", "", text)
        if not re.fullmatch(_DECIMAL, text := text.replace(",", ".")):
            return "must be a whole number"
        return "" if float(text) == int(self.answer) else "is not right"


class Bits(Blank):
    def _complaint(self, text: str) -> str:
        digits = re.sub(r"^0b|[|,;._/'-]", "", text)  # people mark the cut, or make groups
        if digits.strip("01"):
            return "must be made of 0 and 1"
        if len(digits) != len(self.answer):
            return f"must have {len(self.answer)} bits, not {len(digits)}"
        return "" if digits == self.answer else "is not right"


@dataclass(frozen=True)
class Share(Blank):
    coarse: tuple[float, float]  # the least and the most that it may be to the fewest places
    fine: tuple[float, float]  # and to those that were asked for

    def _complaint(self, text: str) -> str:
        if (value := _read_share(text)) is None:
            return "must be a number, such as 0.125 or 12.5%"
        slack = 0.5 / 10**PLACES + HAIR  # for those who give more places
        if self.fine[0] - slack <= value <= self.fine[1] + slack:
            return ""
        is_coarse = abs(value - round(value, FEWEST_PLACES)) < HAIR
        if is_coarse and self.coarse[0] - HAIR <= value <= self.coarse[1] + HAIR:
            return ""
        is_close = abs(value - float(self.answer)) < 1 / 10**FEWEST_PLACES
        return f"is close; round it to {PLACES} decimals" if is_close else "is not right"


def _read_share(text: str) -> float | None:
    """0.21, 0,21, .21, 21%, 21 or 7/34."""
    if not (match := re.fullmatch(rf"{_DECIMAL}(%|/[1-9]\d{{0,8}})?", text.replace(",", "."))):
        return None
    value, unit = float(match[1]), match[2]
    if unit == "%" or (not unit and value >= 2):
        return value / 100
    return value / int(unit[1:]) if unit else value
