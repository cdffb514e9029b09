# A bank is merged from shards, or checked and taken from the archive.


rule evolve:
    """Writes results/shards/{key}/{first}-{last}.parquet; see BankPlan.shard_inputs."""
    output:
        receipt=temp(touch("results/.receipts/{key}/{first}-{last}")),
    log:
        "results/logs/shards/{key}/{first}-{last}.log",
    resources:
        mem_mb=bank_plan.shard_megabytes,
        runtime=bank_plan.shard_minutes,
    params:
        request=bank_plan.shard_request,
    message:
        "Evolving runs {wildcards.first} to {wildcards.last} of {wildcards.key}"
    shell:
        "{JOB} success_rates.workflow.bank_jobs.evolve {params.request:q} {log:q}"


def shards_of(*experiments):
    return [
        path
        for experiment in experiments
        for path in bank_plan.shard_inputs(experiment, on_cluster=workflow.non_local_exec)
    ]


rule merge:
    input:
        lambda wildcards: shards_of(wildcards.experiment),
        bank_plan.bank_request_file,
    output:
        "results/banks/{experiment}.parquet",
    log:
        "results/logs/banks/{experiment}.log",
    wildcard_constraints:
        experiment=bank_plan.names(archived=False),
    localrule: True
    resources:
        mem_mb=600,
        runtime=5,
    params:
        request=bank_plan.bank_request,
    message:
        "Merging the shards of {wildcards.experiment}"
    shell:
        "{JOB} success_rates.workflow.bank_jobs.merge {params.request:q} {log:q}"


rule unarchive:
    input:
        bank_plan.bank_request_file,
    output:
        "results/banks/{experiment}.parquet",
    log:
        "results/logs/banks/{experiment}.log",
    wildcard_constraints:
        experiment=bank_plan.names(archived=True),
    localrule: True
    resources:
        mem_mb=600,
        runtime=5,
    params:
        request=bank_plan.bank_request,
    message:
        "Checking the archived bank of {wildcards.experiment} against both engines"
    shell:
        "{JOB} success_rates.workflow.bank_jobs.unarchive {params.request:q} {log:q}"


rule archive:
    """Evolves the banks, and lays them out with a manifest as data/banks has them."""
    input:
        lambda wildcards: shards_of(*MAIN_BANKS),
        requests.on_file("archive", bank_plan.archive_request(MAIN_BANKS)),
    output:
        directory("results/archive"),
    log:
        "results/logs/archive.log",
    localrule: True
    resources:
        mem_mb=600,
        runtime=5,
    params:
        request=lambda wildcards: bank_plan.archive_request(MAIN_BANKS),
    message:
        "Archiving the banks"
    shell:
        "{JOB} success_rates.workflow.bank_jobs.write_archive {params.request:q} {log:q}"
