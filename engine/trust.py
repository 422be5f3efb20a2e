"""Which Python code the user has agreed to run. It is never saved, so no file can claim it."""

from engine.errors import InputError

_trusted: set[str] = set()
_trusts_everything = False


class UntrustedError(InputError):
    """Code was needed that the user has not agreed to. The window shows it, and asks."""

    def __init__(self, name: str, code: str) -> None:
        super().__init__(name, code)
        self.name, self.code = name, code

    def __str__(self) -> str:
        return (
            f"{self.name} is Python code, which can do anything that you can; "
            "read it, and add --trust if you agree to run it."
        )


def trust(code: str) -> None:
    """Agree to exactly this text, whatever its file is called."""
    _trusted.add(code)


def trust_everything() -> None:
    global _trusts_everything
    _trusts_everything = True


def is_trusted(code: str) -> bool:
    return _trusts_everything or code in _trusted


def require_trust(name: str, code: str) -> None:
    if not is_trusted(code):
        raise UntrustedError(name, code)
