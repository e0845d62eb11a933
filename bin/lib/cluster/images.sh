# shellcheck shell=bash
# Builds this checkout's images with Jib, on bases made from Debian's packages and the JDK.
. "$CHECKOUT/bin/lib/archive.sh"
. "$CHECKOUT/bin/lib/bases.sh"

# Also compiles the class that starts the nodes.
build_images() {
  local bases distribution
  bases=$CACHE/bases-$(fingerprint "$CHECKOUT"/bin/lib/{bases,archive,verbs,conda}.sh "$JAVA_HOME/release")
  build_once "$bases" build_bases
  distribution=$("$CHECKOUT/bin/rankwire" home)
  say "building the images"
  mvn -B -q -f "$CHECKOUT" -Pimages,test-classpath -Dmaven.test.skip -Djib.disableUpdateChecks \
    "-Dimages.bases=$bases" "-Dimages.distribution=$distribution" \
    -pl "e2e$(cd "$CHECKOUT" && printf ',%s' images/*/pom.xml)" -am package >&2
}

# Puts the images where the nodes find them, and prints the names of those that changed.
publish_images() {
  local pom target name
  for pom in "$CHECKOUT"/images/*/pom.xml; do
    target=${pom%/*}/target
    name=$(basename "${pom%/*}")
    ! cmp -s "$target/jib-image.digest" "$SHARED/images/$name.digest" || continue
    cp "$target/jib-image.tar" "$SHARED/images/$name.tar"
    cp "$target/jib-image.digest" "$SHARED/images/$name.digest"
    echo "$name"
  done
}
