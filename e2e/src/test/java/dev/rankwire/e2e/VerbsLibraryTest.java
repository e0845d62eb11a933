package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The distribution's libibverbs and libpmix under glibc 2.28, which RHEL 8 has. Ubuntu 20.04 has
 * 2.31.
 */
@Tag("softroce")
class VerbsLibraryTest {
  /** The old dynamic linker sees no library but glibc's, and binds every symbol at once. */
  private static final String PRELUDE =
      """
      . bin/lib/common.sh
      . bin/lib/verbs.sh
      prepare_verbs_libraries
      fetch() { micromamba create -qy -p "$PWD/conda" --no-deps -c conda-forge sysroot_linux-64=2.28; }
      build_once "$CACHE/tools/glibc-2.28" fetch >&2
      old=$CACHE/tools/glibc-2.28/conda/x86_64-conda-linux-gnu/sysroot
      load() {
        LD_BIND_NOW=1 LD_PRELOAD=$1 "$old/lib64/ld-2.28.so" --inhibit-cache \\
          --library-path "$old/lib64" "$old/usr/bin/getconf" GNU_LIBC_VERSION 2>&1
      }
      """;

  private static Result run(String script) {
    return Command.of("bash", "-ec", PRELUDE + script).run();
  }

  @Test
  void everyProviderLoadsWithNothingButAnOldGlibc() {
    String script =
        """
        for file in "$VERBS"/*.so*; do echo "${file##*/} $(load "$file")"; done
        """;
    var lines = run(script).orThrow().lines().toList();

    assertThat(lines).allMatch(line -> line.matches("\\S+ glibc 2\\.28"));
    assertThat(lines)
        .map(line -> line.replaceFirst("^lib(.*)-rdmav.*", "$1"))
        .contains("mlx5", "bnxt_re", "irdma", "mana", "erdma", "rxe");
  }

  /** JNR-FFI's stub counts on libdl and libpthread, which every JVM has loaded. */
  @Test
  void soDoesEveryLibraryOfThePmixServer() {
    String script =
        """
        for file in "$(bin/rankwire home)"/lib/pmix/*.so*; do echo "${file##*/} $(load "libdl.so.2 libpthread.so.0 $file")"; done
        """;

    assertThat(run(script).orThrow().lines())
        .allMatch(line -> line.matches("\\S+ glibc 2\\.28"))
        .anyMatch(line -> line.startsWith("libpmix.so"))
        .anyMatch(line -> line.startsWith("libjffi"));
  }

  @Test
  void aLibraryThatNeedsANewerGlibcDoesNot() {
    assertThat(run("load /usr/lib/x86_64-linux-gnu/libgcc_s.so.1").output())
        .containsPattern("GLIBC_2\\.3\\d' not found");
  }
}
