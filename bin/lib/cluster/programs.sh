# shellcheck shell=bash
# Fetches the cluster's programs, and lays out the clients, the engine and the nodes' image.

KUBERNETES_VERSION=${TEST_KUBERNETES_VERSION:-1.34.3}
[[ $KUBERNETES_VERSION =~ ^1\.[0-9]+(\.[0-9]+)?$ ]] ||
  die "TEST_KUBERNETES_VERSION is '$KUBERNETES_VERSION', but must be a version such as 1.29 or 1.34.3"
PROGRAMS=$CACHE/programs-$(fingerprint "${BASH_SOURCE[0]}" "$CHECKOUT/bin/lib/archive.sh" - <<<"$KUBERNETES_VERSION")
NODE_IMAGE=localhost/rankwire-node:${PROGRAMS##*-}

fetch_programs() {
  command -v micromamba >/dev/null ||
    die "micromamba is needed to fetch Kubernetes and Helm from conda-forge. Install it first."
  say "fetching Kubernetes $KUBERNETES_VERSION, Helm, Prometheus and a container engine"
  micromamba create -y -q -p "$PWD/conda" -c conda-forge kubernetes-helm=4.2.0 coredns=1.8.4 \
    kubernetes-{server,node,client}="$KUBERNETES_VERSION" >&2
  apt_get download docker.io etcd-server prometheus
  local file
  for file in ./*.deb; do dpkg -x "$file" debian; done
  unpack_packages node containerd runc containernetworking-plugins iptables iproute2 conntrack \
    bash dash coreutils mount util-linux grep sed findutils tini busybox-static
  lay_out_node
  lay_out_host_programs
  lay_out_pause
  rm -rf ./*.deb debian conda
}

lay_out_node() {
  local name
  for name in {iptables,ip6tables}{,-save,-restore}; do
    ln -sf xtables-nft-multi "node/usr/sbin/$name"
  done
  cp -L conda/bin/{kube-{apiserver,controller-manager,scheduler,proxy},kubelet,kubeadm,kubectl,coredns} \
    debian/usr/bin/etcd node/usr/local/bin/
  mkdir node/shared
}

lay_out_host_programs() {
  mkdir clients engine
  cp -L conda/bin/{kubectl,helm} debian/usr/bin/{prometheus,promtool} clients/
  cp debian/usr/sbin/{dockerd,docker-proxy} debian/usr/bin/docker \
    node/usr/bin/{containerd,containerd-shim-runc-v2} node/usr/sbin/runc engine/
  cp node/usr/bin/tini-static engine/docker-init
}

# The process that holds a pod's namespaces open.
lay_out_pause() {
  mkdir pause
  cp node/usr/bin/tini-static node/bin/busybox pause/
  write_image pause.tar localhost/pause:1 \
    '{"Entrypoint": ["/tini-static", "--", "/busybox", "sleep", "inf"]}' pause
}

prepare_node_image() {
  ! docker image inspect "$NODE_IMAGE" >/dev/null 2>&1 || return 0
  tar -C "$PROGRAMS/node" -c . | docker import \
    -c 'ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin' -c 'ENTRYPOINT ["tini", "--"]' \
    -c 'VOLUME ["/var/lib/containerd", "/var/lib/kubelet", "/var/log"]' - "$NODE_IMAGE" >/dev/null
}
