"""What has been learned of the symbols so far.

A symbol is taken for a real number until some use demands more. Each such lesson is recorded here, and the
formula is read again. Lessons are never withdrawn, so this ends.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from verify.formula.latex.spellings import LETTERS
from verify.formula.tree import INTEGER, NUMBER, Node, Type, variable

UNNAMED = "#"  # starts the name of a dimension that nobody named


class Learned(Exception):
    """The formula must be read again."""


class Slot(NamedTuple):
    """Something with a type: a symbol, or by its `role` an argument, the value or an element of one."""

    name: str
    indices: int = 0
    role: str = ""


@dataclass(frozen=True)
class Typed:
    node: Node
    open: tuple[Slot, ...] = ()  # numbers only for now: any one of them could make this a vector
    row: bool = False  # the transpose of the vector `node`


def letter_of(name: str) -> str:
    """The letter under the accents and fonts of a name."""
    return name.split("_")[0].split("^")[0].rstrip("}'").split("{")[-1]


def is_capital(name: str) -> bool:
    return letter_of(name).lstrip("\\")[:1].isupper()


def is_bold_capital(name: str) -> bool:
    return name[0] != "{" and r"\mathbf" in name.partition("_")[0] and is_capital(name)


def likeliest(slots: tuple[Slot, ...], kind: str) -> Slot:
    """The factor of a product that is the vector or the matrix: authors write the numbers first."""

    def rank(slot: Slot) -> tuple[bool, bool, bool]:
        bold = r"\mathbf" in slot.name or slot.role.startswith("argument")
        return bold, is_capital(slot.name) == (kind == "matrix"), letter_of(slot.name) not in LETTERS

    return max(reversed(slots), key=rank)


class Symbols:
    def __init__(self) -> None:
        self.types: dict[Slot, Type] = {}
        self.random: set[Slot] = set()
        self.driven: set[Slot] = set()  # random only through an equation
        self.iterates: set[str] = set()  # carry an index above, without brackets
        self.partial: set[str] = set()  # functions that are declared on a part of their space
        self.sizes: dict[str, Node] = {}  # what each unnamed dimension has turned out to be
        self.ranges: dict[object, Node] = {}  # the length of each letter or family that runs without limits
        self.shapes: dict[str, list[list[str]]] = {}  # with which each unknown operation is used
        self.unnamed = 0
        self.lessons = 0

    def new_size(self) -> Node:
        self.unnamed += 1
        return variable(f"{UNNAMED}{self.unnamed}", INTEGER)

    def size(self, node: Node) -> Node:
        while node.text in self.sizes:
            node = self.sizes[node.text]
        return node

    def type(self, slot: Slot) -> Type:
        known = self.types.get(slot, NUMBER)
        if any(size.text in self.sizes for size in known.shape):
            known = self.types[slot] = replace(known, shape=tuple(map(self.size, known.shape)))
        return known

    def kind(self, slot: Slot) -> str:
        return self.types[slot].kind if slot in self.types else ""

    def opened(self, *slots: Slot) -> tuple[Slot, ...]:
        return tuple(slot for slot in slots if slot not in self.types)

    def settle(self, slots: tuple[Slot, ...]) -> None:
        """These are numbers for good. Nothing that was built changes."""
        for slot in self.opened(*slots):
            self.types[slot] = NUMBER
            self.lessons += 1

    def again(self) -> Learned:
        self.lessons += 1
        return Learned()

    def learn(self, slot: Slot, type_: Type) -> Learned:
        self.types[slot] = type_
        return self.again()

    def same_size(self, first: Node, second: Node) -> bool:
        """Whether two dimensions are, or can be made, the same."""
        first, second = self.size(first), self.size(second)
        for one, other in ((second, first), (first, second)):
            if one != other and one.text.startswith(UNNAMED):
                self.sizes[one.text] = other
                raise self.again()
        return first == second
