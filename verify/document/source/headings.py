"""What the name and the heading of an environment say of it."""

import re

from verify.document.source.paper import Block, BlockKind, Paper
from verify.document.source.tidying import commands
from verify.formula.tex.tokens import Stream, written

ENDS_OF_PROOFS = commands("qed endproof QED square blacksquare Box qedsymbol Halmos rule")
DECLARATIONS = commands("newtheorem spnewtheorem newmdtheoremenv declaretheorem newtcbtheorem newsiamthm")
_KINDS: dict[BlockKind, str] = {
    "proof": r"proof|^pf$|^solution|preuve",
    "claim": r"theorem|thm|lemma|^lem|^prop|corollary|^cor|claim|fact|observation",
    "definition": r"^def|notation",
    "assumption": r"^ass|^asm|hypothes|condition",
    "algorithm": r"^algo|protocol",
    "aside": r"remark|^rem|example|exercise|^xca|problem|conjecture|question|figure|table|abstract",
}
_PROOF_OF = re.compile(r"\bof\b.*?ref\*?\s*[{\[]([^{}\]]*)")
_TYPED = re.compile(
    r"[.:}]| of (the )?([tT]heorem|[lL]emma|[pP]roposition|[cC]orollary|[cC]laim|\\[cC]ref)[^.}]*"
)
_RESULT = re.compile(r"theorem|thm|lemma|proposition|corollary|result")


def kind_of(name: str) -> BlockKind | None:
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, name.strip().lower())), None)


def declared(command: str, stream: Stream) -> tuple[str, BlockKind]:
    r"""The environment that a command such as \newtheorem makes."""
    stream.take("*")
    options, name = written(stream.optional() or []), stream.name()
    options += written(stream.optional() or [])
    title = options if command == r"\declaretheorem" else stream.name()
    named = re.search(r"(?:name|title)\s*=\W*(\w+)", title)
    words = re.sub(r"\\protect|\\|name\b", "", named[1] if named else title)
    return name, kind_of(words) or kind_of(name) or "aside"


def proof_heading(stream: Stream) -> str | None:
    """What follows a "Proof" that the author has typed, if it is a heading."""
    found = _TYPED.match(written(stream.stack[:-60:-1]))
    return found and found[0].replace("~", " ")


def proved_by(proof: Block, heading: str, claims: list[Block], paper: Paper) -> Block | None:
    """What its heading names. Without a name it is the last claim, or that of the proof around it."""
    if cited := _PROOF_OF.search(heading):
        claim = paper.labels.get(cited[1])
        return claim if isinstance(claim, Block) and claim.kind == "claim" else None
    said = re.search(r"(?:^|proof\W+)of (?:the )?(.*\w)", heading.lower())
    if named := [claim for claim in claims if said and claim.heading == said[1]]:
        return named[0] if len(named) == 1 else None
    if said and (kind := _RESULT.search(said[1])):
        is_last = proof.proves and kind[0] == said[1] and kind[0][0] == proof.proves.title[:1].lower()
        return proof.proves if is_last else None
    return next((block.proves for block in proof.lineage() if block.proves), None)
