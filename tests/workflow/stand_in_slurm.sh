#!/usr/bin/env bash
# Slurm's commands, by the name of the link that this is called through. A job runs as it is
# submitted. Files beside the link say how the cluster misbehaves:
#
#     before-job-N    is sourced before the Nth job: it may set variables, or exit to lose the job
#     sacct-answers   has a line for each call of sacct, "yes" or "no". The last one stands for all
#
# squeue forgets a job at once, and scontrol cannot be read.
here=$(dirname "$0")

case $(basename "$0") in
sbatch)
    job=$(flock "$here" sh -c 'echo "$1" >>"$0" && wc -l <"$0"' "$here/submitted" "${*%%--wrap=*}")
    (
        if [[ -e $here/before-job-$job ]]; then source "$here/before-job-$job"; fi
        wrap=${*: -1}
        SLURM_JOB_ID=$job sh -c "${wrap#--wrap=}"
    ) &>"$here/job-$job.log" && state=COMPLETED || state=FAILED
    echo "$job|$state" >>"$here/accounts"
    echo "$job"
    ;;
srun)
    while [[ $1 == -* ]]; do shift; done
    exec "$@"
    ;;
sacct)
    [[ $* == *--name* ]] || exit 0
    answer=$(head -n 1 "$here/sacct-answers")
    sed -i '1{$!d}' "$here/sacct-answers"
    [[ $answer == yes ]] && touch "$here/accounts" && cat "$here/accounts"
    ;;
sinfo) echo "usual*" ;;
scontrol) exit 1 ;;
esac
