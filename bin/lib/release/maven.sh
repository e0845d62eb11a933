# shellcheck shell=bash
# Lays out the artifacts that programs and their tests depend on, as a Maven repository.

write_maven_repository() {
  local module file
  say "writing the Maven repository"
  for module in os pmi-protocol runtime agent junit mpj; do
    file=$(artifact_path $module)
    mkdir -p "${file%/*}"
    cp "$SOURCE/$module/target/${file##*/}.jar" "$file.jar"
    cp "$SOURCE/$module/.flattened-pom.xml" "$file.pom"
    write_jar "$file-sources.jar" "$SOURCE/$module/src/main/java"
  done
  write_javadoc runtime mpi
  write_javadoc mpj mpi
  write_javadoc junit dev/rankwire/junit
  for file in "$OUT"/maven/dev/rankwire/*/*/*; do sha1sum <"$file" | cut -d' ' -f1 >"$file.sha1"; done
}

# artifact_path MODULE: with no extension.
artifact_path() { echo "$OUT/maven/dev/rankwire/rankwire-$1/$VERSION/rankwire-$1-$VERSION"; }

# write_javadoc MODULE PACKAGE_FOLDER
write_javadoc() {
  local module=$SOURCE/$1 pages=$WORK/javadoc/$1
  javadoc -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -locale en -quiet -notimestamp --no-fonts -Xdoclint:none \
    -encoding UTF-8 -windowtitle "Rankwire $VERSION" -d "$pages" \
    -cp "$module/target/classes:$(<"$module/target/test-classpath")" "$module/src/main/java/$2"/*.java >&2
  write_jar "$(artifact_path "$1")-javadoc.jar" "$pages"
}

# write_jar FILE FOLDER
write_jar() {
  local files
  mapfile -t files < <(find "$2" -type f -printf '%P\n' | sort)
  (cd "$2" && jar -J-XX:TieredStopAtLevel=1 --create --file "$1" --no-manifest --date "$TIMESTAMP" "${files[@]}")
}
