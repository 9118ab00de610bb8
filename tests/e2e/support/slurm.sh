# shellcheck shell=bash
# Starts Slurm on loopback, with the nodes n1 and n2, for the test that has sourced common.sh.
# shellcheck disable=SC2154
[ "$EUID" = 0 ] || exit 77
slurm=$tmp/slurm
mkdir -p "$slurm"/{state,n1,n2}
chmod 755 "$tmp"
export SLURM_CONF=$slurm/slurm.conf PATH=$PATH:/usr/sbin
read -r port port1 port2 < <(python3 -c '
import socket
print(*[s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]])')
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$port
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$slurm/munge.socket
StateSaveLocation=$slurm/state
SlurmdSpoolDir=$slurm/%n
SlurmctldPidFile=$slurm/controller.pid
SlurmdPidFile=$slurm/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
MaxArraySize=3
KillWait=1
NodeName=n1 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=$port1 Features=first
NodeName=n2 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=$port2
PartitionName=main Nodes=n1,n2 Default=yes MaxTime=60
CONF

declare -A daemons
stop_slurm() {
  timeout 5 scancel --user "$EUID" || true
  for _ in $(seq 50); do
    [ -n "$(squeue --noheader --states PENDING,RUNNING)" ] || break
    sleep 0.1
  done
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$tmp"
}
trap stop_slurm EXIT

head -c 128 /dev/urandom >"$slurm/munge.key"
chmod 600 "$slurm/munge.key"
munged --foreground --force --socket "$slurm/munge.socket" --key-file "$slurm/munge.key" \
  --pid-file "$slurm/munge.pid" --seed-file "$slurm/munge.seed" 2>"$slurm/munge.log" &
daemons[munge]=$!
eventually test -S "$slurm/munge.socket"
slurmctld -D 2>"$slurm/controller.log" &
daemons[controller]=$!

# start_node NAME [COMMAND...]: the command wraps the daemon.
start_node() {
  "${@:2}" slurmd -D -N "$1" 2>"$slurm/$1.log" &
  daemons[$1]=$!
}
idle_nodes_are() { [ "$(sinfo --noheader --Node --states idle --responding --format %N | paste -s -d ' ')" = "$*" ]; }
has_job_on() { [ -n "$(squeue --noheader --states RUNNING --nodelist "$1")" ]; }
queue_is() { [ "$(squeue --noheader --states PENDING,RUNNING --format %j)" = "$1" ]; }
jobs_so_far() { squeue --noheader --states all --array | wc -l; }

eventually scontrol ping
start_node n1
start_node n2 "${second_node[@]}"
eventually idle_nodes_are n1 n2
