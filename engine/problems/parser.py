"""Reading a formula by recursive descent. From the loosest binding to the tightest:

sum      = product, then any number of (+ or -) product
product  = signed, then any number of (*, / or %) signed, or a power with no sign between: 2x
signed   = any number of + or -, then a power
power    = atom, then perhaps ^ signed
atom     = number | constant | variable | (sum) | |sum| | function(sums) | function 5x

Each rule adds its instructions to the program, and returns its part of the formula written out.
"""

import re
from collections.abc import Sequence

import numpy as np

from engine import limits
from engine.errors import SettingError, suggest
from engine.problems.expression import (
    CONSTANTS,
    FUNCTIONS,
    NEGATE,
    SIGNS,
    Expression,
    Instruction,
)
from engine.problems.tokens import Token, mistake, tokenize

_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}


def parse(formula: str, declared: Sequence[str] = ()) -> Expression:
    """The formula's variables are the declared ones, then any others in alphabetical order."""
    if len(formula) > limits.FORMULA_CHARACTERS:
        raise SettingError(
            "expression",
            f"has {len(formula):,} characters, and the limit is {limits.FORMULA_CHARACTERS:,}.",
        )
    if not formula.strip():
        raise SettingError("expression", "is empty; type a formula, such as x^2 sin x.")
    return _Parser(tokenize(formula, declared), declared).read()


def _alphabetical(name: str) -> list[str]:
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


