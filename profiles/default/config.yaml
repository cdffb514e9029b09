# Snakemake applies this profile by itself, in addition to any that --profile names.

# A rule lists the modules that it uses as inputs, and checks for itself whether its settings have
# changed. Snakemake's other triggers would only redo work for nothing.
rerun-triggers: [mtime]
# After a crash, remake the outputs of the jobs that were running without being asked.
rerun-incomplete: true
# The default scheduler solves an integer program each time that a job ends, to no gain here.
scheduler: greedy
# The rules with `run:` only hand their job to a pool of processes, so they need no Snakemake each.
force-use-threads: true
