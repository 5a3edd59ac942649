"""Which symbol is solved for in each condition, so that none depends on itself."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from verify.formula.linear import linear
from verify.formula.operations import MEANS
from verify.formula.tree import Assertion, Node, Type
from verify.models.guessing.rules import HOLE, RAW, Rule, pieces, ways
from verify.models.meaning.continuation import Conditions
from verify.models.meaning.forms import Clause, is_array, is_binder, is_call, is_symbol, rewritten

_LATER = 1000  # than any lag between the indices of a recursion


class Plan:
    def __init__(self, assertion: Assertion, sized: bool = True) -> None:
        self.assertion, self.symbols = assertion, assertion.symbols
        self.conditions = Conditions(assertion.conditions)
        self.parts = [part for node in (assertion.claim, *assertion.conditions) for part in node.walk()]
        self.dimensions = {
            name for part in self.parts for size in _shapes(part.declared) for name in size.free
        }
        self.sizes = self._sizes() if sized else []
        """The integers that shape a model, and are the same for all its candidates."""
        self.rules: dict[str, list[Rule]] = defaultdict(list)
        self._needs: dict[str, dict[str, int]] = defaultdict(dict)
        self._assign()
        self.independent = {x.text for call in self._calls("independent") for x in _listed(call)}
        self.groups = [{x.text for x in _listed(call)} for call in self._calls("independent")]
        self.pairwise = bool(self.groups) and all(len(call.args) == 2 for call in self._calls("independent"))
        self.pooled = bool(self._calls("copies"))
        self.twins = {
            x.text: _listed(call)[0].text for call in self._calls("identical") for x in _listed(call)
        }
        self.given = {
            x.text: x for call in self._calls(*MEANS) for x in _listed(call, 1) if x.declared.random
        }
        self.differentiated = {call.args[0].text for call in self._calls("gradient")}
        sums = [part.args[1] for part in self.parts if is_binder(part, "sum", "prod")]
        self.counted = {x.text for x in sums + [call.args[-1] for call in self._calls("size", "uniform")]}
        """Sets that have to be finite."""
        searches = [
            part for part in self.parts if part.kind == "binder" and not is_call(part.args[1], "range")
        ]
        self.optimised = {name for part in searches for name in part.args[2].free}
        self.extremes = {
            name: 1 if part.text in ("min", "inf", "argmin") else -1
            for part in self.parts
            if is_binder(part, "min", "inf", "argmin", "max", "sup", "argmax") and _is_whole(part.args[1])
            for name in part.args[2].free
        }
        """For what is minimised over a whole space 1, and for what is maximised -1."""

    def _calls(self, *names: str) -> list[Node]:
        return [part for part in self.parts if is_call(part, *names)]

    def _sizes(self) -> list[str]:
        counted = set(self.dimensions)
        for part in self.parts:
            if part.kind == "indexed" or is_call(
                part, "range", "entry", "zeros", "ones", "identity", "cube", "simplex", "copies"
            ):
                counted.update(*[arg.free for arg in part.args[part.text in ("entry", "cube", "copies") :]])
        plain = {name for name, x in self.symbols.items() if x.kind == "variable" and x.declared.whole}
        plain -= {name for name, x in self.symbols.items() if x.declared.random}
        chosen = {c.args[0].text for c in self._calls("member") if is_binder(c.args[1], "argmin", "argmax")}
        tied = [c.free for c in self.assertion.conditions if c.signs == ("==",) and c.free <= plain]
        counted.update(*[names for names in tied if names & counted])
        return sorted(counted & plain - (chosen - self.dimensions))

    def _assign(self) -> None:
        found = dict.fromkeys(piece for condition in self.assertion.conditions for piece in pieces(condition))
        options = [(piece, list(ways(*piece, set(self.sizes)))) for piece in found]
        defined: set[str] = set()

        def rank(rule: Rule) -> tuple[object, ...]:
            whole = rule.defines and not rule.entries and rule.kind != "root" and not rule.narrows
            plain = rule.target.kind == "variable" and rule.target.declared in (
                Type("number"),
                Type("number", whole=True),
            )
            nested = rule.kind == "bound" and rule.trees[0].span is None and rule.trees[0].kind != "number"
            indirect = rule.kind in ("height", "slope", "level") or (rule.defines and (nested or not whole))
            return (
                _vertex(rule.target) in defined or (rule.target.declared.whole and rule.kind == "root"),
                rule.folds,
                indirect and rule.kind != "mean",
                not rule.defines and plain,
                -_lead(rule.target) if rule.defines or not plain else 0,
                rule.narrows,
                ("bound", "mean", "gauge", rule.kind).index(rule.kind),
                nested,
            )

        def urgency(option: tuple[Clause, list[Rule]]) -> tuple[bool, bool]:
            rules = option[1]
            return not rules or (rules[0].kind in ("bound", "root", "gauge") and not rules[0].defines), len(
                rules
            ) > 1

        formulas: dict[Node, Node] = {}
        for (binders, body), rules in sorted(options, key=urgency):
            # A condition on a defined symbol is a condition on what defines it.
            if (opened := rewritten(body, formulas.get)) != body and not any(
                rule.kind == "member" for rule in rules
            ):
                rules += [replace(rule, narrows=True) for rule in ways(binders, opened, set(self.sizes))]
            for rule in sorted(rules, key=rank):
                if self._admits(rule):
                    self.rules[rule.target.text].append(rule)
                    if rule.defines or (
                        rule.kind == "member" and is_binder(rule.trees[0], "argmin", "argmax")
                    ):
                        defined.add(_vertex(rule.target))
                    if rule.defines and rule.kind == "bound" and not rule.entries:
                        formulas[rule.target] = rule.trees[0]
                    break

    def _admits(self, rule: Rule) -> bool:
        """Note what the rule needs, unless the target would then need itself, or a later member of itself."""
        own, needs = _vertex(rule.target), dict[str, int]()
        trees = rule.trees[0].args[1:] if rule.kind == "formula" else (*rule.trees, *rule.guards)
        for tree in trees:
            for symbol, lag in _lags(tree, rule.target, {}):
                if symbol.text in self.symbols and not symbol.text.startswith((HOLE, RAW)):
                    needs[_vertex(symbol)] = max(lag, needs.get(_vertex(symbol), lag))
        reached, pending = dict(needs), list(needs)
        while pending:
            here = pending.pop()
            if here == own:
                if reached[own] >= 0:
                    return False
                continue
            for there, lag in self._needs[here].items():
                if min(reached[here] + lag, _LATER) > reached.get(there, -_LATER):
                    reached[there] = min(reached[here] + lag, _LATER)
                    pending.append(there)
        for vertex, lag in needs.items():
            self._needs[own][vertex] = max(lag, self._needs[own].get(vertex, lag))
        if own != rule.target.text:
            self._needs[rule.target.text].setdefault(own, 0)
        return True


def _vertex(symbol: Node) -> str:
    """A member at a constant index, as a first iterate is, stands apart from its family."""
    constant = symbol.args and all(arg.kind == "number" for arg in symbol.args)
    return " ".join([symbol.text, *[arg.text for arg in symbol.args]]) if constant else symbol.text


def _lead(symbol: Node) -> int:
    return int(sum(form.get("", 0) for arg in symbol.args if (form := linear(arg)) and form.keys() - {""}))


def _lags(node: Node, target: Node, ends: dict[str, Node]) -> Iterator[tuple[Node, int]]:
    """Each symbol of a tree, and how far its index can be ahead of the target's."""
    if node.kind == "binder":
        bound, over, body = node.args
        yield from _lags(over, target, ends)
        inner = ends | {bound.text: over.args[1] if is_call(over, "range") else over}
        yield from (pair for pair in _lags(body, target, inner) if pair[0].text != bound.text)
        return
    if is_symbol(node):
        steps, lag = {name for arg in target.args for name in arg.free}, 0
        if _vertex(node) == node.text and node.args:
            index = next((arg for arg in node.args if arg.free & (steps | set(ends))), node.args[0])
            last = [ends[name] for name in index.free if name in ends]
            ahead = _lead(node) + sum(int((linear(end) or {}).get("", 0)) for end in last) - _lead(target)
            lag = ahead if all(x.free & steps for x in last or [index]) else _LATER
        yield node, lag
    for arg in node.args:
        yield from _lags(arg, target, ends)


def _shapes(type_: Type) -> list[Node]:
    return [*type_.shape, *[size for part in type_.parts for size in _shapes(part)]]


def _listed(call: Node, first: int = 0) -> list[Node]:
    """The symbols among the arguments, or of the families that are spread over them."""
    found = []
    for arg in call.args[first:]:
        while is_binder(arg, "each") or is_call(arg, "entry"):
            arg = arg.args[2 if arg.kind == "binder" else 0]
        found += [
            part
            for part in arg.walk()
            if part.declared.random and (is_array(part) or part is arg or not first)
        ]
    return found


def _is_whole(over: Node) -> bool:
    return is_call(over, "reals") or (is_call(over, "cube") and is_call(over.args[0], "reals"))
