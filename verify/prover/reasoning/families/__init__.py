"""The branches of mathematics that the search knows, in the order in which they are asked."""

from verify.prover.reasoning.families.chance import Chance
from verify.prover.reasoning.families.contexts import Contexts
from verify.prover.reasoning.families.extrema import Extrema
from verify.prover.reasoning.families.functions import Functions
from verify.prover.reasoning.families.matrices import Matrices
from verify.prover.reasoning.families.norms import Norms
from verify.prover.reasoning.families.numbers import Numbers
from verify.prover.reasoning.families.recursions import Recursions
from verify.prover.reasoning.families.sums import Sums
from verify.prover.reasoning.families.vectors import Vectors
from verify.prover.reasoning.lifting import Lifts

FAMILIES = (
    Chance(),
    Extrema(),
    Sums(),
    Vectors(),
    Norms(),
    Functions(),
    Matrices(),
    Contexts(),
    Recursions(),
    Lifts(),
    Numbers(),
)
