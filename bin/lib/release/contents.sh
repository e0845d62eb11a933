# shellcheck shell=bash
# Says what of others' work a release holds: as a CycloneDX bill of materials, and as notices.

describe_contents() {
  say "writing the bill of materials and the notices"
  { jdk_components && debian_components && conda_components; } | jq -s --slurpfile maven "$SOURCE/target/bom.json" '
    . as $added | $maven[0]
    | .components += $added
    | .metadata.component."bom-ref" as $root
    | (.dependencies[] | select(.ref == $root) | .dependsOn) += ($added | map(."bom-ref"))
    | .components |= sort_by(."bom-ref")
    | .dependencies |= (map(.dependsOn |= (. // [] | sort)) | sort_by(.ref))' >"$WORK/bom.json"
  write_notices >"$OUT/THIRD-PARTY-NOTICES.txt"
  jq --arg serial "$(uuid_of "$WORK/bom.json")" '.serialNumber = "urn:uuid:" + $serial
    | del(.. | objects | select(has("license")) | .license.text)' "$WORK/bom.json" >"$OUT/rankwire-$VERSION.cdx.json"
}

# uuid_of FILE: in the form of RFC 9562's name-based version 5.
uuid_of() { sha1sum <"$1" | sed -E 's/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/\1-\2-5\3-8\4-\5/'; }

jdk_components() {
  local architecture jdk
  for architecture in "${ARCHITECTURES[@]}"; do
    jdk=${JDKS[$architecture]}
    jq -n --arg version "$(jdk_fact "$jdk" JAVA_VERSION)" --arg publisher "$(jdk_fact "$jdk" IMPLEMENTOR)" \
      --arg architecture "$architecture" '"pkg:generic/openjdk@\($version)?arch=\($architecture)" as $purl
      | {type: "platform", "bom-ref": $purl, publisher: $publisher, name: "openjdk", version: $version, purl: $purl,
         licenses: [{expression: "GPL-2.0-only WITH Classpath-exception-2.0"}]}'
  done
}

debian_components() {
  $WITH_IMAGES || return 0
  local control
  for control in "$WORK"/bases/*/packages/*/control; do
    jq -Rn '[inputs | capture("^(?<key>[A-Za-z-]+): (?<value>.*)")] | from_entries
      | "pkg:deb/debian/\(.Package | @uri)@\(.Version | @uri)?arch=\(.Architecture)" as $purl
      | {type: "library", "bom-ref": $purl, publisher: "Debian", name: .Package, version: .Version, purl: $purl,
         description: .Description}' "$control"
  done
}

# A folder for each package, with its index.json and copyright.
conda_packages() {
  local architecture
  ! $WITH_IMAGES || find "$WORK"/bases/*/conda-packages -mindepth 1 -type d
  for architecture in "${ARCHITECTURES[@]}"; do
    prepare_libraries "$architecture"
    [[ -z $LIBRARIES ]] || find "$LIBRARIES/conda-packages" -mindepth 1 -type d
  done
}

# shellcheck disable=SC2016 # The variables are jq's.
conda_components() {
  conda_packages | sed 's,$,/index.json,' | xargs -rd '\n' jq '
    "pkg:conda/\(.name)@\(.version)?build=\(.build)&channel=conda-forge&subdir=\(.subdir)" as $purl
    | {type: "library", "bom-ref": $purl, publisher: "conda-forge", name, version, purl: $purl,
       licenses: [{expression: .license}]}'
}

write_notices() {
  cat <<TEXT
Rankwire $VERSION is under the Apache License 2.0: see LICENSE. Its archives and images
also hold the work below, each under its own terms.

OpenJDK's licence, and the notices of its parts, are in legal/ of the distribution and in
/opt/java/legal of the images. Its source is available from its publisher. Debian's packages
are in the images only, and "apt-get source NAME=VERSION" fetches theirs. The Java libraries are
unchanged, and their source is published beside them, with the classifier "sources".

lib/verbs holds conda-forge's builds of rdma-core, with changed library names and search paths,
and of libnl. Their source is at https://github.com/linux-rdma/rdma-core and
https://github.com/thom311/libnl, and their recipes at https://github.com/conda-forge.
lib/pmix holds conda-forge's builds of OpenPMIx and of the libraries that it needs. Each recipe
names the source. libiconv, which is under the LGPL, is from https://www.gnu.org/software/libiconv.
lib/elfutils holds conda-forge's builds of libdw and libelf, and of the compression libraries that
they need. Rankwire takes those two under the LGPL. Their source is at https://sourceware.org/elfutils.

TEXT
  jq -r '[.components[] | select(.group != "dev.rankwire")
    | "\(.group // .publisher):\(.name) \(.version)\n    "
      + (.licenses // [] | map(.expression // .license.id // .license.name) | join(", ")
        | if . == "" then "See its notice below" else . end)
      + ([.externalReferences[]? | select(.type == "website") | "\n    " + .url] | first // "")] | unique[]' "$WORK/bom.json"
  jq -r '[.components[].licenses[]?.license | select(.text and .id != "Apache-2.0")] | unique_by(.id)[]
    | "\n======== The licence \(.id)\n\n\(.text.content | @base64d)"' "$WORK/bom.json"
  gather_notices
  print_distinct "$WORK/notices"
}

# Puts each component's own texts in a file that is named after it.
gather_notices() {
  local folder=$WORK/notices file architecture
  mkdir "$folder"
  for file in "$SOURCE"/{cli,operator,rdma-device-plugin}/target/dependency/*.jar; do
    # Status 11 says that a pattern matches nothing.
    unzip -qqpC "$file" 'META-INF/*LICENSE*' 'META-INF/*NOTICE*' 'LICENSE*' 'NOTICE*' \
      >"$folder/${file##*/}" 2>/dev/null || (($? == 11))
  done
  for architecture in "${ARCHITECTURES[@]}"; do
    [[ ! -e ${JDKS[$architecture]}/NOTICE ]] || cp "${JDKS[$architecture]}/NOTICE" "$folder/openjdk-$architecture"
  done
  conda_packages | while read -r file; do cp "$file/copyright" "$folder/${file##*/}.conda"; done
  $WITH_IMAGES || return 0
  for file in "$WORK"/bases/*/packages/*; do cp "$file/copyright" "$folder/${file##*/}.deb"; done
  # Debian's notices refer to these.
  cp /usr/share/common-licenses/{GPL-2,GPL-3,LGPL-2.1} "$folder"
}

# print_distinct FOLDER: each text once, under the names of all the files that have it.
print_distinct() {
  local names
  (cd "$1" && find . -type f -size +0 -printf '%P\n' | sort | xargs sha256sum) |
    awk '{ names[$1] = names[$1] " " $2 } END { for (sum in names) print substr(names[sum], 2) }' | sort |
    while read -r names; do
      printf '\n======== %s\n\n' "$names"
      cat "$1/${names%% *}"
    done
}
