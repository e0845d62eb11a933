# shellcheck shell=bash
# Writes tar files whose bytes depend only on their members' names and contents.

# write_tar FOLDER MEMBER...: to standard output.
write_tar() {
  tar -C "$1" --format=gnu --sort=name --mtime="$TIMESTAMP" --owner=0 --group=0 --numeric-owner \
    --mode=a+rX,u+w,go-w,a-s --hard-dereference -c "${@:2}"
}

# write_tarball FILE FOLDER MEMBER
write_tarball() { write_tar "$2" "$3" | gzip --no-name >"$1"; }

# write_archive ARCHITECTURE: the distribution, with all that the manual's first steps use.
write_archive() {
  local name=rankwire-$VERSION-linux-$1 folder
  say "writing $name.tar.gz"
  folder=$WORK/archives/$name
  mkdir -p "$WORK/archives"
  cp -al "$SOURCE/cli/target/distribution" "$folder"
  cp -r "$SOURCE"/{LICENSE,README.md,CHANGELOG.md,CONTRIBUTING.md,docs,charts,examples,examples/target/examples.jar} \
    "$OUT"/{THIRD-PARTY-NOTICES.txt,install.yaml,maven} "$folder"
  install -Dm644 -t "$folder/benchmarks" "$SOURCE/benchmarks/links.yaml"
  ! $WITH_IMAGES || cp -r "$WORK/bases/$1/verbs" "$folder/lib/"
  # This POM needs the rest of the checkout.
  rm -r "$folder"/examples/{target,pom.xml,.flattened-pom.xml}
  write_tarball "$OUT/$name.tar.gz" "$WORK/archives" "$name"
}
