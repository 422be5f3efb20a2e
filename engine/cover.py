"""What a student puts on a hand-in."""

from pydantic import BaseModel, Field

from engine import limits


class Cover(BaseModel, frozen=True, strict=True, defer_build=True):
    author: str = Field(default="", max_length=limits.NAME_CHARACTERS)
    notes: str = Field(default="", max_length=limits.NOTES_CHARACTERS)
