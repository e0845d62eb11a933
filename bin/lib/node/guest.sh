#!/bin/bash
# Gives an RDMA node what a container gets from Docker, and a Soft-RoCE device, then starts it.
set -euo pipefail
shopt -s nullglob
export PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
: "${NODE:?must be on the command line of the kernel}"

mount_system_folders() {
  mkdir -p /proc /sys /run /dev/pts /dev/shm
  mount -t proc proc /proc
  mount -t sysfs sys /sys
  mount -t cgroup2 cgroup /sys/fs/cgroup
  mount -t tmpfs run /run
  mount -t devpts pts /dev/pts
  mount -t tmpfs shm /dev/shm
  ln -s /proc/self/fd /dev/fd
}

join_network() {
  busybox hostname "$NODE"
  echo "127.0.0.1 localhost" >/etc/hosts
  : >/etc/resolv.conf
  ip link set lo up
  ip addr add "172.30.0.$((10 + ${NODE#node}))/24" dev eth0
  ip link set eth0 up
  # kube-proxy's rules see only packets that have a route, and there is no default one.
  ip route add 10.96.0.0/16 dev eth0
  rdma link add rxe0 type rxe netdev eth0
}

# The other end of `bin/cluster exec`.
serve_requests() {
  local script status
  mkfifo /run/silence
  while :; do
    for script in "/shared/$NODE.requests"/*.sh; do
      status=0
      bash "$script" >"${script%.sh}.output" 2>&1 || status=$?
      rm "$script"
      echo $status >"${script%.sh}.status"
    done
    # Starting `sleep` every second would be a real load on an emulated processor.
    read -rt 1 <>/run/silence || true
  done
}

mount_system_folders
# These do not load on demand.
for module in virtio_net overlay nf_conntrack br_netfilter crc32_generic ib_uverbs rdma_ucm rdma_rxe; do
  modprobe $module
done
join_network
ulimit -n 1048576
serve_requests &
exec bash /shared/scripts/start.sh "$NODE" soft-roce
