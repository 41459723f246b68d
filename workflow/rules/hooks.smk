# Places to act that Snakemake does not offer. Only this file reaches into its planning.
#
# They come once every rule is known, so they also cover rules that a fork adds anywhere.

BEFORE_PLANNING, STALENESS_TESTS, AFTER_PLANNING = [], [], []
FORCED_BY_USER = set()


def before_planning(function):
    BEFORE_PLANNING.append(function)
    return function


def staleness_test(function):
    """`function(job)` says whether a job must run, whatever the times of its files."""
    STALENESS_TESTS.append(function)
    return function


def after_planning(function):
    """`function(jobs)` gets the jobs that have to run, in a dry run too, before any starts."""
    AFTER_PLANNING.append(function)
    return function


def make_first(file):
    """Raise the priority of all that goes into a file, and keep the order among those jobs."""

    @before_planning
    def wrap_priorities():
        dag = workflow.dag

        def raise_priorities(update=dag.update_priority):
            update()
            makers = [job for job in dag.needrun_jobs() if file in job.output]
            for job in dag.bfs(dag._dependencies, *makers, stop=dag.noneedrun_finished):
                dag._priority[job] = min(dag._priority[job] + 10, job.HIGHEST_PRIORITY)

        dag.update_priority = raise_priorities


def jobs_will_run():
    return workflow.executor_plugin is not None and not (workflow.dryrun or workflow.touch)


def is_forced_by_user(job):
    return job.rule in workflow.dag.forcerules or not FORCED_BY_USER.isdisjoint(job.output)


def plan_with_hooks(plan=workflow._build_dag):
    for function in BEFORE_PLANNING:
        function()
    # A process that Snakemake spawns runs the one job that it is told to.
    if not workflow.is_main_process:
        return plan()
    dag, judged = workflow.dag, set()
    FORCED_BY_USER.update(dag.forcefiles)

    async def force_stale_jobs(*args, update=dag.update_needrun, **options):
        for job in [job for job in dag.jobs if job not in judged]:
            judged.add(job)
            if any([is_stale(job) for is_stale in STALENESS_TESTS]):
                dag.forcefiles.update(job.output)
        await update(*args, **options)

    dag.update_needrun = force_stale_jobs
    plan()
    for function in AFTER_PLANNING:
        function(list(dag.needrun_jobs()))


workflow._build_dag = plan_with_hooks
