# A bank is merged from shards, or checked and taken from the archive.


rule evolve:
    """Writes into results/shards/. success_rates/workflow/shard_plan.py explains the receipt."""
    input:
        shard_plan.inputs,
    output:
        receipt=temp(touch("results/.receipts/{key}/{part}")),
    log:
        "results/logs/shards/{key}/{part}.log",
    threads: shard_plan.threads
    resources:
        mem_mb=shard_plan.megabytes,
        runtime=shard_plan.minutes,
    params:
        request=shard_plan.request,
        message=shard_plan.message,
    message:
        "{params.message}"
    shell:
        RUN_JOB + " cores={threads}"


for entry in settings.entries:
    if bank_plan.is_archived(entry):

        rule:
            name:
                f"unarchive_{entry}"
            input:
                bank_plan.request(entry).inputs,
            output:
                bank_files(settings, entry),
            log:
                f"results/logs/banks/{entry}.log",
            # The first compiles the engine for the rest, while the targets without a bank are made.
            priority: 3 if entry == "ant" else 1 if entry in PROBLEMS else 0
            localrule: True
            resources:
                mem_mb=600,
                runtime=5,
            params:
                request=lambda wildcards, entry=entry: bank_plan.request(entry).text,
            message:
                f"Checking {entry} from the archive"
            shell:
                RUN_JOB

    else:

        rule:
            name:
                f"merge_{entry}"
            input:
                lambda wildcards, entry=entry: bank_plan.merge_inputs(entry),
            output:
                bank_files(settings, entry),
            log:
                f"results/logs/banks/{entry}.log",
            localrule: True
            resources:
                mem_mb=600,
                runtime=5,
            params:
                request=lambda wildcards, entry=entry: bank_plan.request(entry).text,
                latency=lambda wildcards: getattr(workflow.execution_settings, "latency_wait", 0),
            message:
                f"Merging the shards of {entry}"
            shell:
                RUN_JOB + " latency={params.latency}"


rule archive:
    """Evolves every bank, and lays them out with a manifest as data/banks has them."""
    input:
        lambda wildcards: bank_plan.archive_inputs(),
    output:
        directory("results/archive"),
    log:
        "results/logs/archive.log",
    localrule: True
    resources:
        mem_mb=600,
        runtime=5,
    params:
        request=lambda wildcards: bank_plan.archive_request().text,
        latency=lambda wildcards: getattr(workflow.execution_settings, "latency_wait", 0),
    message:
        "Archiving the banks"
    shell:
        RUN_JOB + " latency={params.latency}"
