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
