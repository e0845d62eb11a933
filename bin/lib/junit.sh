# shellcheck shell=bash
# Runs tagged tests without Maven, which can download nothing in a guest or a network namespace.

# junit_command MODULE TAG CLASS_PATTERN REPORT_FOLDER: sets JUNIT. The module must be compiled.
junit_command() {
  local target=$CHECKOUT/$1/target
  JUNIT=("$JAVA_HOME/bin/java" -ea -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
    "-Drankwire.checkout=$CHECKOUT"
    -cp "$target/test-classes:$target/classes:$(<"$target/test-classpath")"
    org.junit.platform.console.ConsoleLauncher execute
    --scan-classpath "$target/test-classes" --include-engine junit-jupiter
    --include-tag "$2" --include-classname "(?=.*$3).*Test(\\$.*)?" --fail-if-no-tests
    --config junit.jupiter.execution.timeout.default=10m
    --config junit.jupiter.execution.timeout.thread.mode.default=SEPARATE_THREAD
    --disable-banner --disable-ansi-colors --details tree --details-theme ascii --reports-dir "$4")
}

# count_in_reports TAG FILE...: how many elements TAG the JUnit reports hold.
count_in_reports() {
  local tag=$1
  shift
  cat "$@" </dev/null | grep -cE "^\s*<($tag)[ />]" || true
}
