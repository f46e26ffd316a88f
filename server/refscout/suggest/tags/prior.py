"""The weights that a library starts from, by the names of `calibration`'s features.

`refscout-train train tags` fits them on real libraries and prints them.
"""

WEIGHTS = {
    "bias": -0.23,
    "score": 0.46,
    "log_score": 1.64,
    "gap": 0.54,
    "log_usual": -0.16,
    "rarity": 0.35,
    "high_score": 1.42,
    "score_if_usual": -0.26,
    "score_if_familiar": 1.23,
    "log_vote": 0.15,
    "closest_share": 1.29,
    "named": 0.35,
    "named_rare": 0.04,
    "in_title": -1.61,
    "in_text": -3.04,
    "in_meaning": -0.9,
    "words": -0.79,
    "title": 1.05,
    "meaning": 0.64,
    "details": 1.0,  # from five .bib files, since the benchmark has no authors or venues
    "vote": 0.72,
    "closest": -1.93,
    "familiar": 0.21,
    "total": -0.17,
    "together": 0.61,
}
CONTEXT_WEIGHTS = {
    "bias": -0.87,
    "logit": 0.41,
    "implied": 2.86,
    "lift": 0.31,
    "labelled": -0.87,
    "labelled_logit": 0.41,
    "log_labelled": 0.4,
}
