"""Logistic regression that starts from what other libraries taught, and a safe threshold."""

import numpy as np
from scipy.special import expit, ndtri

CONFIDENCE = 0.9  # that the precision above a threshold is at least the one asked for
MIN_PAPERS = 15  # with a suggestion above a threshold, before its precision is believed


def fit_logistic(
    features: np.ndarray,
    right: np.ndarray,
    prior: np.ndarray,
    stiffness: np.ndarray | float,
    weights: np.ndarray | float = 1.0,
) -> np.ndarray:
    """The most probable coefficients under a Gaussian prior, by damped Newton steps."""
    features = features.astype(np.float64)
    stiffness = np.broadcast_to(stiffness, prior.shape)

    def loss(coefficients: np.ndarray) -> float:
        logits = features @ coefficients
        misfit = np.sum(weights * (np.logaddexp(0, logits) - right * logits))
        return misfit + stiffness @ (coefficients - prior) ** 2 / 2

    found, lowest = prior, loss(prior)
    for _ in range(50):
        chances = expit(features @ found)
        slope = features.T @ (weights * (right - chances)) - stiffness * (found - prior)
        curvature = (features.T * (weights * chances * (1 - chances))) @ features
        step = np.linalg.solve(curvature + np.diag(stiffness), slope)
        if step @ slope < 0.01:
            break
        while (tried := loss(found + step)) > lowest:
            step /= 2
        found, lowest = found + step, tried
    return found


def safe_threshold(chances: np.ndarray, right: np.ndarray, precision: float) -> float:
    """The lowest chance above which held-out suggestions support that precision, or infinity.

    Both arrays are [papers, suggestions]. The bound is Wilson's. One paper's suggestions tend to be
    right or wrong together, so their number counts for less than that many papers would.
    """
    # However good the rest are, they do not pay for a tag that is little better than a guess.
    papers, places = np.nonzero(chances >= max(0.5, 2 * precision - 1))
    order = np.argsort(-chances[papers, places], kind="stable")
    papers, places = papers[order], places[order]
    made = np.arange(1, len(order) + 1)
    share = np.cumsum(right[papers, places]) / made
    first = np.zeros(len(order))
    first[np.unique(papers, return_index=True)[1]] = 1
    size = (made + np.cumsum(first)) / 2
    z = ndtri(CONFIDENCE)
    margin = z * np.sqrt(share * (1 - share) / size + (z / size / 2) ** 2)
    bound = (share + z**2 / size / 2 - margin) / (1 + z**2 / size)
    supported = np.flatnonzero((bound >= precision) & (np.cumsum(first) >= MIN_PAPERS))
    return float(chances[papers, places][supported[-1]]) if len(supported) else np.inf
