"""The LaTeX source that a `verify.toml` names, as one pytest item."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pytest

from verify import folders
from verify.errors import VerifyError
from verify.plugin.ledger import Ledger
from verify.verdicts import Manuscript


class MarkerFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            tex = folders.description(self.path.parent).tex
        except VerifyError as error:
            raise self.CollectError(str(error)) from None
        if tex:
            yield ManuscriptItem.from_parent(self, name=tex)


class ManuscriptItem(pytest.Item):
    """Fails if `verify check` has a finding."""

    def runtest(self) -> None:
        from verify.document.asking import cores
        from verify.document.cache import default_folder
        from verify.document.checking import check
        from verify.document.results import printable

        folder = self.path.parent
        try:
            jobs = 1 if hasattr(self.config, "workerinput") else cores()
            review = check(folder / self.name, cache_folder=default_folder(), jobs=jobs)
        except VerifyError as error:
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        findings = [
            finding.as_json() | {"file": Path(os.path.relpath(finding.file, folder.resolve())).as_posix()}
            for finding in review.findings
        ]
        links = Counter[str](one.answer.status for one in review.links if one.link.clause.formula.display)
        manuscript = Manuscript(self.name, review.displays, dict(links), review.summary(), findings)
        Ledger.of(self.config).manuscripts[folder] = manuscript
        if findings:
            pytest.fail("\n".join(map(str, review.findings)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"the formulas of {self.name}"
