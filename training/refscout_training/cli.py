"""The `refscout-train` command line. Each command lives beside the code that it runs."""

import pkgutil
from importlib import import_module

from refscout.console import new_app
from refscout_training import commands

app = new_app("Train and evaluate refscout's models.")
app.add_typer(commands.prepare, name="prepare")
app.add_typer(commands.train, name="train")
app.add_typer(commands.evaluate, name="evaluate")

for module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}")
