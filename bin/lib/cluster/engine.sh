# shellcheck shell=bash
# Uses the machine's Docker engine if one runs. Otherwise starts a private one, in a network
# namespace with no route out.

NAMESPACE=rankwire-cluster
ENGINE=$CACHE/engine
ENGINE_RUN=/run/rankwire-engine

engine_is_private() { [[ -e /run/netns/$NAMESPACE ]]; }

# Points the docker client at the private engine, if there is one.
select_engine() {
  if engine_is_private; then export DOCKER_HOST=unix://$ENGINE_RUN/docker.sock; fi
}

engine_answers() { docker info >/dev/null 2>&1; }

# in_network COMMAND...: runs it where the nodes' addresses can be reached.
in_network() {
  if engine_is_private; then
    # Not `ip netns exec`, which hides /sys/fs/cgroup.
    nsenter --net="/run/netns/$NAMESPACE" "$@"
  else
    "$@"
  fi
}

# start_daemon PID_FILE LOG COMMAND...: detached, and holding none of the caller's descriptors.
start_daemon() {
  local pid_file=$1 log=$2
  shift 2
  : >"$log"
  in_network start-stop-daemon --start --background --make-pidfile --pidfile "$pid_file" \
    --output "$log" --startas /usr/bin/env -- "$@"
}

# stop_daemon PID_FILE NAME: the name guards against a process id that has been reused.
stop_daemon() {
  start-stop-daemon --stop --quiet --oknodo --retry 30 --pidfile "$1" --name "$2"
}

configure_engine() {
  cat >"$ENGINE_RUN/containerd.toml" <<TOML
version = 2
root = "$ENGINE/containerd"
state = "$ENGINE_RUN/containerd"
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]
[grpc]
address = "$ENGINE_RUN/containerd.sock"
TOML
  # The cgroup's name is relative, so the nodes stay within the caller's limits.
  cat >"$ENGINE_RUN/daemon.json" <<JSON
{"hosts": ["$DOCKER_HOST"], "data-root": "$ENGINE/docker", "exec-root": "$ENGINE_RUN/exec",
 "pidfile": "$ENGINE_RUN/docker.pid", "containerd": "$ENGINE_RUN/containerd.sock",
 "deprecated-key-path": "$ENGINE_RUN/key.json", "group": "root", "storage-driver": "overlay2",
 "cgroup-parent": "$NAMESPACE", "default-cgroupns-mode": "private",
 "dns": ["127.0.0.1"], "ip": "127.0.0.1"}
JSON
}

start_engine() {
  ! engine_answers || return 0
  stop_private_engine
  say "starting a private Docker engine"
  install_packages iptables iproute2
  mkdir -p "$ENGINE" "$ENGINE_RUN"
  ip netns add "$NAMESPACE"
  ip -n "$NAMESPACE" link set lo up
  select_engine
  configure_engine
  local path=PATH=$PROGRAMS/engine:$PATH
  start_daemon "$ENGINE_RUN/containerd.pid" "$ENGINE/containerd.log" \
    "$path" containerd -c "$ENGINE_RUN/containerd.toml"
  await 60 test -S "$ENGINE_RUN/containerd.sock" || die "containerd failed: see $ENGINE/containerd.log"
  start_daemon "$ENGINE_RUN/dockerd.pid" "$ENGINE/dockerd.log" \
    "$path" dockerd --config-file "$ENGINE_RUN/daemon.json"
  await 120 engine_answers || die "the Docker engine failed: see $ENGINE/dockerd.log"
}

stop_private_engine() {
  engine_is_private || return 0
  stop_daemon "$ENGINE_RUN/dockerd.pid" dockerd
  stop_daemon "$ENGINE_RUN/containerd.pid" containerd
  # Neither an engine that was killed nor one that stops in order cleans up all of these.
  findmnt -rno TARGET | { grep -E "^($ENGINE_RUN|$ENGINE)/" || true; } | sort -r | xargs -r umount -l
  find /sys/fs/cgroup -depth -type d \( -name "$NAMESPACE" -o -path "*/$NAMESPACE/*" \) -delete ||
    say "some of the engine's cgroups remain"
  ip netns delete "$NAMESPACE"
  rm -rf "$ENGINE_RUN"
}
