# A bank is merged from shards, or checked and taken from the archive.


rule evolve:
    """Writes into results/shards/. success_rates/workflow/shard_plan.py explains the receipt."""
    input:
        shard_plan.inputs,
    output:
        receipt=temp("results/.receipts/{key}/{part}"),
    log:
        "results/logs/shards/{key}/{part}.log",
    threads: shard_plan.threads
    resources:
        mem_mb=shard_plan.megabytes,
        runtime=shard_plan.minutes,
    params:
        request=shard_plan.request,
        message=shard_plan.message,
        minutes=lambda wildcards, resources: resources.runtime if shard_plan.on_cluster() else 0,
    message:
        "{params.message}"
    shell:
        # The job writes its own receipt. With touch(), Snakemake would, even for one that vanished.
        "printf %s {params.request:q} | {JOB_COMMAND} {log:q} {threads} {params.minutes}"
        " && touch {output:q}"


checkpoint next_round:
    """On a cluster: once these jobs have ended, further ones are planned for what is still missing."""
    input:
        lambda wildcards: shard_plan.receipts(wildcards.entry, int(wildcards.number)),
        lambda wildcards: bank_plan.request(wildcards.entry).inputs(),
    output:
        temp(touch("results/.rounds/{entry}/{number}")),
    localrule: True
    message:
        "Looking at the stored runs of {wildcards.entry}"


for entry in settings.entries:
    is_archived = bank_plan.is_archived(entry)

    rule:
        name:
            f"unarchive_{entry}" if is_archived else f"merge_{entry}"
        input:
            lambda wildcards, entry=entry: bank_plan.inputs(entry, checkpoints.next_round),
        output:
            bank_files(settings, entry),
        log:
            f"results/logs/banks/{entry}.log",
        # The longest checks come first, and compile the engine for the rest.
        priority: is_archived * {"ant": 4, "regression": 3}.get(entry, int(entry in PROBLEMS))
        localrule: True
        resources:
            mem_mb=600,
            runtime=5,
        params:
            request=lambda wildcards, entry=entry: bank_plan.request(entry).text,
        message:
            f"Checking {entry} from the archive"
            if is_archived
            else f"Merging the shards of {entry}"
        run:
            run_in_pool(params.request, log[0], workflow)


rule archive:
    """Evolves every bank, and lays them out with a manifest as data/banks has them."""
    input:
        [
            lambda wildcards, e=entry: bank_plan.evolved(e, checkpoints.next_round)
            for entry in settings.entries
        ],
        lambda wildcards: bank_plan.archive_request().inputs(),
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
    message:
        "Archiving the banks"
    run:
        run_in_pool(params.request, log[0], workflow)
