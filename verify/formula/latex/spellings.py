"""The many ways in which authors spell one thing."""

import unicodedata


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _all_as(meanings: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in meanings.items() for spelling in spellings.split()}


GREEK = {
    c: "\\" + (name.title() if c.isupper() else name)
    for c in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
    for name in [unicodedata.name(c).split()[-1].lower().replace("lamda", "lambda")]
}
TWINS = {rf"\var{name}": "\\" + name for name in ("epsilon", "phi", "theta", "rho", "sigma", "kappa", "pi")}
LETTERS = {*GREEK.values(), *TWINS, r"\ell", r"\hbar"}
SYNONYMS = GREEK | _all_as(
    {
        "<=": r"\le \leq \leqslant \leqq ≤ ⩽ ≦",
        ">=": r"\ge \geq \geqslant \geqq ≥ ⩾ ≧",
        "<": r"\lt \lneq",
        ">": r"\gt \gneq",
        "==": "=",
        ":=": r"\coloneqq \coloneq \triangleq \doteq ≔ ≜",
        "=:": r"\eqqcolon \eqcolon",
        "!=": r"\ne \neq ≠",
        "⪯": r"\preceq \preccurlyeq ≼",
        r"\mid": "∣",
        r"\bigcup": "⋃",
        r"\bigcap": "⋂",
        r"\bmod": r"\mod",
        "⪰": r"\succeq \succcurlyeq ≽",
        "≺": r"\prec",
        "≻": r"\succ",
        r"\in": "∈",
        r"\notin": "∉",
        r"\subseteq": r"\subset ⊆ ⊂",
        r"\sim": "∼",
        r"\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔",
        r"\to": r"\rightarrow \longrightarrow \mapsto \nearrow \searrow \uparrow \downarrow →",
        r"\propto": r"\varpropto ∝",
        r"\setminus": r"\backslash \smallsetminus ∖",
        r"\forall": "∀",
        r"\exists": "∃",
        r"\land": r"\wedge ∧",
        r"\lor": r"\vee ∨",
        r"\neg": r"\lnot ¬",
        r"\cap": "∩",
        r"\cup": "∪",
        "-": "− –",
        "*": r"\ast \star ∗",
        "^": "**",
        r"\cdot": "· ⋅",
        r"\times": "×",
        "/": r"\div ÷",
        ":": r"\colon",
        "'": r"\prime ′",
        "|": r"\vert \lvert \rvert",
        r"\|": r"\Vert \lVert \rVert \parallel ‖ ∥",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        r"\langle": "⟨",
        r"\rangle": "⟩",
        r"\lfloor": "⌊",
        r"\rfloor": "⌋",
        r"\lceil": "⌈",
        r"\rceil": "⌉",
        r"\frac": r"\tfrac \dfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\tbinom \dbinom",
        r"\sqrt": "√",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\int": "∫",
        r"\nabla": "∇",
        r"\infty": "∞",
        r"\top": r"\intercal ⊤ ᵀ",
        r"\dots": r"\ldots \cdots \dotsb \dotsc \dotsm ... …",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\bar": r"\overline \widebar",
        r"\vec": r"\Vec \overrightarrow",
        r"\Delta": "∆",
        r"\ell": "ℓ",
        r"\mu": "µ",
        r"\epsilon": "ϵ",
        r"\mathbb{R}": "ℝ",
        r"\mathbb{N}": "ℕ",
        r"\mathbb{Z}": "ℤ",
        r"\mathbb{E}": "𝔼",
        r"\mathbb{P}": r"\Pr ℙ",
    }
)
FONTS = _all_as(
    {
        r"\mathbb": r"\mathbb \mathbbm \mathds \Bbb",
        r"\mathbf": r"\mathbf \boldsymbol \bm \pmb \bf",
        r"\mathcal": r"\mathcal \cal",
        r"\mathscr": r"\mathscr",
        r"\mathfrak": r"\mathfrak",
        r"\mathrm": r"\mathrm \operatorname \mathsf \mathtt \mathit \rm \sf \tt \it",
    }
)
TEXTS = commands("text textrm textnormal textup textit textbf textsf texttt textsc emph mbox hbox")
ACCENTS = commands("hat tilde bar dot ddot check breve vec underline mathring")
GAPS = commands("quad qquad \\ newline cr")
SIZES = {rf"\{size}{side}": side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
SIZES |= {r"\left": "l", r"\right": "r", r"\mleft": "l", r"\mright": "r", r"\middle": "m"}
INVISIBLE = {"&", "~", r"\ ", "\ufeff", "\u200b"} | commands(
    """, ; : ! > / ( ) [ ] displaystyle textstyle scriptstyle limits nolimits nonumber notag mathop mathrel
    mathbin mathord mathopen mathclose enspace thinspace allowbreak qedhere ensuremath boxed smash mathclap
    relax xspace hfill small footnotesize normalsize protect displaybreak lefteqn"""
)
# Commands whose first argument is no part of the formula.
REMARKS = commands(
    """label tag hspace vspace phantom vphantom hphantom color textcolor overset stackrel footnote
    intertext shortintertext"""
)
ROWS = ("align", "aligned", "alignat", "split", "gather", "gathered", "multline", "equation", "eqnarray")

BRACKETS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle"}
BRACKETS |= {r"\lfloor": r"\rfloor", r"\lceil": r"\rceil", r"\llbracket": r"\rrbracket"}
ORDERS = ("<", "<=", ">", ">=", "==", "!=", "≺", "⪯", "≻", "⪰")
RELATIONS = {*ORDERS, ":=", "=:"} | commands("in notin subseteq sim simiid")
INFORMAL = commands(
    "approx lesssim gtrsim asymp ll gg propto simeq cong equiv to leftarrow gets perp supseteq supset"
)
OPERATORS = commands("circ otimes odot oplus setminus bullet bmod mod cap cup land lor")
# Commands that are understood, and take no argument in braces.
ARGUMENTLESS = {*RELATIONS, *INFORMAL, *OPERATORS, *BRACKETS, *BRACKETS.values()} | commands(
    """| cdot times pm mp implies iff forall exists neg sum prod int max min sup inf arg argmin argmax lim
    nabla partial infty dots top over choose Var Cov trace det diag"""
)
# What may stand in upright letters, by its meaning.
WORDS = _all_as(
    {
        r"\mathbb{P}": "Pr Prob",
        r"\Var": "Var var",
        r"\Cov": "Cov cov",
        r"\trace": "tr Tr trace",
        r"\det": "det",
        r"\diag": "diag",
        r"\arg": "arg",
        r"\argmin": "argmin",
        r"\argmax": "argmax",
        r"\max": "max",
        r"\min": "min",
        r"\sup": "sup",
        r"\inf": "inf",
    }
)
LAWS = _all_as(
    {
        "normal": r"N \mathcal{N} \mathrm{N} \mathrm{Normal}",
        "bernoulli": r"\mathrm{Bernoulli} \mathrm{Bern} \mathrm{Ber}",
        "rademacher": r"\mathrm{Rademacher} \mathrm{Rad}",
        "uniform": r"\mathrm{Uniform} \mathrm{Unif} \mathcal{U} \mathrm{U} U",
    }
)
PROPERTIES = _all_as(
    {
        "random": "random",
        "event": "event events",
        "independent": "independent",
        "iid": "iid",
        "identical": "identically",
        "convex": "convex",
        "concave": "concave",
        "increasing": "increasing nondecreasing",
        "decreasing": "decreasing nonincreasing",
        "differentiable": "differentiable",
        "smooth": "smooth",
        "lipschitz": "lipschitz",
        "closed": "closed",
        "finite": "finite",
        "symmetric": "symmetric",
        "integer": "integer integers",
        "real": "real reals",
        "positive": "positive",
        "negative": "negative",
        "nonnegative": "nonnegative",
        "definite": "definite",
        "semidefinite": "semidefinite psd",
        "even": "even",
        "odd": "odd",
        "rademacher": "rademacher",
        "normal": "normal gaussian",
        "standard": "standard",
        "pairwise": "pairwise",
        "invertible": "invertible nonsingular",
        "disjoint": "disjoint",
    }
)
# Words that say nothing beside a property.
FILLERS = frozenset(
    """a an the and variable variables vector vectors function functions set sets matrix matrices number
    numbers mutually distributed nonempty constant constants""".split()  # noqa: SIM905
)
KEYWORDS = frozenset("is are and or not if then for all every each any where with in almost surely".split())  # noqa: SIM905
_ALSO_NAMES = {"a", "rademacher", "normal", "gaussian", "constant"}
ENGLISH = (KEYWORDS | set(PROPERTIES) | FILLERS | {"strongly", "strictly"}) - _ALSO_NAMES
# Functions that everybody knows, and that are not read.
CUSTOMARY = frozenset(
    rf"\mathrm{{{name}}}"
    for name in """clip softmax softplus sigmoid logit logsumexp LSE rank dist prox diam vol Vol TV median
    kl span conv dim supp round trunc frac mod gcd lcm Corr corr vec sinc Ent""".split()  # noqa: SIM905
)
