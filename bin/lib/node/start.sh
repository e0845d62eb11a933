#!/bin/bash
# start.sh NODE KIND: runs one node. node0 is the control plane. Node i has the address
# 172.30.0.(10+i), and its pods are in 10.244.i.0/24.
set -euo pipefail
NODE=$1 KIND=$2
INDEX=${NODE#node} MAX_NODES=5 CONTROL_PLANE=172.30.0.10
# shellcheck source=control-plane.sh
. /shared/scripts/control-plane.sh

start() { "$@" >>"/var/log/$1.log" 2>&1 & }

# The kubelet insists on these machine-wide values. It reads them from private files instead.
shield_kernel_settings() {
  local setting file
  mount --bind /proc/sys/net /proc/sys/net
  mount -o remount,bind,rw /proc/sys/net
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    file=$(mktemp -p /run)
    echo "${setting#*=}" >"$file"
    mount --bind "$file" "/proc/sys/${setting%=*}"
  done
  ln -sf /dev/null /dev/kmsg
}

take_over_cgroups() {
  local root=/sys/fs/cgroup hierarchy process
  if [[ ! -e $root/cgroup.controllers ]]; then
    for hierarchy in "$root"/*/; do mount -o remount,bind,rw "$hierarchy" 2>/dev/null || true; done
  elif [[ $KIND == container ]]; then
    # In version 2, a group with processes of its own cannot hand controllers down.
    mount -o remount,bind,rw $root
    mkdir -p $root/node
    for process in 1 $$; do echo "$process" >$root/node/cgroup.procs; done
  fi
}

configure_pod_network() {
  local other
  echo 1 >/proc/sys/net/ipv4/ip_forward
  for ((other = 0; other < MAX_NODES; other++)); do
    ((other == INDEX)) || ip route add "10.244.$other.0/24" via "172.30.0.$((10 + other))"
  done
  cat >/etc/cni/net.d/10-pods.conflist <<JSON
{"cniVersion": "1.0.0", "name": "pods", "plugins": [
  {"type": "bridge", "bridge": "cni0", "isDefaultGateway": true, "hairpinMode": true,
   "ipam": {"type": "host-local", "ranges": [[{"subnet": "10.244.$INDEX.0/24"}]]}}]}
JSON
}

start_containerd() {
  cat >/etc/containerd/config.toml <<TOML
version = 2
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:1"
  restrict_oom_score_adj = true
  disable_apparmor = true
  [plugins."io.containerd.grpc.v1.cri".cni]
    bin_dir = "/usr/lib/cni"
TOML
  start containerd
}

# Images cannot be pulled again, so none is ever collected.
configure_kubelet() {
  cat >/etc/kubernetes/kubelet.yaml <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {x509: {clientCAFile: /shared/ca.crt}}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
maxOpenFiles: $(ulimit -Hn)
oomScoreAdj: 0
clusterDomain: cluster.local
clusterDNS: [$CONTROL_PLANE]
resolvConf: ""
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: "0%", nodefs.inodesFree: "0%", imagefs.available: "0%"}
YAML
  ((INDEX > 0)) ||
    echo 'registerWithTaints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]' \
      >>/etc/kubernetes/kubelet.yaml
}

# As a service manager would, so that `kill $(cat /run/kubelet.pid)` restarts it.
keep_kubelet_running() {
  while :; do
    start kubelet --config /etc/kubernetes/kubelet.yaml --kubeconfig "/shared/$NODE.conf" \
      --hostname-override "$NODE" --node-ip "172.30.0.$((10 + INDEX))" --housekeeping-interval 60s \
      --node-labels "node.kubernetes.io/instance-type=$KIND"
    echo $! >/run/kubelet.pid
    wait $! || sleep 1
  done
}

mkdir -p /etc/cni/net.d /etc/containerd /etc/kubernetes
shield_kernel_settings
take_over_cgroups
mount --make-rshared /
configure_pod_network
start_containerd
((INDEX > 0)) || start_control_plane
bash /shared/scripts/load-images.sh
until [[ -e /shared/control-plane.started ]]; do sleep 0.3; done
configure_kubelet
keep_kubelet_running &
# The zero keeps kube-proxy away from the machine-wide nf_conntrack_max.
start kube-proxy --kubeconfig /shared/proxy.conf --hostname-override "$NODE" \
  --cluster-cidr 10.244.0.0/16 --proxy-mode iptables --conntrack-max-per-core 0 --oom-score-adj 0
touch "/shared/$NODE.started"
echo "node started"

wait -n || true
echo "a component ended"
tail -n 8 /var/log/*.log
exit 1
