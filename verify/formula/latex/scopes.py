"""Statements that leave unclear for which points or indices they hold."""

from dataclasses import dataclass

from verify.errors import VerifyError
from verify.formula.latex.forms import Misreading
from verify.formula.latex.indices import Use, subscripts, uses
from verify.formula.latex.inference import Inference
from verify.formula.latex.symbols import is_capital
from verify.formula.tree import (
    TRUE,
    Node,
)


@dataclass
class Scopes:
    claim: Node
    whole: Node  # the claim that this one is a step of, or TRUE
    conditions: list[Node]
    inference: Inference

    def refuse_unclear(self) -> None:
        self.refuse_idle_points()
        self.refuse_lone_bounds()
        self.refuse_loose_indices()

    def refuse_idle_points(self) -> None:
        """f(y) >= 0, with y nowhere else, says next to nothing, and was meant for all y."""
        for at, node in enumerate(self.conditions):
            others = (self.claim.free | self.whole.free).union(
                *[part.free for k, part in enumerate(self.conditions) if k != at and part.text != "member"]
            )
            for part in node.walk() if node.signs != ("==",) else ():
                for arg in part.args[1:] if part.kind == "apply" else ():
                    if arg.kind == "variable" and arg.text in node.free - others and arg.text.isalpha():
                        raise VerifyError(
                            rf"{arg.text} occurs in one condition only: begin it with \forall {arg.text}:"
                        )

    def refuse_lone_bounds(self) -> None:
        """0 <= f(x) <= 1, as all that is said of an f which the claim also takes elsewhere."""
        for node in self.conditions:
            is_range = node.text == "member" or (node.kind == "relation" and len(node.args) == 3)
            value = node.args[node.kind == "relation"] if is_range else node
            if value.kind != "apply" or not all(
                a.kind == "variable" and a.text.isalpha() for a in value.args[1:]
            ):
                continue
            name = value.args[0].text
            taken = [p.args[1:] for p in self.claim.walk() if p.kind == "apply" and p.args[0].text == name]
            if sum(name in other.free for other in self.conditions) == 1 and set(taken) - {value.args[1:]}:
                raise VerifyError(rf"the bounds on {name} may hold at one point or at all: say \forall")

    def refuse_loose_indices(self) -> None:
        """A subscript of the claim that no operator binds, though one was plainly meant to."""
        given = {name for node in self.conditions for name in node.free - subscripts(node)}
        binders = [node for node in self.claim.walk() if node.kind == "binder"]
        ends = {name for node in binders for name in node.args[1].free}
        loose = subscripts(self.claim) - given - ends
        for use in uses(self.claim):
            for name in sorted(use.at.free & loose - set(use.scope)):
                for node in binders:
                    bound, _, body = node.args
                    idle = bound.text in use.scope and bound.text not in body.free and not is_capital(name)
                    if idle or bound.text == name:
                        problem = f"{name} is not bound here: the {node.text} runs over {bound.text}"
                        source = self.inference.pieces[0].source
                        raise Misreading(problem, use.at.span or (0, 0), "binding", source)
                if use.at.text == name and not (use.size or is_capital(name) or self.inference.beside):
                    self.refuse_open_end(use)

    def refuse_open_end(self, free: Use) -> None:
        """The j of w_j, beside an operator that takes w up to K."""
        for use in uses(self.claim):
            over = use.scope.get(use.at.text)
            last = over.args[1] if over and over.text == "range" and use.axis == free.axis else TRUE
            if last.kind == "variable" and last.text not in use.scope and not free.scope:
                problem = rf"say whether {free.at.text} \le {last.text}, in a condition"
                raise Misreading(
                    problem, free.at.span or (0, 0), "ambiguity", self.inference.pieces[0].source
                )
