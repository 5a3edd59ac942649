"""The report's Markdown files, and the figures that they show."""

from dataclasses import dataclass, field

from verify.report import overview
from verify.report.consequences import index
from verify.report.files import FIGURES, FRONT, PAGES
from verify.report.glossary import explained
from verify.report.markup import file_name
from verify.report.paging import paginate
from verify.report.result import ResultPage
from verify.report.wording import Wording
from verify.verdicts import Figure, Run

FRONT_LINES = 250


@dataclass
class Pages:
    """Both by their paths in the report's folder."""

    texts: dict[str, str] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)


def pages(run: Run) -> Pages:
    entries, made = index(run), Pages()
    names: dict[str, str] = {}
    for id in [*entries, *(paper.id for paper in run.papers)]:
        names[id] = file_name(id, names.values())
    from_front = {id: f"{PAGES}/{name}.md" for id, name in names.items()}
    from_page = {id: f"{name}.md" for id, name in names.items()}
    graphs, figures = {}, dict[str, Figure]()
    for paper in run.papers:
        write = Wording(paper.expand, entries, from_page)
        for entry in paper.entries:
            page = ResultPage(entry, paper, run, write, figures)
            made.texts |= paginate(f"{PAGES}/{names[entry.id]}", explained(page.blocks()))
        if any(entry.uses for entry in paper.entries):
            graphs[paper.id] = from_front[paper.id]
            made.texts |= paginate(f"{PAGES}/{names[paper.id]}", overview.graph(paper, write))
    writers = [Wording(paper.expand, entries, from_front) for paper in run.papers]
    made.texts |= paginate(
        FRONT.removesuffix(".md"), explained(overview.front(run, writers, graphs)), FRONT_LINES
    )
    made.figures = {f"{FIGURES}/{name}.png": figure for name, figure in figures.items()}
    return made
