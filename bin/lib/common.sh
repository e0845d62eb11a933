# shellcheck shell=bash
# What the test rigs share: folders, messages, and installing Debian packages.

CHECKOUT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# Shared by all checkouts of this user, so whatever depends on a script is keyed by its contents.
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/rankwire

# Plain sudo would lose sight of micromamba and the JDK.
# shellcheck disable=SC2016
AS_ROOT='sudo env PATH="$PATH" JAVA_HOME="$JAVA_HOME"'

say() { echo "$(basename "$0"): $*" >&2; }

die() {
  say "$@"
  exit 1
}

# need_root PURPOSE
need_root() { ((EUID == 0)) || die "root is needed to $1. Put this first: $AS_ROOT"; }

# fingerprint FILE...: a short name for these files' contents.
fingerprint() { cat "$@" | sha256sum | cut -c1-12; }

# await SECONDS COMMAND...: repeats COMMAND until it succeeds, and fails when the time is up.
await() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || return 1
    sleep 0.3
  done
}

# apt_get ARGS...: quiet apt-get, after one refresh of the package lists, which may be stale or absent.
apt_get() {
  command -v apt-get >/dev/null || die "this needs apt-get (Debian 12) for: $*"
  need_root "fetch Debian packages ($*)"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -y
    -o DPkg::Lock::Timeout=300 -o APT::Sandbox::User=root)
  if [[ -z ${package_lists_fresh:-} ]]; then
    "${apt[@]}" update >/dev/null || say "could not refresh the package lists; using the old ones"
    package_lists_fresh=1
  fi
  "${apt[@]}" "$@" >/dev/null
}

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package:$(dpkg --print-architecture)" "$package:all" \
      2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  apt_get install --no-install-recommends "${missing[@]}"
}

# build_once FOLDER FUNCTION: has FUNCTION fill FOLDER (its working folder), unless that was done.
# An interrupted build is begun again, and a concurrent one is waited for.
build_once() {
  local folder=$1 build=$2
  [[ ! -e $folder/.complete ]] || return 0
  mkdir -p "$(dirname "$folder")"
  (
    flock 9
    [[ ! -e $folder/.complete ]] || exit 0
    rm -rf "$folder"
    mkdir "$folder"
    cd "$folder" || exit
    "$build"
    touch "$folder/.complete"
  ) 9>"$folder.lock"
}
