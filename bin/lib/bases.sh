# shellcheck shell=bash
# Makes the bases of Rankwire's images from Debian's packages and a JDK.
. "$CHECKOUT/bin/lib/verbs.sh"

# build_bases [FOREIGN_JDK]: fills the working folder with shell.tar, java.tar, verbs/ and, to say
# what is in them, packages/ and conda-packages/. Set TARGET_ARCHITECTURE to match a foreign JDK.
build_bases() {
  say "building the base images for $(target_architecture)"
  local applet path='{"Env": ["PATH=/opt/java/bin:/usr/local/bin:/usr/bin:/bin"]}'
  local -x TAR_OPTIONS="--owner=0 --group=0 --numeric-owner"
  # This one runs here, whatever the images are for.
  TARGET_ARCHITECTURE="" unpack_packages tools busybox-static
  unpack_packages shell libc6 libstdc++6 zlib1g busybox-static
  for applet in $(tools/bin/busybox --list); do
    [[ -e shell/bin/$applet ]] || ln -s busybox "shell/bin/$applet"
  done
  record_packages shell shell/var/lib/dpkg/status.d/*
  # With no locale, a JVM cannot name a file that has a letter outside ASCII.
  unpack_packages locales libc-bin
  mkdir -p shell/usr/lib/locale
  cp -r locales/usr/lib/locale/C.utf8 shell/usr/lib/locale/
  link_java_runtime "${1:-}"
  write_image shell.tar localhost/shell:1 "$path" shell
  write_image java.tar localhost/java:1 "$path" shell java
  gather_verbs_libraries
  rm -r shell java tools locales
}

# Only a JVM that can run here can write a class data archive.
link_java_runtime() {
  local options
  read -ra options <<<"${JLINK_OPTIONS:-}"
  if [[ -z $1 ]]; then options+=(--generate-cds-archive); else options+=(--module-path "$1/jmods"); fi
  jlink -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 "${options[@]}" \
    --add-modules java.se,jdk.httpserver,jdk.management,jdk.net,jdk.unsupported \
    --strip-java-debug-attributes --no-header-files --no-man-pages --output java/opt/java >&2
  rm -f java/opt/java/lib/server/classes_*.jsa
}

# record_packages ROOT PACKAGE...
record_packages() {
  local root=$1 package
  shift
  for package in "${@##*/}"; do
    mkdir -p "packages/$package"
    cp "$root/var/lib/dpkg/status.d/$package" "packages/$package/control"
    cp "$root/usr/share/doc/$package/copyright" "packages/$package/"
  done
}
