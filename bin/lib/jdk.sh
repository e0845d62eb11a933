# shellcheck shell=bash
# Finds a JDK 25. Source this file, then call find_jdk, which exports JAVA_HOME and PATH.

is_jdk_25() {
  [[ -x $1/bin/javac && -x $1/bin/jlink ]] && grep -qs '^JAVA_VERSION="25[."]' "$1/release" &&
    # Rankwire's own distribution cannot build Rankwire.
    ! grep -qs 'dev\.rankwire' "$1/release"
}

find_jdk() {
  local candidate on_path=""
  local installed=${XDG_CACHE_HOME:-$HOME/.cache}/rankwire/jdk
  if on_path=$(command -v javac); then
    on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
  fi
  for candidate in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/* "$installed/lib/jvm"; do
    if is_jdk_25 "$candidate"; then
      export JAVA_HOME=$candidate PATH=$candidate/bin:$PATH
      return 0
    fi
  done
  if command -v micromamba >/dev/null; then
    echo "rankwire: installing JDK 25 from conda-forge in $installed" >&2
    if micromamba create -qy -p "$installed" -c conda-forge 'openjdk=25' >&2 &&
      is_jdk_25 "$installed/lib/jvm"; then
      export JAVA_HOME=$installed/lib/jvm PATH=$installed/lib/jvm/bin:$PATH
      return 0
    fi
  fi
  echo "rankwire: found no JDK 25. Install one, or set JAVA_HOME to it." >&2
  return 1
}

find_maven() {
  local installed=${XDG_CACHE_HOME:-$HOME/.cache}/rankwire/maven
  command -v mvn >/dev/null && return 0
  if [[ ! -x $installed/bin/mvn ]] && command -v micromamba >/dev/null; then
    echo "rankwire: installing Maven from conda-forge in $installed" >&2
    micromamba create -qy -p "$installed" -c conda-forge --no-deps maven >&2 || true
  fi
  if [[ ! -x $installed/bin/mvn ]]; then
    echo "rankwire: found no mvn on the PATH. Install Maven 3.8 or later." >&2
    return 1
  fi
  export PATH=$PATH:$installed/bin
}
