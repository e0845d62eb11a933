# shellcheck shell=bash
# Builds this checkout's images with Jib, on bases made from Debian's packages and the JDK.

build_bases() {
  say "building the base images"
  install_packages patchelf
  local applet path='{"Env": ["PATH=/opt/java/bin:/usr/local/bin:/usr/bin:/bin"]}'
  unpack_packages shell libc6 libstdc++6 zlib1g busybox-static
  for applet in $(shell/bin/busybox --list); do
    [[ -e shell/bin/$applet ]] || ln -s busybox "shell/bin/$applet"
  done
  jlink --add-modules java.se,jdk.httpserver,jdk.management,jdk.net,jdk.unsupported \
    --generate-cds-archive --strip-java-debug-attributes --no-header-files --no-man-pages \
    --output java/opt/java >/dev/null
  rm -f java/opt/java/lib/server/classes_*.jsa
  write_image shell.tar localhost/shell:1 "$path" shell
  write_image java.tar localhost/java:1 "$path" shell java
  gather_verbs_libraries
  rm -r shell java
}

# For images that have no libibverbs. Each library finds the others in its own folder.
gather_verbs_libraries() {
  local package
  unpack_packages debian ibverbs-providers
  mkdir verbs
  cp -L debian/usr/lib/*/{libibverbs.so.1,libnl-route-3.so.200,libibverbs/*-rdmav*.so} verbs/
  find debian -name libnl-3.so.200 -exec cp -L {} verbs/ \;
  # shellcheck disable=SC2016 # The dynamic linker expands it.
  patchelf --set-rpath '$ORIGIN' verbs/*
  for package in libibverbs1 libnl-3-200; do
    cp "debian/usr/share/doc/$package/copyright" "verbs/$package.copyright"
  done
  rm -r debian
}

# Also compiles the class that starts the nodes.
build_images() {
  local bases distribution
  bases=$CACHE/bases-$(fingerprint "${BASH_SOURCE[0]}" "$CHECKOUT/bin/lib/archive.sh" "$JAVA_HOME/release")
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
