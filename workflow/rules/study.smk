# The summary of a user's own experiments, which takes the place of the paper's targets.

from success_rates.workflow.requests import Request

LIBRARY = layout.CODE / "success_rates"
summary_request = Request(
    "success_rates.workflow.summary_job.summarize_banks",
    {"banks": list(settings.banks), "options": settings.summary},
    record_as="summary",
)

# With options, the groups need not be the banks, and then these files cannot be promised.
HAS_PLOTS = settings.summary.keys() == {"by"} and len(settings.banks) <= 200
HAS_PAIRS = HAS_PLOTS and not settings.summary["by"] and len(settings.banks) > 1


rule summary:
    """Its other files, such as the curves, depend on what the banks hold.

    With `update`, Snakemake leaves the old files to the job, which will not replace an edited one.
    """
    input:
        rules.banks.input,
        # So that it is made again after an upgrade.
        [file for kind in ("py", "html", "css") for file in LIBRARY.rglob(f"*.{kind}")],
        summary_request.inputs,
        # The cells of a single entry are checked before they are merged.
        lambda wildcards: shard_plan.checks(shard_plan.entries_that_share_code, summary_request),
    output:
        update(multiext("results/summary/summary", ".html", ".csv", ".md", ".tex")),
        update(multiext("results/summary/comparisons", ".csv", ".md", ".tex")) if HAS_PAIRS else [],
        update(multiext("results/summary/forest", ".pdf", ".png")) if HAS_PLOTS else [],
    log:
        "results/logs/summary.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        request=lambda wildcards: summary_request.text,
    message:
        "Summarizing the study"
    run:
        run_in_pool(params.request, log[0], workflow)
