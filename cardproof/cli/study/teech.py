"""`cardproof study teech`."""

from cardproof.cli.compiling import load_solver
from cardproof.cli.options import Cluster, Deals, Html, JobsOnAllCores, Json, Seed
from cardproof.cli.resuming import CheckpointFile
from cardproof.cli.study.common import Output, run_study, study_workers


def command(
    deals: Deals = 400,
    seed: Seed = 0,
    jobs: JobsOnAllCores = None,
    cluster: Cluster = None,
    output: Output = None,
    checkpoint: CheckpointFile = None,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Solve random deals with open cards, and test the designer's claims.

    Example: cardproof study teech --deals 2000 --seed 1
    """
    workers = study_workers(jobs, cluster)
    load_solver()
    from cardproof.games.teech.study import planned

    run_study(planned(deals), seed, workers, output, checkpoint, as_json, html)
