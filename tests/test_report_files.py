"""A run replaces what an earlier run wrote, and nothing else."""

from io import BytesIO

import pytest
from PIL import Image

from verify.report.files import DATA, FIGURES, FRONT, PAGES, replace

JSON = b'{"format": 1, "effort": "default", "seed": 0, "complete": true, "statements": []}'
RELEASED = f"""# Verification report

**proved**: true on the whole stated domain. **checked**: true on every instance tried. Effort: deep. Seed: 0.

![A figure]({FIGURES}/old.png)
![Added by hand]({FIGURES}/added.png)
""".encode()


def png(size=(792, 462)):
    Image.new("RGB", size).save(data := BytesIO(), "png")
    return data.getvalue()


def put(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def test_only_the_last_reports_own_files_go(tmp_path):
    replace(tmp_path, {FRONT: b"one", DATA: JSON, f"{PAGES}/a.md": b"a\n", f"{FIGURES}/a.png": png()})
    Image.open(tmp_path / FIGURES / "a.png").verify()
    first = contents(tmp_path)
    mine = {
        f"{FIGURES}/copy.png": first[f"{FIGURES}/a.png"],
        f"{FIGURES}/mine.png": png(),
        f"{PAGES}/b.md": b"",
    }
    put(tmp_path, mine | {f"{PAGES}/a.md": first[f"{PAGES}/a.md"].replace(b"\n", b"\r\n")})
    assert replace(tmp_path, {FRONT: b"two", DATA: JSON}) == []
    now = contents(tmp_path)
    assert now.pop(FRONT).startswith(b"two")
    assert now == mine | {DATA: JSON}


@pytest.mark.parametrize("name", [FRONT, DATA])
@pytest.mark.parametrize("text", [b"# Verification report\n\nBy me.", b'{"format": 1}', b"[]", b"\xff"])
def test_a_users_file_in_the_way_is_named_and_kept(tmp_path, name, text):
    put(tmp_path, {name: text})
    assert replace(tmp_path, {FRONT: b"new", DATA: JSON}) == [tmp_path / name]
    assert contents(tmp_path)[name] == text
    assert len(contents(tmp_path)) == 2


def test_a_page_that_was_edited_is_the_users(tmp_path):
    replace(tmp_path, {FRONT: b"one"})
    put(tmp_path, {FRONT: contents(tmp_path)[FRONT] + b"My comment"})
    assert replace(tmp_path, {FRONT: b"two"}) == [tmp_path / FRONT]


def test_a_report_of_the_first_release_is_replaced(tmp_path):
    mine = {f"{FIGURES}/mine.png": png(), f"{FIGURES}/added.png": png((9, 9))}
    put(tmp_path, {FRONT: RELEASED, DATA: JSON, f"{FIGURES}/old.png": png()} | mine)
    assert replace(tmp_path, {FRONT: b"new", DATA: JSON}) == []
    assert set(contents(tmp_path)) == {FRONT, DATA, *mine}
