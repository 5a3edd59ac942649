"""The conditions and terms that several statements share, in LaTeX."""

# Section 3
SET = [r"X \subseteq \{0,1\}^d", r"\gamma \sim N(0, I_d)"]
SPARSE = [*SET, r"\forall x \in X: \sum_{i=1}^d x_i \le k", r"k \ge 1"]
K_SETS = [*SPARSE, r"k \in \mathbb{N}", r"k \le d", r"\text{$X$ holds the vectors with exactly $k$ ones}"]
WIDTH = r"\mathbb{E}[\max_{x \in X} \langle x, \gamma \rangle]"
BOUND = r"\sqrt{2k \log |X|}"
PHI = r"\mathbb{E}[\min_{x \in X} \langle x, z + \eta \gamma \rangle]"
POTENTIAL = [
    r"\eta > 0",
    r"\Phi : \mathbb{R}^d \to \mathbb{R}",
    rf"\text{{$\Phi(z) = {PHI}$ is the potential}}",
]
LOSSES = r"\forall t \ge 1: \theta_t \in [0,1]^d"
GAME = [
    *POTENTIAL,
    LOSSES,
    r"T \in \mathbb{N}",
    r"\mathrm{Regret} \text{ is a random variable}",
    r"\text{Regret is that of Algorithm 1 over $T$ rounds, on losses fixed in advance}",
]
REGRET = r"\mathbb{E}[\mathrm{Regret}]"
TAYLOR = r"\langle \theta_t, \nabla^2 \Phi(\tilde\theta_t) \, \theta_t \rangle"
REMAINDERS = r"\frac12 \sum_{t=1}^T " + TAYLOR

# The Hessian at any point, as equation 4 gives it
LEADER = r"\hat{x} = \arg\min_{x \in X} \langle x, \Theta + \eta \gamma \rangle"
HESSIAN = [r"\eta > 0", LEADER, r"H = \frac{1}{\eta} \mathbb{E}[\hat{x} \gamma^\top]"]
LOSS = r"\theta \in [0,1]^d"
SQUARE = r"H \in \mathbb{R}^{d \times d}"
AT_ANY_POINT = [
    r"\eta > 0",
    SQUARE,
    LOSS,
    rf"\text{{${HESSIAN[2]}$, where ${LEADER}$}}",
]
CURVATURE = r"-\langle \theta, H \theta \rangle"
ENTRIES = r"\sum_{i=1}^d \sum_{j=1}^d |H_{i,j}|"
BY_ENTRIES = CURVATURE + r" = -\sum_{i=1}^d \sum_{j=1}^d \theta_i H_{i,j} \theta_j \le " + ENTRIES
TRACE = r"\operatorname{tr}(H)"
MOMENT = r"\mathbb{E}[\gamma_j \mathbf{1}\{\hat{x} = x\}]"

# Section 4
SIZES = ["d = 4m", r"m, T \in \mathbb{N}", r"\eta > 0"]
PLAY = r"\text{FTPL plays $T$ rounds on the lower-bound set as repaired}"
GAUSSIAN_PLAY = [PLAY, r"\text{the noise is standard normal}", *SIZES]
LOGCONCAVE_PLAY = [PLAY, r"\text{the noise is IID and logconcave, of variance 1}", *SIZES]
REGRETS = (
    r"\text{$R_i$ is the expected regret against adversary $i$, and $R^*$ its supremum over all adversaries}"
)
SUPREMUM = r"R^* \ge \max\{R_1, R_2\}"
CHANCES = r"\text{$p_{t,i}$ is the chance of playing coordinate $i$ in round $t$ against the first adversary}"
EPSILON = r"\epsilon = \min\left\{\frac{\eta}{T \sqrt{2}}, 1\right\}"
ERF = r"\operatorname{erf}\left(\frac{\sqrt{d}}{4\eta}\right)"
FIRST = r"\min\left\{\frac{Td}{16}, \frac{d \eta \sqrt{2}}{32}\right\}"
SECOND = r"\frac{Td}{16} " + ERF
TAIL_BOUND = r"\frac{Td}{16} \left(1 - e^{-\sqrt{2d}/(16\eta)}\right)"
LONG = r"T \ge 10 \sqrt{d}"
RATE = r"d^{5/4} \sqrt{T}"
PRINTED, REPAIRED = ("0.02", "0.05"), ("0.05", "0.02")  # Lemma 11's constants


def smaller_of(constants: tuple[str, str]) -> str:
    """The right side of Lemma 11."""
    return rf"\min\{{{constants[0]} \, Td, \; {constants[1]} \, {RATE}\}}"
