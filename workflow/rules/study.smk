# The summary of a user's own experiments, which takes the place of the paper's targets.

from success_rates.workflow.code_inputs import code_inputs

SUMMARY_TABLES = ["summary", "comparisons"] if len(MAIN_BANKS) > 1 else ["summary"]


rule summary:
    """Curves and effort depend on what the banks hold, so they are cleared and not declared."""
    input:
        code_inputs("success_rates.cli.summarize", "success_rates.summary.folder"),
        requests.on_file("summary", requests.encode(banks=MAIN_BANKS)),
        banks=rules.banks.input,
    output:
        expand("results/summary/{name}.{form}", name=SUMMARY_TABLES, form=["csv", "md", "tex"]),
        multiext("results/summary/forest", ".pdf", ".png"),
    log:
        "results/logs/summary.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=5,
    message:
        "Summarizing the study"
    shell:
        "rm -f results/summary/{{comparisons,effort,success_curves,fitness_curves}}.*; "
        "{PYTHON} -m success_rates summarize {input.banks:q} --out results/summary 2>&1"
        " | tee {log:q}"
