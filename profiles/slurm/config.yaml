# snakemake --profile profiles/slurm --default-resources slurm_account=NAME slurm_partition=NAME
# Each rule states its own memory and runtime. docs/cluster.md has the details.

executor: slurm
jobs: 200
local-cores: 2
retries: 2 # the second attempt asks for twice the memory and time, the third for three times
keep-going: true
latency-wait: 60
