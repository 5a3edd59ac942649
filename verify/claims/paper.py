"""What a paper's checks know of the paper: its macros, its definitions and its other claims."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from verify import folders
from verify.claims.settings import Settings
from verify.verdicts import Result


def for_paper(settings: Settings, folder: Path | None) -> Settings:
    """The settings, with what the folder's `verify.toml` says."""
    if folder is None:
        return settings
    description = folders.description(folder)
    return replace(settings, definitions=description.definitions)


def claims_by_id(statements: Iterable[Result]) -> dict[str, Result]:
    return {claim.id: claim for statement in statements for claim in statement.walk()}
