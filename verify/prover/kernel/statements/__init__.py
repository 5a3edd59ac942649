"""The trusted part of proofs about sums, vectors, functions, extrema and chance.

A formula that is proved is defined and true. Formulas with random symbols are read at one outcome, the
same throughout a step, outside a set of outcomes of probability 0.

Three things have a value here that the language leaves undefined. None of them reaches a verdict, since
the parts of the claim are shown to be defined in the language's own sense.
- The mean is extended from the integrable variables to all, linearly. So linearity needs no condition,
  and every other fact about a mean asks for `finite(mean)`. A mean given Y is extended so that functions of
  Y come out of it. That is possible by Baer's criterion, since such functions can be pieced together.
- A product is 0 if one factor is 0 and the only undefined factors are logarithms.
- The symbol named `#` and then the name of a convex function is some choice of its subgradients.
"""

from verify.prover.kernel.statements import (
    chance,
    combining,
    cores,
    distributions,
    extrema,
    functions,
    independence,
    logic,
    matrices,
    sums,
    vectors,
)

# Importing one registers its rules.
FAMILIES = (
    logic,
    combining,
    cores,
    sums,
    vectors,
    functions,
    extrema,
    chance,
    independence,
    distributions,
    matrices,
)
