"""Lists of subjects, and the properties that words give them."""

from dataclasses import replace

from verify.formula.latex import spellings as sp
from verify.formula.latex.binding import run_of
from verify.formula.latex.expressions import Expressions
from verify.formula.latex.forms import Form, is_truth, spanning


class Lists(Expressions):
    def properties(self) -> list[Form]:
        """What follows `is`, each as a `said` form with its parameter."""
        said: list[Form] = []
        while True:
            start, parameter = self.token.span[0], []
            if self.token.kind != "prose":
                parameter = [self.factor()]
                if not self.accept("-"):
                    self.fail(r"expected a property, as in f \text{ is } L\text{-smooth}", parameter[0].span)
            word = self.take().text
            if word == "strongly" and (self.accept("-") or True) and self.accept("convex"):
                said.append(Form("said", "strongly_convex", tuple(parameter), span=self.since(start)))
            elif word == "strictly" and self.token.text in ("positive", "negative"):
                continue
            elif word == "in" and said:
                said.append(Form("said", "member", (self.sum(),), span=self.since(start)))
            elif word in sp.PROPERTIES:
                said.append(Form("said", sp.PROPERTIES[word], tuple(parameter), span=self.since(start)))
                if word == "lipschitz":
                    self.accept("continuous")
                elif self.token.text == "-" and self.peek().text == "valued":
                    self.index += 2
            elif word in ("vector", "vectors", "matrix", "matrices", "function", "functions", "set", "sets"):
                said.append(
                    Form("said", word.rstrip("s").replace("matrice", "matrix"), span=self.since(start))
                )
            elif word not in sp.FILLERS:
                self.fail(f"'{word}' is not a property that can be read", self.since(start))
            elif word in ("a", "an") or (word == "and" and self.continues(0)):
                continue
            elif word == "and":
                self.index -= 1
                return said
            if self.token.text == "," and self.continues(1):
                self.take()
            elif not (self.token.text == "in" or self.continues(0)):
                return said

    def continues(self, ahead: int) -> bool:
        """Whether another property comes next, and not a condition of its own."""
        first = self.peek(ahead)
        if first.kind == "prose":
            return first.text not in sp.KEYWORDS - {"and"} and first.text != "of"
        for token, after in zip(
            self.tokens[self.index + ahead :], self.tokens[self.index + ahead + 1 :], strict=False
        ):
            if token.text == "-" and after.kind == "prose":
                return True
            if token.kind in ("prose", "end") or token.text in sp.RELATIONS or token.text == ",":
                break
        return False

    def grouped(self, items: list[Form]) -> list[Form]:
        """Lists of subjects joined to what is said of them: `a, b > 0`, `0 < a, b < 1`, `t = 1, ..., T`."""
        done: list[Form] = []
        waiting: list[Form] = []
        for item in items:
            counts = bool(done) and done[-1].signs == ("==",) and any(w.kind == "dots" for w in waiting)
            if counts and (run := run_of([done[-1].args[1], *waiting[:-1]], item)):
                numbers = Form("group", r"\{\}", (done[-1].args[1], *waiting, item), span=item.span)
                if run[0] == len(waiting):
                    done[-1], waiting = spanning("relation", [done[-1].args[0], numbers], [r"\in"]), []
                    continue
            if not is_truth(item):
                waiting.append(item)
                continue
            before = done[-1] if done else item
            if done and before.kind == item.kind == "relation" and self.is_split(before, item):
                middle = spanning("group", [before.args[-1], *waiting, item.args[0]])
                done[-1] = spanning(
                    "relation", [*before.args[:-1], middle, *item.args[1:]], [*before.signs, *item.signs]
                )
            elif waiting and _has_subject(item) and all(w.kind != "number" for w in waiting):
                done.append(_with_subjects(item, waiting))
            else:
                done += [*waiting, item]
            waiting = []
        if (
            done
            and waiting
            and done[-1].kind == "relation"
            and not done[-1].args[0].free
            and len(done[-1].args) == 2
        ):
            last = done.pop()
            if last.args[1].kind == "number" and not self.around:
                self.fail("for a comma in a number write a point, or nothing", waiting[0].span)
            return [
                *done,
                spanning(
                    "relation", [last.args[0], spanning("group", [last.args[1], *waiting])], list(last.signs)
                ),
            ]
        return done + waiting

    def is_split(self, before: Form, after: Form) -> bool:
        """Whether two comparisons are the halves of `0 < a, b < 1`."""
        inner, ways = (before.args[-1], after.args[0]), {sign[0] for sign in (*before.signs, *after.signs)}
        if any(side.kind != "name" for side in inner) or inner[0] == inner[1] or ways not in ({"<"}, {">"}):
            return False
        if self.source[before.span[1] : after.span[0]].lstrip()[:1] != ",":
            return False
        plain = not before.args[0].free and not after.args[-1].free
        if not plain and not self.around:
            self.doubt(after.span, "one range for several variables", r"two conditions, with \text{ and }")
        return plain or (self.around[-1:] == ["{"] and not before.args[0].free)


def _has_subject(form: Form) -> bool:
    return form.kind in ("relation", "property", "signature") or form.signs == ("one subject",)


def _with_subjects(form: Form, others: list[Form]) -> Form:
    if form.kind == "all":
        return replace(form, args=tuple(_with_subjects(part, others) for part in form.args))
    subjects = spanning(
        "group", [*others, *(form.args[:1] if form.kind == "relation" else form.args[0].args)]
    )
    return replace(form, args=(subjects, *form.args[1:]), span=(subjects.span[0], form.span[1]))
