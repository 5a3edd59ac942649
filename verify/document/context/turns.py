"""The wordings with which a text turns away from what it has supposed."""

import re

HEARSAY = re.compile(  # what others assume, and what is only imagined
    r"\bet al\b|^(In\W+)?(it is assumed|assumes?|considers?|requires?|sets?|takes?|uses?)\b|"
    r"\b(?i:(prior|previous|earlier|existing|other|related|recent|classical|most|many|some|their) "
    r"(\w+ )?(works?|papers?|analys[ie]s|authors|literature|approaches|studies)|"
    r"(they|others|the authors) (\w+ )?(assum|consider|requir|set|t[ao]+k|us|cho)\w*|"
    r"(common|customary|usual|typical|popular)(ly)? (to )?(assum|requir)\w*|tempting|ideally|unlike|"
    r"conjectured?|(recovers?|reduces to) (the )?[a-z]+|"
    r"(one|we) (might|could) (\w+ )?(assume|choose|take|set|hope|try|think|expect|guess)|"
    r"but we do not|(tests|checks))\b|^\W*(Show|Prove|Verify)\b"
)
PASSING = re.compile(  # an example, or a condition that is only in words
    r"^\W*(\w+,? ){0,2}(for (example|instance)|as an? (\w+ )?(example|illustration|warm)|to illustrate|"
    r"in the (special|particular) case|(if|when|whenever) ((?!we\b)[a-z][^$,]*(,|\bthen\b)|"
    r"\$\d+\$ (is|are|has))|on (the|this|that) (\w+ )?event|initially|in an? \w+ (round|step|iteration)|"
    r"if we (\w+ )?(assum|suppos|ha[dv]|kn[eo]w|requir))|"
    r"\$ on (the|this|that) (\w+ )?event|"
    r"^\W*for (?!(all|any|each|every|the|this|that|these|such|an?|our|some|\w+ity|\w+ence)\b)\w+ \w+(,| we)",
    re.I,
)
TRIAL = re.compile(r"^\W*(\w+,? ){0,2}if we (\w+ )?(take|set|choose|pick)", re.I)
HEADING = re.compile(
    r"\W*(case|example|exercise|problem|option|scenario|setting)\W+(\d|[ivx]+\b|[a-d]\b)", re.I
)
_NAMES = r"((?:\$\d+\$(?:,| and|, and)? ?)+)"
CHANGES = re.compile(
    r"\b(?:replac|redefin|re-defin|rescal|scal|renam|relabel|reindex|reus|overload|swap|exchang|interchang|"
    r"switch|doubl|halv|increment|decrement|increas|decreas|shift|translat|normali[sz]|negat|overwrit|"
    rf"perturb|modify|permut)(?:e|p?ing)? (?:(?!by|with)[a-z]+ ){{0,3}}{_NAMES}|"
    rf"{_NAMES}(?:now (?:denotes?|stands?|means?|refers?)|(?:is|are) (?:replaced|redefined|rescaled))|"
    rf"(?:from now on|henceforth|abus\w+ (?:of )?notation),? {_NAMES}(?:is|denotes?|will|stands?)|"
    rf"\bnon-?convex (?:\w+ )?{_NAMES}|{_NAMES}(?:is (?:not convex|merely|no longer)|differently)",
    re.I,
)
ANEW = re.compile(
    r"\b(?:new|arbitrary|general|different|another|fresh|(?:fix|take|pick|consider) any) "
    rf"(?:(?!of|in|to|for|from|than)[a-z]+ ){{0,2}}{_NAMES}(?!-)"
)
ALTERNATIVES = re.compile(
    r"\b(one of|either|are equivalent|(two|three|four|following) (\w+ )?(cases|options|possibilities))\b",
    re.I,
)
WAIVES = re.compile(
    r"\b(drop|remov|relax|lift|without|violat|instead of|not (assum|requir|need|us)|no longer)\w* "
    r"(\w+ ){0,3}\(?#|"
    r"#\)? (fails|is (violated|dropped|not)|does not|need not|may (fail|not))",
    re.I,
)
NONCONVEX = re.compile(r"non-?convex|(drop|without)\w* (\w+ )?convexity", re.I)
WITHDRAWS = re.compile(
    r"\b(drop|remov|relax|lift|dispens)\w* (\w+ ){0,3}(assumption|restriction|hypothes[ie]s|condition)|"
    r"\bno longer (assum|requir|suppos)|\b(we|after|by) (\w+ )?(rescal|reparametri|renormali)\w* (?!\$)",
    re.I,
)
THIS_SECTION = re.compile(r"\b(in|throughout|for|of) this (sub)?section\b", re.I)
