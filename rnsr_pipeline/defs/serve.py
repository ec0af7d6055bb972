"""Start Dagster's web server and daemon, with a home of their own and no telemetry."""

import os
import signal
import sys
from importlib.resources import files

import dagster as dg

from rnsr_pipeline.defs.build import build_definitions
from rnsr_pipeline.engine.store import key_of
from rnsr_query.errors import RnsrError
from rnsr_query.format.files import write_atomically
from rnsr_query.settings import config_path, load_settings


def serve(host: str, port: int) -> None:
    settings, config = load_settings(), config_path().resolve()
    if not settings.corpora:
        raise RnsrError(f'name a drive in {config} first: [corpora.NAME], then paths = ["folder"]')
    try:
        dg.Definitions.validate_loadable(build_definitions())
    except dg.DagsterInvalidDefinitionError as error:
        raise RnsrError(f"{config}: {error}") from error
    home = settings.data / "dagster" / key_of(config.as_uri())[:12]
    if not (home / "dagster.yaml").exists():
        write_atomically(
            home / "dagster.yaml", files(__package__).joinpath("dagster.yaml").read_bytes()
        )
    environment = os.environ | {
        "DAGSTER_HOME": str(home),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        "RNSR_CONFIG": str(config),
        "RNSR_CACHE_DIR": str(settings.cache),
        "RNSR_DATA_DIR": str(settings.data),
    }
    # So that nothing in the user's folder is taken for a module or for Dagster's settings.
    os.chdir(home)
    # A shell's & ignores SIGINT, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = ["dev", "-m", "rnsr_pipeline.definitions", "--host", host, "--port", str(port)]
    os.execve(sys.executable, [sys.executable, "-m", "dagster", *arguments], environment)
