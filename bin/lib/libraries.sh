# shellcheck shell=bash
# Gathers the C libraries that every distribution carries, if micromamba is there to fetch them.
. "$CHECKOUT/bin/lib/conda.sh"

# gather FOLDER 'PACKAGE...' LIBRARY...: fills lib/FOLDER. Each library looks for the others beside itself.
gather() {
  local packages name
  read -ra packages <<<"$2"
  # A prefix that does not exist, so that no library reads an image's settings or plug-ins.
  unpack_conda_packages "$LIBRARIES_PLATFORM" /nonexistent "${packages[@]}"
  mkdir -p "lib/$1"
  for name in "${@:3}"; do cp -L "conda/lib/$name" "lib/$1/"; done
  for name in "${packages[@]%%=*}"; do cp "conda-packages/$name/copyright" "lib/$1/$name.copyright"; done
  rm -r conda
}

gather_libraries() {
  say "fetching the distribution's C libraries from conda-forge"
  # This picks the build of libxml2 that does without ICU's 30 MB.
  MAMBA_PINNED_PACKAGES='icu<0.0a0' gather pmix \
    'libpmix=5.0.8 libevent=2.1.12 libhwloc=2.13.0 libxml2-16=2.15.4 libiconv=1.18 libzlib=1.3.2' \
    libpmix.so.2 libevent_{core,pthreads}-2.1.so.7 libhwloc.so.15 libxml2.so.16 libiconv.so.2 libz.so.1
  gather elfutils 'elfutils=0.194 libzlib=1.3.2 zstd=1.5.7 liblzma=5.8.3 bzip2=1.0.8' \
    libdw.so.1 libelf.so.1 libz.so.1 libzstd.so.1 liblzma.so.5 libbz2.so.1.0
}

# prepare_libraries ARCHITECTURE: sets LIBRARIES to a folder with lib/ and conda-packages/, or to nothing.
prepare_libraries() {
  LIBRARIES=""
  LIBRARIES_PLATFORM=$(conda_platform "$1")
  [[ -n $LIBRARIES_PLATFORM ]] && command -v micromamba >/dev/null || return 0
  LIBRARIES=$CACHE/libraries-$LIBRARIES_PLATFORM-$(fingerprint "$CHECKOUT"/bin/lib/{libraries,conda}.sh)
  build_once "$LIBRARIES" gather_libraries
}
