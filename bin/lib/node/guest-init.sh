#!/bin/busybox sh
# shellcheck shell=dash
# The first process of an RDMA node: mounts its disks and hands over.
set -e
/bin/busybox --install -s /bin
for module in /modules/*; do insmod "$module"; done
mount -t devtmpfs dev /dev
mount -t ext4 -o noatime /dev/vda /new
mkdir -p /new/var/lib/containerd /new/dev
mount -t ext4 -o noatime /dev/vdb /new/var/lib/containerd
mount -t 9p -o trans=virtio,version=9p2000.L,msize=512000 shared /new/shared
mount --move /dev /new/dev
exec switch_root /new /usr/bin/tini -- /bin/bash /shared/scripts/guest.sh
