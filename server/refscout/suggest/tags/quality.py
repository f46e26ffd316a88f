"""Curves of held-out suggestions. Each takes their chances, and whether each was right."""

import numpy as np

BINS = 10
STEPS = 20
MIN_SUGGESTIONS = 5  # behind a point


def reliability(chances: np.ndarray, right: np.ndarray) -> list[tuple[float, float, int]]:
    """For each tenth of the scale: the mean chance, the share that was right, and the count."""
    bins = np.where(chances > 0, np.minimum(chances * BINS, BINS - 1).astype(int), -1)
    return [
        (float(chances[chosen].mean()), float(right[chosen].mean()), int(chosen.sum()))
        for chosen in (bins == number for number in range(BINS))
        if chosen.sum() >= MIN_SUGGESTIONS
    ]


def precision_curve(chances: np.ndarray, right: np.ndarray) -> list[tuple[float, float, int]]:
    """For falling thresholds: the threshold, the precision above it, and how many were right."""
    return [
        (step / STEPS, float(right[chosen].mean()), int(right[chosen].sum()))
        for step in range(STEPS - 1, 0, -1)
        if (chosen := chances >= step / STEPS).sum() >= MIN_SUGGESTIONS
    ]
