"""The steps of the night. The DAGs alone say in which order they run.

A step takes a Night and returns a line for the progress display. It can be run twice with the same result.
"""

# Named and not imported, so that a task loads only the libraries that it uses.
STEPS = {
    "prune": "nextstay.releases.retention:prune",
    "collect": "nextstay.steps.collect:collect",
    "match_hotels": "nextstay.steps.matching:match_hotels",
    "build_marts": "nextstay.steps.marts:build",
    "check_marts": "nextstay.steps.expectations:check_marts",
    "snapshot": "nextstay.steps.snapshot:take",
    "fit_text": "nextstay.steps.text:fit",
    "analyse_text": "nextstay.steps.text:analyse",
    "summarise_text": "nextstay.steps.text:summarise",
    "cluster_guests": "nextstay.steps.clusters:assign",
    "train": "nextstay.steps.models:train",
    "list_hotels": "nextstay.steps.models:list_hotels",
    "check_release": "nextstay.steps.expectations:check_release",
    "publish": "nextstay.steps.publish:publish",
}
TUNING_STEPS = {
    "tune_clusters": "nextstay.steps.clusters:tune",
    "tune_ranker": "nextstay.steps.ranker:tune",
}
