# shellcheck shell=bash
# The C libraries that Rankwire is compared with: installing them, compiling for them, running them.

# shellcheck disable=SC2034
PEERS=(mpich mvapich openmpi)
declare -A PEER_VERSIONS=([mpich]=5.0 [mvapich]=4.1 [openmpi]=5.0)

# What keeps each library from using shared memory between ranks of one machine.
PEERS_ON_TCP=(
  MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi MVP_CH4_NETMOD=ofi FI_PROVIDER=tcp
  OMPI_MCA_pml=ob1 'OMPI_MCA_btl=tcp,self' OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_osc=rdma
)

# install_peer LIBRARY: into the folder that the tests of other libraries use too.
install_peer() {
  local prefix=$CACHE/peers/$1
  [[ ! -e $prefix/.complete ]] || return 0
  command -v micromamba >/dev/null || die "the other MPI libraries are installed with micromamba"
  say "installing $1"
  micromamba create -qy -p "$prefix" -c conda-forge "$1=${PEER_VERSIONS[$1]}" >&2
  touch "$prefix/.complete"
}

# compile_for_peer LIBRARY SOURCE PROGRAM
compile_for_peer() {
  local prefix=$CACHE/peers/$1
  { command -v gcc && command -v ip; } >/dev/null || install_packages gcc libc6-dev iproute2
  install_peer "$1"
  gcc -O2 "-I$prefix/include" "$2" "-L$prefix/lib" "-Wl,-rpath,$prefix/lib" -lmpi -o "$3"
}

# on_loopback COMMAND...: in a network namespace, since the libraries would use any interface.
on_loopback() {
  timeout --foreground 10m unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

# run_peer LIBRARY shm|tcp RANKS PROGRAM...: under its own launcher, with a core for each rank if there are enough.
run_peer() {
  local settings=() flags=(-n "$3" --bind-to core)
  (($3 <= $(nproc))) || flags=(-n "$3" --bind-to none --oversubscribe)
  [[ $2 != tcp ]] || settings=("${PEERS_ON_TCP[@]}")
  [[ $1 != openmpi ]] || flags+=(--allow-run-as-root)
  on_loopback env "${settings[@]}" "$CACHE/peers/$1/bin/mpiexec" "${flags[@]}" "${@:4}"
}
