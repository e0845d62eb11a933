#!/bin/bash
# Process 1 of the guest, once it has a root: makes the Soft-RoCE devices, runs the job, powers off.
set -euo pipefail
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
busybox() { /run/busybox "$@"; }
trap 'busybox sync; busybox poweroff -f' EXIT

furnish() {
  mkdir -p /dev/shm /dev/pts /lib/modules
  busybox mount -t tmpfs shm /dev/shm
  busybox mount -t devpts pts /dev/pts
  busybox mount --bind "$(</run/job/kernel)/lib/modules" /lib/modules
  ln -s /proc/self/fd /dev/fd
  ln -s fd/0 /dev/stdin
  ln -s fd/1 /dev/stdout
  ln -s fd/2 /dev/stderr
  busybox hostname softroce
  echo "127.0.0.1 localhost softroce" >/etc/hosts
  ulimit -l unlimited -n 65536
}

# Lets a job that drops root reach a folder. Only the layer in memory changes.
open_path_to() {
  local folder=$1
  while folder=${folder%/*} && [[ -n $folder ]]; do
    [[ $folder/ == "$(</run/job/folder)"/* ]] || chmod a+x "$folder"
  done
}

# Gives the distribution and the JDK the lib/verbs that the images have.
add_verbs_libraries() {
  local home
  cp -r /run/job/lib /run/lib
  while read -r home; do
    [[ ! -d $home/lib ]] || busybox mount -t overlay -o "lowerdir=/run/lib:$home/lib" verbs "$home/lib"
  done </run/job/homes
}

# Two ports on one switch, so that either can lose its link alone.
make_rails() {
  local rail settings=/proc/sys/net/ipv4/conf
  ip link set lo up
  ip link add switch type bridge
  ip link set switch up
  for rail in 0 1; do
    ip link add "rail$rail" mtu 9000 type veth peer name "port$rail" mtu 9000
    ip link set "port$rail" master switch up
    ip addr add "192.0.2.$((rail + 1))/24" dev "rail$rail"
    # The other rail's packets come from an address of this very machine.
    echo 1 >"$settings/rail$rail/accept_local"
    ip link set "rail$rail" up
    rdma link add "rxe$rail" type rxe netdev "rail$rail"
  done
  echo 1 >$settings/all/arp_ignore
  chmod a+rw /dev/infiniband/*
}

# The streams go through pipes, because a virtio port can be opened only once.
run_job() {
  local status=0 group=/sys/fs/cgroup/job ports=(/dev/vport*)
  mkdir $group
  mkfifo /run/stdout /run/stderr
  cat /run/stdout >"${ports[0]}" &
  cat /run/stderr >"${ports[1]}" &
  (echo $BASHPID >$group/cgroup.procs && exec bash /run/job/command) \
    </dev/null >/run/stdout 2>/run/stderr || status=$?
  # Whatever the job left running would hold the pipes open.
  echo 1 >$group/cgroup.kill
  wait
  echo $status >/run/job/status
}

furnish
open_path_to "$(</run/job/checkout)"
add_verbs_libraries
make_rails
run_job
