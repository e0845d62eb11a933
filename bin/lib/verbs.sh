# shellcheck shell=bash
# Gathers the distribution's libibverbs from conda-forge.
. "$CHECKOUT/bin/lib/archive.sh"
. "$CHECKOUT/bin/lib/conda.sh"

VERBS_PACKAGES=(rdma-core=65.0 libnl=3.11.0)
# Under a name of its own, it can share a process with the image's libibverbs.
VERBS_LIBRARY=libibverbs-rankwire.so.1

# Fills verbs/ in the working folder, and conda-packages/NAME/{index.json,copyright} to say what is in it.
gather_verbs_libraries() {
  local platform file
  mkdir verbs conda-packages
  platform=$(conda_platform "$(target_architecture)")
  if [[ -z $platform ]]; then
    say "conda-forge has no rdma-core for $(target_architecture), so ranks will need their image's"
    return
  fi
  command -v micromamba >/dev/null || die "micromamba is needed to fetch rdma-core from conda-forge. Install it first."
  unpack_conda_packages "$platform" /usr "${VERBS_PACKAGES[@]}"
  TARGET_ARCHITECTURE="" unpack_packages patchelf patchelf
  cp -L conda/lib/{libnl-3.so.200,libnl-route-3.so.200,libibverbs/*-rdmav*.so} verbs/
  cp -L conda/lib/libibverbs.so.1 verbs/$VERBS_LIBRARY
  for file in verbs/$VERBS_LIBRARY verbs/*-rdmav*.so; do
    patchelf/usr/bin/patchelf --set-soname "${file#*/}" "$file"
    patchelf/usr/bin/patchelf --replace-needed libibverbs.so.1 $VERBS_LIBRARY "$file"
    # shellcheck disable=SC2016 # The dynamic linker expands it.
    patchelf/usr/bin/patchelf --force-rpath --set-rpath '$ORIGIN' "$file"
  done
  for file in "${VERBS_PACKAGES[@]}"; do cp "conda-packages/${file%=*}/copyright" "verbs/${file%=*}.copyright"; done
  rm -r conda patchelf
}

# Sets VERBS to a folder of these libraries for this machine.
prepare_verbs_libraries() {
  VERBS=$CACHE/verbs-$(fingerprint "$CHECKOUT"/bin/lib/{verbs,conda}.sh)
  build_once "$VERBS" gather_verbs_libraries
  VERBS+=/verbs
}
