# shellcheck shell=bash
# Takes C libraries from conda-forge, whose builds are current and need only glibc 2.17.

# conda_platform ARCHITECTURE: conda-forge's name for it, or nothing if it has no packages.
conda_platform() {
  case $1 in
  amd64 | x86_64) echo linux-64 ;;
  arm64 | aarch64) echo linux-aarch64 ;;
  esac
}

# unpack_conda_packages PLATFORM PREFIX PACKAGE...: just these, into conda/ in the working folder.
# PREFIX is written into the libraries, which must not depend on where they were unpacked.
# conda-packages/NAME/{index.json,copyright} says what they are.
unpack_conda_packages() {
  local name info
  micromamba create -qy -p "$PWD/conda" --relocate-prefix "$2" --platform "$1" --no-deps -c conda-forge "${@:3}" >&2
  for name in "${@:3}"; do
    name=${name%%=*}
    info=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",$/\1/p' conda/conda-meta/"$name"-[0-9]*.json)/info
    mkdir -p "conda-packages/$name"
    cp "$info/index.json" "conda-packages/$name/"
    find "$info/licenses" -type f -print0 | sort -z | xargs -0 cat >"conda-packages/$name/copyright"
  done
}
