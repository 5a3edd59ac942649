import sys
from importlib import import_module

from numba.core import config

from verify.compiled import compiler


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path, monkeypatch):
    # A file in place of each folder stops the superuser too, as permissions would not.
    for name in ("__pycache__", "home"):
        (tmp_path / name).touch()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setattr(config, "CACHE_DIR", "")
    source, names = tmp_path / "kernels.py", {}
    source.write_text("def double(x):\n    return 2 * x\n")
    exec(compile(source.read_text(), source, "exec"), names)
    double = compiler()(names["double"])
    assert (double(21), double.stats.cache_path) == (42, None)


def test_a_changed_helper_in_another_file_renews_the_cache(tmp_path, monkeypatch):
    header = "from pathlib import Path\nfrom verify.compiled import compiler\n"
    kernel = "@compiler(Path(__file__).parent)\ndef {}():\n    return {}\n"
    (tmp_path / "caller.py").write_text(
        header + "from helper import inner\n" + kernel.format("outer", "inner()")
    )
    monkeypatch.syspath_prepend(tmp_path)
    for answer, hits in [(1, 0), (1, 1), (22, 0)]:
        (tmp_path / "helper.py").write_text(header + kernel.format("inner", answer))
        outer = import_module("caller").outer
        assert (outer(), outer.stats.cache_hits.total()) == (answer, hits)
        del sys.modules["caller"], sys.modules["helper"]
