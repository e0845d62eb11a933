# shellcheck shell=bash
# Gathers the distribution's libibverbs from conda-forge, whose build is current and needs only glibc 2.17.
. "$CHECKOUT/bin/lib/archive.sh"

VERBS_PACKAGES=(rdma-core=65.0 libnl=3.11.0)
# Under a name of its own, it can share a process with the image's libibverbs.
VERBS_LIBRARY=libibverbs-rankwire.so.1

# Fills verbs/ in the working folder, and conda-packages/NAME/{index.json,copyright} to say what is in it.
gather_verbs_libraries() {
  local platform file
  mkdir verbs conda-packages
  case $(target_architecture) in
  amd64) platform=linux-64 ;;
  arm64) platform=linux-aarch64 ;;
  *) say "conda-forge has no rdma-core for $(target_architecture), so ranks will need their image's" && return ;;
  esac
  command -v micromamba >/dev/null || die "micromamba is needed to fetch rdma-core from conda-forge. Install it first."
  # The prefix is written into libibverbs, which must not depend on where it was unpacked.
  micromamba create -qy -p "$PWD/conda" --relocate-prefix /usr --platform $platform --no-deps \
    -c conda-forge "${VERBS_PACKAGES[@]}" >&2
  TARGET_ARCHITECTURE="" unpack_packages patchelf patchelf
  cp -L conda/lib/{libnl-3.so.200,libnl-route-3.so.200,libibverbs/*-rdmav*.so} verbs/
  cp -L conda/lib/libibverbs.so.1 verbs/$VERBS_LIBRARY
  for file in verbs/$VERBS_LIBRARY verbs/*-rdmav*.so; do
    patchelf/usr/bin/patchelf --set-soname "${file#*/}" "$file"
    patchelf/usr/bin/patchelf --replace-needed libibverbs.so.1 $VERBS_LIBRARY "$file"
    # shellcheck disable=SC2016 # The dynamic linker expands it.
    patchelf/usr/bin/patchelf --force-rpath --set-rpath '$ORIGIN' "$file"
  done
  for file in "${VERBS_PACKAGES[@]}"; do record_conda_package "${file%=*}"; done
  rm -r conda patchelf
}

record_conda_package() {
  local info
  info=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",$/\1/p' conda/conda-meta/"$1"-*.json)/info
  mkdir "conda-packages/$1"
  cp "$info/index.json" "conda-packages/$1/"
  cat "$info"/licenses/* >"conda-packages/$1/copyright"
  cp "conda-packages/$1/copyright" "verbs/$1.copyright"
}

# Sets VERBS to a folder of these libraries for this machine.
prepare_verbs_libraries() {
  VERBS=$CACHE/verbs-$(fingerprint "${BASH_SOURCE[0]}")
  build_once "$VERBS" gather_verbs_libraries
  VERBS+=/verbs
}
