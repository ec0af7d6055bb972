"""The corpora that Dagster builds."""

from pathlib import Path

import dagster as dg

from rnsr_query.errors import RnsrError
from rnsr_query.settings import config_path, load_settings


class Corpora(dg.ConfigurableResource):  # type: ignore[type-arg]
    """Each corpus's source paths and output file, by name."""

    sources: dict[str, list[str]]
    outputs: dict[str, str]

    def paths(self, name: str) -> list[Path]:
        return list(map(Path, self.sources[name]))

    def output(self, name: str) -> Path:
        return Path(self.outputs[name])


def configured_corpora() -> Corpora:
    """From the `[corpora.NAME]` tables of rnsr.toml, whose paths are relative to that file."""
    base = config_path().absolute().parent
    sources, outputs = {}, {}
    for name, spec in load_settings().corpora.items():
        paths = spec.get("paths") if isinstance(spec, dict) else None
        if not (isinstance(paths, list) and paths and all(isinstance(p, str) for p in paths)):
            raise RnsrError(f'rnsr.toml: [corpora.{name}] needs a line such as paths = ["folder"]')
        sources[name] = [str(base / Path(path).expanduser()) for path in paths]
        outputs[name] = str(base / Path(spec.get("output", f"{name}.db")).expanduser())
    return Corpora(sources=sources, outputs=outputs)
