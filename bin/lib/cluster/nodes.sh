# shellcheck shell=bash
# The cluster's nodes: where their state lives, and how to start, reach and remove them.
. "$CHECKOUT/bin/lib/archive.sh"
. "$CHECKOUT/bin/lib/cluster/programs.sh"
. "$CHECKOUT/bin/lib/cluster/engine.sh"

STATE=$CACHE/cluster
SHARED=$STATE/shared # Every node has it as /shared
NETWORK=rankwire
CONTAINER_NODES=(node0 node1 node2)
RDMA_NODES=(node3 node4)

# Points the clients at this cluster, whatever the user's own settings are.
select_cluster() {
  PATH=$PROGRAMS/clients:$PATH:/usr/sbin:/sbin:$PROGRAMS/engine
  export KUBECONFIG=$SHARED/admin.conf KUBECACHEDIR=$STATE/cache HELM_CACHE_HOME=$STATE/cache
  select_engine
}

kubectl() { in_network "$PROGRAMS/clients/kubectl" "$@"; }
helm() { in_network "$PROGRAMS/clients/helm" "$@"; }

cluster_is_up() { [[ -e $KUBECONFIG ]] && kubectl get --raw /readyz --request-timeout 30s >/dev/null 2>&1; }

cluster_has_chosen_version() { [[ $(kubectl get --raw /version) == *\"v"$KUBERNETES_VERSION"[^0-9]* ]]; }

prepare_state() {
  mkdir -p "$SHARED/images"
  chmod 700 "$STATE"
  cp -r "$CHECKOUT/bin/lib/node" "$SHARED/scripts"
  cp "$PROGRAMS/pause.tar" "$SHARED/images/"
  fingerprint "$PROGRAMS/pause.tar" >"$SHARED/images/pause.digest"
}

start_container_nodes() {
  say "starting the nodes"
  prepare_node_image
  docker network create --label rankwire.dev/cluster --subnet 172.30.0.0/24 "$NETWORK" >/dev/null
  # Reusable containers outlive the JVM. The other settings keep Testcontainers from pulling images.
  in_network env TESTCONTAINERS_REUSE_ENABLE=true TESTCONTAINERS_RYUK_DISABLED=true \
    TESTCONTAINERS_CHECKS_DISABLE=true TESTCONTAINERS_HOST_OVERRIDE=127.0.0.1 \
    java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED \
    "-Duser.home=$STATE" -Dorg.slf4j.simpleLogger.defaultLogLevel=error \
    -cp "$CHECKOUT/e2e/target/classes:$(<"$CHECKOUT/e2e/target/test-classpath")" \
    dev.rankwire.e2e.nodes.ContainerNodes "$NODE_IMAGE" "$NETWORK" "$SHARED" "${CONTAINER_NODES[@]}"
  await_nodes 180 "${CONTAINER_NODES[@]}"
  await 60 kubectl get serviceaccount default || die "the controller manager did not start"
}

# await_nodes SECONDS NODE...
await_nodes() {
  local seconds=$1 node
  shift
  for node; do
    await "$seconds" test -e "$SHARED/$node.started" &&
      await "$seconds" kubectl wait "node/$node" --for condition=Ready --timeout 10s && continue
    die "$node did not become ready. Its logs: bin/cluster exec $node 'tail /var/log/*.log'"
  done
}

is_rdma_node() { [[ -e $STATE/$1.pid ]]; }

# on_node NODE SCRIPT
on_node() {
  if is_rdma_node "$1"; then on_rdma_node "$@"; else docker exec "$NETWORK-$1" bash -c "$2"; fi
}

# A guest has no `docker exec`: node/guest.sh takes scripts from a folder, and answers beside them.
on_rdma_node() {
  local request
  request=$(mktemp -p "$SHARED/$1.requests")
  echo "$2" >"$request"
  mv "$request" "$request.sh"
  await 600 test -s "$request.status" || die "$1 does not answer: see $STATE/$1.console"
  cat "$request.output"
  return "$(<"$request.status")"
}

remove_nodes() {
  local node
  for node in "${RDMA_NODES[@]}"; do stop_daemon "$STATE/$node.pid" qemu-system-x86; done
  if engine_answers; then
    docker ps -aq --filter label=rankwire.dev/cluster | xargs -r docker rm -fv >/dev/null
    docker network ls -q --filter label=rankwire.dev/cluster | xargs -r docker network rm >/dev/null
  fi
  rm -rf "$STATE"
}
