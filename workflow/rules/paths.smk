# Where the studies' tables lie.

# From a site and a target's name to the target's entry in the config.
EXPERIMENTS = {
    (site, split_target(entry)[1]): entry
    for site, entries in settings.probes.targets.items()
    for entry in entries
}


def evaluations(subjects):
    return [f"{OUT}/evaluation/{subject}.parquet" for subject in subjects]


def probe_files(name, subjects, sites=("paper", "decision"), targets=None):
    return [
        f"{OUT}/probes/{subject}/{site}/{target}/{name}.parquet"
        for subject in subjects
        for site, target in EXPERIMENTS
        if site in sites and (targets is None or target in targets)
    ]


def probe_tables(targets, sites=("paper", "decision")):
    names = {"metrics": "metrics", "details": "predictions"}
    return {kind: probe_files(name, [LEAD], sites, targets) for kind, name in names.items()}


def belief_files(names, subjects=(LEAD,)):
    return [f"{OUT}/beliefs/{subject}/{name}.parquet" for subject in subjects for name in names]


def interpret_file(subject, name):
    return f"{OUT}/interpret/{subject}/{name}.parquet"
