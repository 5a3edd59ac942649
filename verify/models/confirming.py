"""From a candidate that looks good in floats to a model that is judged exactly."""

from collections.abc import Iterator

import numpy as np
from flint import ctx

from verify.models.guessing.building import Builder
from verify.models.guessing.genes import Choices, Genes
from verify.models.guessing.trials import UNUSABLE, Setting, single
from verify.models.meaning.arithmetic import EXACT
from verify.models.meaning.confirmation import certify, failure, meets
from verify.models.meaning.reals import BITS, Unsettled
from verify.models.meaning.unknowns import Prover
from verify.models.witness import Witness, described
from verify.optimise import Arrays

TAILS = ("same", "zero", "top", "bottom")


def confirmed(setting: Setting, arrays: Arrays, pins: Choices, prover: Prover | None) -> Witness | None:
    """An instance of the conditions at which the claim is false or undefined.

    None says that the candidate is certainly no such thing. If that is not known, it raises Unsettled.
    """
    plan, obstacle = setting.plan, None
    for tail in dict.fromkeys([setting.recipe.tail, *TAILS]):
        genes, recipe = Genes(setting.layout, single(arrays), pins), setting.recipe._replace(tail=tail)
        builder = Builder(plan, recipe, genes, EXACT, setting.meter, prover)
        try:
            with ctx.workprec(BITS), np.errstate(all="ignore"):
                found = failure(builder.model, plan.assertion.claim)
                if found and meets(builder.model, plan.conditions.to_check(builder.model)):
                    frozen = certify(builder.model, plan.assertion, plan.conditions, _resting(builder))
                    return described(
                        builder.model, plan.assertion, found, builder.computed, builder.reach, frozen
                    )
        except UNUSABLE as error:
            obstacle = str(error)
        if builder.reach is None:
            break
    if obstacle is not None:
        raise Unsettled(obstacle)
    return None


def _resting(builder: Builder) -> Iterator[set[str]]:
    """Which families may repeat their last member for ever."""
    families, model = builder.plan.conditions.families, builder.model
    computed = {name for name, at in builder.computed if builder.is_tail(name, at)}
    still = set(families)
    for (name, at), x in model.members.items():
        if (
            name in still
            and model.horizon in at
            and isinstance(x, np.ndarray)
            and not families[name].declared.random
        ):
            before = model.members.get((name, tuple(i + -1 if i == model.horizon else i for i in at)), x)
            if not EXACT.certain(EXACT.equal(x, before)):
                still.discard(name)
    objects = {
        name for name, x in families.items() if x.declared.random or x.declared.kind in ("function", "set")
    }
    proposals = [still - computed, still, objects - computed, set(families) - computed]
    yield from map(set, dict.fromkeys(map(frozenset, proposals)))
