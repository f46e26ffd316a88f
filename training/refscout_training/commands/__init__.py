"""The command groups. The modules here add their commands to them, and import torch lazily."""

from refscout.console import new_app

prepare = new_app("Build or check training data.")
train = new_app("Train a model. A run that was interrupted goes on from its last checkpoint.")
evaluate = new_app("Measure quality or speed, beside simple baselines.")
