"""SimCPSR: "Simple Contrastive Learning for Paper Submission Recommendation System"."""