class _Parser:
    def __init__(self, tokens: list[Token], declared: Sequence[str]) -> None:
        found = {token.text for token in tokens if token.kind == "variable"}
        self.declared = declared
        self.variables = (*declared, *sorted(found - set(declared), key=_alphabetical))
        self.tokens = tokens[::-1]
        self.program: list[Instruction] = []
        self.open: list[str] = [""]  # the brackets that we are inside
        self.depth = 0

    def read(self) -> Expression:
        text = self.sum()
        if self.next.kind != "end":
            raise self.unexpected()
        return Expression(tuple(self.program), self.variables, text)

    @property
    def next(self) -> Token:
        return self.tokens[-1]

    def accept(self, *signs: str) -> str:
        return self.tokens.pop().text if self.next.text in signs else ""

    def factor_follows(self) -> bool:
        if self.next.text == "|":
            return self.open[-1] != "|"
        return self.next.kind in ("function", "constant", "variable") or self.next.text in _CLOSERS

    def sum(self) -> str:
        text = self.product()
        while sign := self.accept("+", "-"):
            text += f" {sign} {self.product()}"
            self.program.append(SIGNS[sign])
        return text

    def product(self) -> str:
        text, sign = self.signed(), ""
        while True:
            divided, sign = sign == "/", self.accept("*", "/", "%")
            if not sign and not self.factor_follows():
                return text
            if divided and not sign:  # show that 1/2x is half of x
                text = f"({text})"
            text += f"{sign or '*'}{self.signed()}"
            self.program.append(SIGNS[sign or "*"])

    def signed(self) -> str:
        self.depth += 1
        if self.depth > limits.FORMULA_NESTING:
            what = f"the formula is nested past the limit of {limits.FORMULA_NESTING} levels."
            raise mistake(self.next.position, what)
        sign = self.accept("+", "-")
        text = sign + (self.signed() if sign else self.atom() + self.exponent())
        if sign == "-":
            self.program.append(NEGATE)
        self.depth -= 1
        return text

    def exponent(self) -> str:
        if not self.accept("^"):
            return ""
        text = self.signed()
        self.program.append(SIGNS["^"])
        return "^" + re.sub(r"^\((\w+)\)$", r"\1", text)

    def atom(self) -> str:
        token, start = self.next, len(self.program)
        if token.text in _CLOSERS:
            (text,) = self.bracketed(most=1)
            if token.text != "|":
                return f"({text})"
            if self.is_constant(start) and self.factor_follows():  # as in |2|x|-1|
                raise mistake(token.position, "it is not clear which bars pair up; use abs( ).")
            self.program.append(FUNCTIONS["abs"])
            return f"abs({text})"
        if token.kind in ("sign", "end"):
            before = f' before "{token.text}"' if token.text else " at the end"
            raise mistake(token.position, f"a number or a variable is missing{before}.")
        self.tokens.pop()
        if token.kind == "function":
            return self.call(token)
        if token.kind == "variable":
            self.check_variable(token)
            self.program.append(self.variables.index(token.text))
        else:
            self.program.append(np.array(CONSTANTS.get(token.text) or float(token.text)))
        return token.text

    def check_variable(self, token: Token) -> None:
        name = token.text
        ahead = self.tokens[:-4:-1]
        numbered = [each.text.isdecimal() or each.text for each in ahead] == ["(", True, ")"]
        if self.next.text == "[" or numbered:
            raise mistake(self.next.position, f"variables have no index; write {name}1, {name}2.")
        is_word = sum(map(str.isalpha, name)) > 1 and name not in self.declared
        if is_word and (self.next.text == "(" or self.next.kind in ("number", "variable")):
            what = f'"{name}" is not a function; {suggest(name, FUNCTIONS)}'
            raise mistake(token.position, what)

    def is_constant(self, start: int) -> bool:
        """Whether the program uses no variable from this instruction on."""
        return not any(isinstance(instruction, int) for instruction in self.program[start:])

    def bracketed(self, most: int) -> list[str]:
        opener = self.tokens.pop()
        self.open.append(opener.text)
        texts = [self.sum()]
        while len(texts) < most and self.accept(","):
            texts.append(self.sum())
        closer = _CLOSERS[self.open.pop()]
        if self.accept(closer):
            return texts
        if self.next.kind == "end":
            raise mistake(opener.position, f'"{opener.text}" is never closed; add "{closer}".')
        raise self.unexpected()

    def call(self, name: Token) -> str:
        operation = FUNCTIONS[name.text]
        # The power of sin²x is read first and applied last.
        start = len(self.program)
        power = self.exponent()
        if "-" in power:
            raise mistake(name.position, "a negative power is ambiguous; write asin x or 1/sin x.")
        raising, self.program = self.program[start:], self.program[:start]
        if self.next.text in ("(", "[", "{"):
            texts = self.bracketed(most=limits.FORMULA_CHARACTERS)
        else:
            texts = [self.bare_argument()]
            joined = self.tokens[-1].position - name.position == len(name.text) + 1
            if joined and self.next.text == "(" and texts[0].isalpha():  # sinn(x), not sin(n) x
                word = name.text + texts[0]
                raise mistake(
                    name.position, f'"{word}" is not a function; {suggest(word, FUNCTIONS)}'
                )
            if self.is_constant(start) and self.next.text in ("*", "(") and name.text != "sqrt":
                what = f"it is not clear how much {name.text} applies to; put that in brackets."
                raise mistake(name.position, what)
        takes_more = name.text in ("min", "max") and len(texts) > 2
        if len(texts) != operation.arity and not takes_more:
            two = f"two values, as in {name.text}(x, 2)."
            wanted = two if operation.arity == 2 else "one value, and decimals take a point: 0.5."
            raise mistake(name.position, f"{name.text} takes {wanted}")
        self.program += [operation] * max(1, len(texts) - 1) + raising
        return f"{name.text}({', '.join(texts)}){power}"

    def bare_argument(self) -> str:
        """The 5x of sin 5x. It ends at a sign, a bracket or the next function."""
        text = self.signed()
        while self.next.kind in ("constant", "variable"):
            text += f"*{self.signed()}"
            self.program.append(SIGNS["*"])
        return text

    def unexpected(self) -> SettingError:
        token = self.next
        if token.kind == "number":
            return mistake(token.position, f"a sign is missing before {token.text}; add * or ^.")
        if token.text == ",":
            return mistake(token.position, "a comma is out of place; decimals take a point: 0.5.")
        return mistake(token.position, f'"{token.text}" closes no bracket of its kind; remove it.')
