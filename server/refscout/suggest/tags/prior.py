"""The weights that a library starts from. `refscout-train train tags` prints them."""

WEIGHTS = {
    "bias": -0.63,
    "score": 1.67,
    "log_score": 1.65,
    "gap": 0.59,
    "log_usual": -0.17,
    "rarity": 0.25,
    "closest_share": 1.3,
    "named": 0.36,
    "named_rare": 0.11,
    "in_title": -1.04,
    "in_text": -3.15,
    "in_meaning": -0.64,
    "words": -0.31,
    "meaning": -0.16,
    "details": 0.0,
    "vote": 0.78,
    "closest": -1.38,
    "familiar": 0.18,
    "total": -0.21,
    "together": 0.54,
}
CONTEXT_WEIGHTS = {
    "bias": -0.86,
    "logit": 0.41,
    "implied": 2.8,
    "lift": 0.33,
    "labelled": -0.86,
    "labelled_logit": 0.41,
    "log_labelled": 0.4,
}
