#!/usr/bin/env bash
# Run a command against a real one-node Slurm, and stop that again:
#
#     sudo tests/workflow/one_node_slurm.sh COMMAND...
#
# Needs Debian's slurmctld, slurmd, slurm-client, munge and iproute2. The daemons live in private
# namespaces: they see a loopback network only, change none of the machine's files, and end with
# the command.
set -euo pipefail

if [[ ${1-} != --inside ]]; then
    exec unshare --mount --net --uts --pid --mount-proc --kill-child bash "$0" --inside "$@"
fi
shift

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # name resolution wants an address besides 127.0.0.1

# Snakemake's executor drops SLURM_CONF, so the configuration has to be in the usual place.
state=/etc/slurm
mount -t tmpfs none $state
mkdir $state/{controller,node}
echo CgroupPlugin=cgroup/v1 >$state/cgroup.conf
cat >$state/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=usual Nodes=localhost Default=YES
PartitionName=all Nodes=localhost
PartitionName=urgent Nodes=localhost PriorityTier=2
CONF

mungekey --keyfile=$state/munge.key
munged --force --key-file=$state/munge.key --socket=$state/munge.socket \
    --pid-file=$state/munge.pid --log-file=$state/munge.log --seed-file=$state/munge.seed
slurmctld
slurmd

for _ in {1..120}; do
    if [[ $(sinfo --noheader --partition=usual --format=%T) == idle ]]; then
        "$@"
        exit
    fi
    sleep 0.5
done
tail $state/*.log >&2
echo "Slurm did not come up" >&2
exit 1
