"""From checkpoints to a checked model pack."""

from refscout_training import require_extra


def main() -> None:
    require_extra("refscout-export")
    from refscout.console import run
    from refscout_export.cli import app

    run(app)
