# shellcheck shell=bash
# Builds the modules in a copy of the checkout, where they have the release's version.

SNAPSHOT=$(sed -n 's,^  <version>\(.*\)</version>$,\1,p' "$CHECKOUT/pom.xml")
# The time of every file in a release.
TIMESTAMP=$(sed -n 's,.*<project.build.outputTimestamp>\(.*\)<.*,\1,p' "$CHECKOUT/pom.xml")

# Uncommitted changes are included, and files that Git ignores are not.
copy_source() {
  local file
  [[ -e $CHECKOUT/.git ]] || die "$CHECKOUT is not a Git checkout, so its source cannot be told from other files"
  git -C "$CHECKOUT" ls-files -z --cached --others --exclude-standard |
    while IFS= read -rd '' file; do [[ ! -e $CHECKOUT/$file ]] || printf '%s\0' "$file"; done |
    tar -C "$CHECKOUT" --null -T - --mode=a+rX,u+w,go-w -c | tar -C "$SOURCE" --no-same-owner -x
  find "$SOURCE" -name pom.xml -exec sed -i "s,>$SNAPSHOT<,>$VERSION<," {} +
  sed -i -E "s/^(version|appVersion): .*/\1: $VERSION/" "$SOURCE/charts/rankwire/Chart.yaml"
  find "$SOURCE/charts/rankwire/values.yaml" "$SOURCE"/{examples,benchmarks} -name '*.yaml' -exec sed -i -E \
    "s,rankwire/($(IFS='|' && echo "${IMAGES[*]}")):dev,$REGISTRY/\1:$VERSION," {} +
}

maven() {
  if ! (cd "$SOURCE" && mvn -B -Dmaven.test.skip "$@") >"$WORK/maven.log" 2>&1 </dev/null; then
    tail -n 60 "$WORK/maven.log" >&2
    die "the build failed: mvn $*"
  fi
}

build_modules() {
  say "building Rankwire $VERSION"
  maven -Ptest-classpath -pl cli,operator,rdma-device-plugin,junit,mpj -am package \
    dependency:copy-dependencies@shipped cyclonedx:makeAggregateBom flatten:flatten -Dflatten.mode=oss
}

# link_distribution ARCHITECTURE: leaves it in cli/target/distribution, where this machine's is at first.
link_distribution() {
  local jdk
  jdk=$(foreign_jdk "$1")
  [[ -n $jdk ]] || return 0
  say "linking the distribution for $1"
  RANKWIRE_TARGET_JDK=$jdk maven -pl cli -am package
}
