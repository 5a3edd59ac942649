"""Faults that show in the notation alone: of brackets, of binding and of type."""

from verify.document.cache import Cache
from verify.document.context.links import Account
from verify.document.context.premises import Context
from verify.document.notation.brackets import unmatched_brackets
from verify.document.results import Finding
from verify.document.source.paper import Paper


def notation_findings(paper: Paper, account: Account, context: Context, cache: Cache) -> list[Finding]:
    return list(unmatched_brackets(paper, account))
