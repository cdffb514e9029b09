# Snakemake applies this profile by itself, in addition to any that --profile names.

# Rules hold no logic, and name the modules that they use as inputs: the `code` trigger would only
# react to layout. The `input` trigger would merge a bank again once its receipts became shards.
rerun-triggers: [mtime, params]
# After a crash, remake the outputs of the jobs that were running without being asked.
rerun-incomplete: true
# The default scheduler solves an integer program each time that a job ends, to no gain here.
scheduler: greedy
