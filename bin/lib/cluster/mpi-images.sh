# shellcheck shell=bash
# Builds the example images of MPICH and Open MPI from packages. They hold nothing of Rankwire's and
# no ssh, like an image that a user brings.

PI_SOURCE=$CHECKOUT/examples/src/main/c/pi.c
# What the tests and benchmarks run in these images.
MPI_PROGRAMS=("$CHECKOUT"/cli/src/test/resources/programs/{spawn,troubled}.c "$CHECKOUT/benchmarks/src/main/c/Launch.c")
PYTHON_PROGRAM=$CHECKOUT/cli/src/test/resources/programs/family.py
MPI_IMAGES=$CACHE/mpi-images-$(fingerprint "${BASH_SOURCE[0]}" "$CHECKOUT/bin/lib/archive.sh" "$PI_SOURCE" \
  "${MPI_PROGRAMS[@]}" "$PYTHON_PROGRAM")

build_mpi_images() {
  say "building the images of MPICH and Open MPI"
  install_packages gcc libc6-dev
  lay_out_mpich
  lay_out_openmpi
}

# From conda-forge. Debian 12's MPICH 4.0 has only UCX, and over TCP may hang in MPI_Finalize.
lay_out_mpich() {
  local programs=(conda/bin/{mpiexec.hydra,hydra_pmi_proxy}) own=mpich/usr/local
  micromamba create -y -q -p "$PWD/conda" -c conda-forge mpich=5.0 >&2
  unpack_packages mpich bash busybox-static libstdc++6
  cp "${programs[@]}" $own/bin
  copy_libraries $own/lib libmpi.so.12 "${programs[@]}"
  ln -s mpiexec.hydra $own/bin/mpirun
  ln -s mpiexec.hydra $own/bin/mpiexec
  compile_programs mpich conda/include $own/lib/libmpi.so.12
  pack_mpi_image mpich MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp
  rm -r conda
}

lay_out_openmpi() {
  apt_get download libopenmpi-dev python3-mpi4py
  dpkg -x libopenmpi-dev_*.deb headers
  unpack_packages openmpi bash busybox-static libstdc++6 openmpi-bin python3-minimal libpython3-stdlib
  dpkg -x python3-mpi4py_*.deb openmpi
  ln -s orterun openmpi/usr/bin/mpirun
  ln -s orterun openmpi/usr/bin/mpiexec
  rm -r openmpi/usr/bin/{ssh*,scp,sftp,slogin} openmpi/usr/lib/openssh openmpi/etc/ssh
  # Plug-ins for hardware that the examples do not use. Probing for it slows every start.
  rm -r openmpi/usr/lib/*/{hwloc,libicu*,libfabric*,libpsm*,libX*}
  rm openmpi/usr/lib/*/openmpi/lib/openmpi3/mca_*_{ofi,openib,psm,psm2}.so
  compile_programs openmpi headers/usr/lib/*/openmpi/include openmpi/usr/lib/*/libmpi.so.40
  cp "$PYTHON_PROGRAM" openmpi/examples
  add_openmpi_5 openmpi/opt/openmpi5
  pack_mpi_image openmpi
  rm -r ./*.deb headers
}

# add_openmpi_5 FOLDER: it has the ABI of 4.1, so with LD_LIBRARY_PATH=/opt/openmpi5/lib the same programs use it.
add_openmpi_5() {
  micromamba create -y -q -p "$PWD/conda" --relocate-prefix /opt/openmpi5 -c conda-forge openmpi=5.0 >&2
  copy_libraries "$1/lib" libmpi.so.40
  mkdir "$1/share"
  cp -r conda/share/{openmpi,pmix} "$1/share"
  rm -r conda
}

# copy_libraries FOLDER LIBRARY PROGRAM...: from conda/lib, that library and what it and the programs need.
copy_libraries() {
  local library
  mkdir -p "$1"
  for library in "$2" $(ldd "conda/lib/$2" "${@:3}" | awk '$2 == "=>" { print $1 }'); do
    [[ ! -e conda/lib/$library ]] || cp -L "conda/lib/$library" "$1"
  done
}

# compile_programs ROOT HEADERS LIBRARY
compile_programs() {
  local source name
  mkdir "$1/examples"
  for source in "$PI_SOURCE" "${MPI_PROGRAMS[@]}"; do
    name=$(basename "${source,,}" .c)
    gcc -g -Og -I"$2" "$source" "$3" -Wl,--unresolved-symbols=ignore-in-shared-libs \
      -Wl,-rpath,/usr/local/lib -o "$1/examples/$name"
  done
  cp "$PI_SOURCE" "$1/examples"
}

# add_account ROOT NAME ID
add_account() {
  echo "$2:x:$3:$3::/home/$2:/bin/bash" >>"$1/etc/passwd"
  echo "$2:x:$3:" >>"$1/etc/group"
  install -d -o "$3" -g "$3" "$1/home/$2"
}

# pack_mpi_image ROOT [NAME=VALUE...]: adds a shell's tools and the accounts, and writes the image.
pack_mpi_image() {
  local root=$1 name=examples-$1 applet variables
  variables=$(printf ',"%s"' PATH=/usr/local/bin:/usr/bin:/bin "${@:2}")
  ln -sf bash "$root/bin/sh"
  for applet in $("$root/bin/busybox" --list); do
    [[ -e $root/bin/$applet || -e $root/usr/bin/$applet ]] || ln -s busybox "$root/bin/$applet"
  done
  [[ -e $root/usr/bin/env ]] || ln -s /bin/busybox "$root/usr/bin/env"
  echo root:x:0:0::/root:/bin/bash >"$root/etc/passwd"
  mkdir -p "$root/root"
  add_account "$root" mpiuser 1000
  add_account "$root" nonroot 65532
  # As many images do, it sets up the environment and then runs its arguments.
  # shellcheck disable=SC2016 # The script expands them.
  printf '%s\n' '#!/bin/sh' 'PATH=$PATH:/examples' 'exec "$@"' >"$root/entrypoint"
  chmod 755 "$root/entrypoint"
  write_image "$name.tar" "rankwire/$name:dev" \
    '{"Env": ['"${variables#,}"'], "Entrypoint": ["/entrypoint"], "User": "65532:65532", "WorkingDir": "/examples"}' \
    "$root"
  fingerprint "$name.tar" >"$name.digest"
  rm -r "$root"
}

# Like publish_images.
publish_mpi_images() {
  local digest name
  for digest in "$MPI_IMAGES"/*.digest; do
    name=$(basename "$digest" .digest)
    ! cmp -s "$digest" "$SHARED/images/$name.digest" || continue
    cp "$MPI_IMAGES/$name.tar" "$digest" "$SHARED/images/"
    echo "$name"
  done
}
