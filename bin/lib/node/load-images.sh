#!/bin/bash
# Imports the images in /shared/images that this node does not have yet.
set -euo pipefail
loaded=/var/lib/containerd/loaded
mkdir -p $loaded
until [[ -S /run/containerd/containerd.sock ]]; do sleep 0.3; done
for digest in /shared/images/*.digest; do
  record=$loaded/${digest##*/}
  [[ -e $record && $(<"$record") == "$(<"$digest")" ]] && continue
  ctr -n k8s.io images import "${digest%.digest}.tar" >/dev/null
  cp "$digest" "$record"
done
