"""Cohen and Hazan's statements, with the checks that the modules beside them add."""

from importlib import import_module
from pathlib import Path

from verify.papers import cohen_hazan


def statement(id):
    paths = sorted(Path(cohen_hazan.__file__).parent.glob("[!_]*.py"))
    modules = [import_module(f"{cohen_hazan.__name__}.{path.stem}") for path in paths]
    (found,) = (s for module in modules for s in vars(module).get("__statements__", ()) if s.id == id)
    return found
