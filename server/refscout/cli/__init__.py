"""The `refscout` command line. Every module here adds its commands to `common.app`."""

import pkgutil
from importlib import import_module

from refscout.cli.common import app
from refscout.console import run

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def main() -> None:
    run(app)
