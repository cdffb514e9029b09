# The summary of a user's own experiments, which takes the place of the paper's targets.


rule summary:
    input:
        request=requests.on_file("summary", requests.encode(banks=MAIN_BANKS)),
        banks=rules.banks.input,
    output:
        multiext("results/summary/summary", ".csv", ".md", ".tex"),
    log:
        "results/logs/summary.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=5,
    message:
        "Summarizing the study"
    shell:
        "{PYTHON} -m success_rates summarize {input.banks:q} --out results/summary 2>&1"
        " | tee {log:q}"
