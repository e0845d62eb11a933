#!/bin/busybox sh
# shellcheck shell=dash
# The guest's first process. Its root is the host's, read-only, under a layer in memory;
# only the checkout and the working folder are written through.
set -e
/bin/busybox --install -s /bin
for module in /modules/*; do insmod "$module"; done

share() {
  mkdir -p "$2"
  mount -t 9p -o trans=virtio,version=9p2000.L,msize=512000,cache=loose "$1" "$2"
}
share host /host
mkdir /memory
mount -t tmpfs memory /memory
mkdir /memory/upper /memory/work
mount -t overlay -o lowerdir=/host,upperdir=/memory/upper,workdir=/memory/work root /new

mount -t proc proc /new/proc
mount -t sysfs sys /new/sys
mount -t cgroup2 cgroup /new/sys/fs/cgroup
mount -t devtmpfs dev /new/dev
mount -t tmpfs run /new/run
share job /new/run/job
share folder "/new$(cat /new/run/job/folder)"
share checkout "/new$(cat /new/run/job/checkout)"
cp /bin/busybox /new/run/busybox
# Not chroot: `ip netns exec` needs / to be a mount point.
exec switch_root /new /bin/bash "$(cat /new/run/job/checkout)/bin/lib/softroce/run.sh"
