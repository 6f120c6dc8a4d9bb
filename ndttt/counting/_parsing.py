"""Reading a formula, as people type it or publish it. Nothing in it is ever run as code."""

import re
from fractions import Fraction

from ndttt._errors import BadInput, TooLarge
from ndttt._formatting import quoted
from ndttt.counting._expressions import Expression, letters_in, sums_in

MAX_LENGTH = 400
_MAX_DEPTH = 40
_FUNCTIONS = {
    "binomial": "C",
    "binom": "C",
    "choose": "C",
    "comb": "C",
    "factorial": "!",
    "pow": "^",
}
_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?|\.\.|//|[a-z]+|\S")
_INFIX = {"⊘": "/", "¦": "C"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_SPELLINGS = [
    (r"\\(?:left|right|limits|displaystyle|textstyle|bigg?[lr]?|q?quad)\b", " "),
    (r"\\[,;:! ()\[\]]|\$|</?math>|`", " "),
    (r"[ .,;]+(?=[ }]*$)", ""),
    (r"\\over\b", " ⊘ "),
    (r"\\choose\b", " ¦ "),
    (r"(\\[dt]?(?:frac|binom)) ?(\w)", r"\1{\2}"),  # LaTeX needs no braces around one character
    (r"(\\[dt]?(?:frac|binom) ?\{(?:[^{}]|\{[^{}]*\})*\}) ?(\w)", r"\1{\2}"),
    (r"\\[dt]?(frac|binom)", r" \1 "),
    (r"\\sum|[σ∑]", " sum "),
    (r"\\ell\b|ℓ", " l "),
    (r"\*\*", "^"),
    (r"\\(?:cdot|times)|[×·⋅]", "*"),
    (r"[−–]", "-"),
    (r"[÷⁄∕]", "/"),
    (r"\bfor (\w) in range\(((?:[^(),]|\([^()]*\))*)\)", r", \1 = 0..\2 - 1"),
    (r"\bfor (\w) in range\(([^(),]*),((?:[^(),]|\([^()]*\))*)\)", r", \1 = \2..\3 - 1"),
    ("(?<![0-9])½", "(1/2)"),
    (r"\.\.\.|…|\bto\b", ".."),
    ("[⁰¹²³⁴⁵⁶⁷⁸⁹ⁿᵈⁱᵏ⁺⁻]+", r"^(\g<0>)"),
]
_LEFT_SIDE = re.compile(  # such as L(n, d) =
    r"([ {]*)([a-zA-Z]+)(?:_\{[a-zA-Z, ]+\}|_[a-zA-Z]+)? ?(?:[(\[][\w, ]+[)\]])? ?:?="
)
_CONDITION = re.compile(  # it must say nothing about any value, except that a(0) = 0
    r"(,|;|,? (for|with|where|when)\b|,? ?\\q?quad)[ $]*"
    r"(\w(, ?\w)? ?(>=?|≥|\\geq?) ?[0-2]|[nd] ?= ?\d+|\w\(0\) ?= ?0)"
    r"((,|;| with| and| )+(\w ?(>=?|≥|\\geq?) ?[0-2]|\w\(0\) ?= ?0))*[ .$]*$"
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿᵈⁱᵏ⁺⁻", "0123456789ndik+-")


def parse(text: str) -> Expression:
    """The tree of `((n+2)^d - n^d)/2` or `sum(C(d,i) n^i, i = 0..d-1)`, or of their LaTeX."""
    if not isinstance(text, str):
        raise BadInput(f'a formula is text such as "((n+2)^d - n^d)/2", not {quoted(text)}')
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"a formula has at most {MAX_LENGTH} characters; shorten it")
    text = without_remarks(text)[0]
    both = {c for c in re.findall(r"\b[A-BD-Z]\b", text) if re.search(rf"\b{c.lower()}\b", text)}
    text = re.sub(r"\w+", lambda word: word[0] if word[0] in both else word[0].lower(), text)
    for pattern, plain in _SPELLINGS:
        text = re.sub(pattern, plain, text)
    if name := _LEFT_SIDE.match(text):
        text = name[1] + text[name.end() :]
        if name[2] not in "cnd" and re.search(rf"\b{name[2]}\(", text):
            raise BadInput("this is a recurrence; give a formula that does not refer to itself")
    parser = _FormulaParser(text.translate(_RAISED))
    tree = parser.expression()
    parser.expect("")
    if stray := sorted(letters_in(tree) & {total[2] for total in sums_in(tree)}):
        raise BadInput(f"the formula uses {stray[0]} outside its sum; give the index a new letter")
    return tree


def without_remarks(text: str) -> tuple[str, str]:
    """A formula without its signature, and apart from it any condition such as "for n > 0"."""
    text = " ".join(text.lstrip("\ufeff").split())
    text = re.sub(r"^%F A\d{6} |\. (- |\[).*\b\d{4}\W*$", "", text)  # as in the OEIS
    start = found.start() if (found := _CONDITION.search(text)) else len(text)
    return text[:start], text[start:].strip(" ,;.$")


class _FormulaParser:
    """Recursive descent, with a method for each level of precedence."""

    def __init__(self, text: str) -> None:
        self.tokens: list[str] = []
        for token in _TOKEN.findall(text):
            if token in ("sum", "frac", *_FUNCTIONS) or not re.fullmatch("[a-z]{2,}", token):
                self.tokens.append(token)
            elif set(token) <= set("ndijk"):  # a product, such as nd
                self.tokens += token
            else:
                raise BadInput(
                    f"the formula has the unknown word {quoted(token)}; "
                    "use n, d, numbers, + - * / ^ !, C(d, i) and sum(term, i = 0..d-1)"
                )
        self.tokens = ["", *reversed(self.tokens)]
        self.depth = 0

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop() if self.tokens[-1] in wanted else None

    def expect(self, wanted: str) -> None:
        if self.take(wanted) is None:
            raise self.surprise(quoted(wanted) if wanted else "an operator or the end")

    def surprise(self, wanted: str) -> BadInput:
        rest = " ".join(reversed(self.tokens)).strip()
        where = f"at {quoted(rest, 30)}" if rest else "at its end"
        return BadInput(f"cannot read the formula {where}; it needs {wanted} there")

    def expression(self) -> Expression:
        """In LaTeX, `a \\over b` and `a \\choose b` take all that is inside their braces."""
        tree = self.terms()
        if sign := self.take(*_INFIX):
            return _INFIX[sign], tree, self.terms()
        return tree

    def terms(self) -> Expression:
        tree = self.product()
        while sign := self.take("+", "-"):
            tree = (sign, tree, self.product())
        return tree

    def product(self) -> Expression:
        tree = self.signed()
        while True:
            ahead = self.tokens[-1]
            operator = self.take("*", "/", "//")
            if not operator and not (ahead[:1].isalnum() or ahead in _CLOSERS):
                return tree
            tree = (operator or "*", tree, self.signed())

    def signed(self) -> Expression:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise TooLarge(f"a formula can be nested at most {_MAX_DEPTH} levels deep; simplify it")
        if sign := self.take("+", "-"):
            tree: Expression = (sign, Fraction(0), self.signed())
        else:
            tree = self.atom()
            for _ in range(_MAX_DEPTH):
                tree = ("!", tree) if self.take("!") else tree
            if self.take("^"):
                tree = ("^", tree, self.signed())
        self.depth -= 1
        return tree

    def atom(self) -> Expression:
        token = self.tokens[-1]
        if token in _CLOSERS:
            return self.arguments(1)[0]
        if not (token[:1].isalnum() and token.isascii()):
            raise self.surprise("a number, n, d or a bracket")
        self.tokens.pop()
        if token == "sum":
            return self.sum()
        if token == "frac" or (token == "binom" and self.tokens[-1] == "{"):
            return ("/" if token == "frac" else "C", *self.arguments(1), *self.arguments(1))
        if token in _FUNCTIONS or (token == "c" and self.tokens[-1] == "("):
            operator = _FUNCTIONS.get(token, "C")
            return (operator, *self.arguments(1 if operator == "!" else 2))
        return token if token.isalpha() else Fraction(token)

    def arguments(self, count: int) -> list[Expression]:
        opener = self.take(*_CLOSERS)
        if not opener:
            raise self.surprise("a bracket")
        trees = [self.expression()]
        while len(trees) < count:
            self.expect(",")
            trees.append(self.expression())
        self.expect(_CLOSERS[opener])
        return trees

    def sum(self) -> Expression:
        """A sum as LaTeX, the OEIS, PARI, SymPy, Maple or Mathematica writes it."""
        if self.take("_"):
            self.expect("{")
            index, first = self.start()
            last = self.expression() if self.take("..") else None
            self.expect("}")
            if last is None:
                self.expect("^")
                last = self.atom()
            return "sum", self.product(), index, first, last
        opener = self.take("(", "[")
        if not opener:
            raise self.surprise("a bracket")
        if self.tokens[-2:-1] == ["="]:
            limits = self.limits()
            self.expect(",")
            term = self.expression()
        else:
            term = self.expression()
            self.expect(",")
            inner = self.take(*_CLOSERS)
            limits = self.limits()
            if inner:
                self.expect(_CLOSERS[inner])
        self.expect(_CLOSERS[opener])
        return "sum", term, *limits

    def limits(self) -> tuple[str, Expression, Expression]:
        index, first = self.start()
        if not self.take("..", ","):
            raise self.surprise("a range such as i = 0..d-1")
        return index, first, self.expression()

    def start(self) -> tuple[str, Expression]:
        index = self.take(*"abefghijklmpqrstuvwxyz")
        if not index or not self.take("=", ","):
            raise self.surprise("an index and its range, such as i = 0..d-1,")
        return index, self.expression()
