"""What a paper's checks know of the paper: its macros, its definitions and its other claims."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from verify import folders
from verify.claims.settings import Settings
from verify.errors import VerifyError
from verify.formula.tex import Macros
from verify.verdicts import Standing


def for_paper(settings: Settings, folder: Path | None) -> Settings:
    """The settings, with what the folder's `verify.toml` says."""
    if folder is None:
        return settings
    description = folders.description(folder)
    expand = _macros(folder / description.macros).expand if description.macros else settings.expand
    return replace(settings, expand=expand, definitions=description.definitions)


def _macros(path: Path) -> Macros:
    try:
        return Macros(path.read_text(encoding="utf-8-sig", errors="replace"), path.name)
    except OSError as error:
        raise VerifyError(f"{folders.MARKER} names {path} for its macros: {error.strerror}") from None


def claims_by_id(statements: Iterable[Standing]) -> dict[str, Standing]:
    return {claim.id: claim for statement in statements for claim in statement.walk()}
