"""A version for a module that changes whenever its results could.

It is a hash of the module's source, of that of every module of ours that it names, of the data
files beside them, and of the versions of the libraries that they import.
"""

import hashlib
import re
import sys
import unicodedata
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

_ROOTS = {
    "rnsr_pipeline": Path(__file__).parents[1],
    "rnsr_query": Path(str(files("rnsr_query"))),
}
# These run, store or fetch results, and do not shape them.
_PLUMBING = ("rnsr_pipeline.engine", "rnsr_query.models", "rnsr_query.settings")
_SHAPES_RESULTS = ("rnsr_query.models.thinking",)  # in spite of its folder
# The distributions that do the work behind an import, where its own name does not tell.
DISTRIBUTIONS = {
    "PIL": ["pillow"],
    "anydoc": ["firecrawl-anydoc"],
    "bidi": ["python-bidi"],
    "bs4": ["beautifulsoup4"],
    "camelot": ["camelot-py", "playa-pdf"],
    "cv2": ["opencv-python-headless"],
    "docling": ["docling-slim", "docling-ibm-models", "python-pptx"],
    "markdown_it": ["markdown-it-py"],
    "pdfplumber": ["pdfplumber", "pdfminer.six"],
    "pypff": ["libpff-python"],
    "playa": ["playa-pdf"],
    "spellchecker": ["pyspellchecker"],
}
_OURS = re.compile(rb"(rnsr_\w+(?:\.\w+)*)(?: import (\([^)]*\)|.*))?")
_IMPORT = re.compile(rb"\n *(?:import (\w+)[\w. ]*\r?(?=\n)|from (\w+)[\w.]* import )")


@cache
def code_version(module: str) -> str:
    modules, pending = set(), [module]
    while pending:
        if (name := pending.pop()) not in modules:
            modules.add(name)
            pending += _examined(name)[1]
    parts = {part for name in modules for part in _examined(name)[0]}
    parts.add(f"python {sys.version_info[:2]}, Unicode {unicodedata.unidata_version}")
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()[:12]


@cache
def _examined(module: str) -> tuple[list[str], list[str]]:
    """What a module is made of, and the modules of ours that it names."""
    if (path := _source_of(module)) is None:
        return [], []
    source = path.read_bytes()
    parts = [f"{module} {hashlib.sha256(source).hexdigest()}", *_data_in(path.parent)]
    for name in {(plain or from_).decode() for plain, from_ in _IMPORT.findall(source)}:
        if name not in sys.stdlib_module_names and name not in _ROOTS:
            parts += map(_library_version, DISTRIBUTIONS.get(name, [name]))
    named = []
    for package, members in _OURS.findall(source):
        named.append(name := package.decode())
        if _source_of(name) is None:  # a folder, so what is imported from it are modules
            named += [f"{name}.{member}" for member in re.findall(r"\w+", members.decode())]
    return parts, named


@cache
def _source_of(module: str) -> Path | None:
    package, *rest = module.split(".")
    if package not in _ROOTS or (module.startswith(_PLUMBING) and module not in _SHAPES_RESULTS):
        return None
    path = _ROOTS[package].joinpath(*rest).with_suffix(".py")
    return path if path.is_file() else None


@cache
def _data_in(folder: Path) -> list[str]:
    if folder in _ROOTS.values():
        return []
    data = [*folder.glob("*.json"), *folder.glob("*/*.toml")]
    return [f"{path.name} {hashlib.sha256(path.read_bytes()).hexdigest()}" for path in data]


@cache
def _library_version(distribution: str) -> str:
    from importlib.metadata import PackageNotFoundError, version

    with suppress(PackageNotFoundError):
        return f"{distribution} {version(distribution)}"
    return f"{distribution} is not installed"
