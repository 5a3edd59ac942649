"""Puts a report into its folder, and touches only what an earlier run wrote there.

Each page and picture carries a seal: a digest of its name and content. A file without one is a user's, and so
is one that was renamed or edited. Version 0.1.0 sealed nothing, so its files are known by their form.
"""

import json
import re
import struct
import tempfile
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

FRONT = "verification.md"
DATA = "verification.json"
PAGES = "verification-results"
FIGURES = "verification-figures"
_FORMS = [FRONT, DATA, "verification.*.md", f"{PAGES}/*.md", f"{FIGURES}/*.png"]
_SEAL = re.compile(
    rb"<!-- Written by lemma-verify: \w+ -->|....tEXtSoftware\0lemma-verify \w{16}....", re.DOTALL
)
_PNG_END = 12
"""The length of the chunk that ends a PNG file."""


def _sealed(name: str, data: bytes) -> bytes:
    is_picture = name.endswith(".png")
    # Git and editors change the ends of lines, which is no edit.
    content = data if is_picture else b"".join(data.split())
    digest = sha256(name.encode() + content).hexdigest()[:16].encode()
    if is_picture:
        chunk = b"tEXtSoftware\0lemma-verify " + digest
        whole = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        return data[:-_PNG_END] + whole + data[-_PNG_END:]
    return data if name == DATA else data + b"\n<!-- Written by lemma-verify: " + digest + b" -->\n"


def _is_unsealed_front(data: bytes) -> bool:
    legend = rb"^\*\*proved\*\*: true on the whole stated domain\..* Effort: \w+\. Seed: -?\d+\.\s*$"
    return data.startswith(b"# Verification report") and bool(re.search(legend, data, re.MULTILINE))


def _is_ours(name: str, data: bytes, expected: Collection[str]) -> bool:
    if name == DATA:
        with suppress(ValueError, AttributeError):
            return bool({"format", "effort", "seed", "complete", "statements"} <= json.loads(data).keys())
        return False
    if seal := _SEAL.search(data):
        return seal[0] in _sealed(name, _SEAL.sub(b"", data))
    if name.endswith(".png"):
        return name in expected and data[16:24] == struct.pack(">II", 792, 462) and b"tEXt" not in data[:200]
    return name == FRONT and _is_unsealed_front(data)


def _earlier(folder: Path, coming: Collection[str]) -> set[str]:
    """The files that an earlier run left in the folder."""
    paths = [path for form in _FORMS for path in folder.glob(form)]
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}
    front = files.get(FRONT, b"")
    shown = re.findall(rb"\]\((%b/[\w.-]+)\)" % FIGURES.encode(), front) if _is_unsealed_front(front) else []
    expected = {*coming, *map(bytes.decode, shown)}
    return {name for name, data in files.items() if _is_ours(name, data, expected)}


def replace(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Make `files` the report in the folder. Returns the files of a user's that stood in the way."""
    earlier = _earlier(folder, files)
    kept = [folder / name for name in files if name not in earlier and (folder / name).exists()]
    for name, data in files.items():
        if (path := folder / name) not in kept:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as aside:
                (staged := Path(aside, path.name)).write_bytes(_sealed(name, data))
                staged.replace(path)
    for name in earlier - set(files):
        (folder / name).unlink()
        for emptied in dict.fromkeys([(folder / name).parent, folder]):
            with suppress(OSError):
                emptied.rmdir()
    return kept
