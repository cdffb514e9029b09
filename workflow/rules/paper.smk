# A rule for each table and figure in figures/targets.py, one for each group, and the report.

layout.use_the_papers_packages()

from figures.workflow.plan import TargetPlan, outputs

target_plan = TargetPlan(settings)

for target in target_plan.targets:
    numbers, readable, other_form = outputs([target])
    shown = {"caption": "../captions/target.rst", "category": target.group.capitalize()}

    rule:
        name:
            target.name
        input:
            target_plan.inputs(target),
        output:
            report(numbers, **shown) if target.kind == "table" else numbers,
            readable,
            report(other_form, **shown) if target.kind == "figure" else other_form,
        log:
            f"results/logs/{target.name}.log",
        priority: target_plan.priority(target)
        localrule: True
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            request=lambda wildcards, target=target: target_plan.request(target).text,
            title=target.title,
        message:
            "Making {rule}"
        run:
            run_in_pool(params.request, log[0], workflow)


for group_name, members in target_plan.groups.items():

    rule:
        name:
            group_name
        input:
            outputs(members),


rule report:
    input:
        target_plan.report_inputs(),
    output:
        "results/report.html",
    log:
        "results/logs/report.log",
    localrule: True
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        request=lambda wildcards: target_plan.report_request().text,
    message:
        "Writing the report"
    run:
        run_in_pool(params.request, log[0], workflow)
