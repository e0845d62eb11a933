package dev.rankwire.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Has the C compiler check the constants that carry a C name, and the layouts of structures. */
class ConstantsTest {
  private static final String HEADERS =
      "dlfcn elf errno fcntl linux/futex netinet/in netinet/tcp poll spawn stddef sys/epoll"
          + " sys/eventfd sys/mman sys/prctl sys/ptrace sys/resource sys/socket sys/uio sys/wait unistd";

  /** With the offsets and sizes, these are all the numbers that libc does not name. */
  private static final Set<String> OWN_NAMES =
      Set.of(
          "BACKLOG",
          "DW_TAG_INLINED_SUBROUTINE",
          "DW_TAG_SUBPROGRAM",
          "MAX_ARGUMENTS",
          "MAX_FRAMES",
          "MAX_KNOWN_SITES",
          "MAX_REGISTERS",
          "RARE_VALUE");

  @BeforeAll
  static void needsACompiler() {
    assumeTrue(System.getenv("CI") != null || new File("/usr/bin/gcc").exists(), "install gcc");
  }

  @Test
  void constantsHaveTheHeadersValues() throws Exception {
    List<String> conditions = new ArrayList<>();
    for (String file : new File("src/main/java/dev/rankwire/os").list((_, n) -> !n.contains("-"))) {
      for (Field field : classOf(file.replace(".java", "")).getDeclaredFields()) {
        if (hasCName(field)) {
          field.setAccessible(true);
          conditions.add(field.getName() + " == " + field.get(null));
        }
      }
    }
    assertThat(conditions).hasSizeGreaterThan(70);
    assertThat(compile(conditions)).isEmpty();
  }

  @Test
  void structuresHaveTheHeadersLayouts() throws Exception {
    assertThat(
            compile(
                List.of(
                    "sizeof(struct flock) == " + constant("FileIo", "FLOCK_BYTES"),
                    "offsetof(struct flock, l_start) == "
                        + constant("FileIo", "FLOCK_START_OFFSET"),
                    "offsetof(struct flock, l_len) == " + constant("FileIo", "FLOCK_LENGTH_OFFSET"),
                    "sizeof(struct pollfd) == " + constant("PollSet", "POLLFD_BYTES"),
                    "offsetof(struct pollfd, events) == " + constant("PollSet", "EVENTS_OFFSET"),
                    "sizeof(struct timespec) == " + constant("PollSet", "TIMESPEC_BYTES"),
                    "sizeof(struct iovec) == " + constant("ProcessVm", "IOVEC_BYTES"),
                    "sizeof(struct epoll_event) <= " + constant("Epoll", "EVENT_BYTES"),
                    "sizeof(posix_spawnattr_t) <= " + constant("Spawner", "STRUCT_BYTES"))))
        .isEmpty();
  }

  @Test
  void aWrongValueIsCaught() throws Exception {
    assertThat(compile(List.of("ENOENT == 3"))).contains("ENOENT == 3");
  }

  private static boolean hasCName(Field field) {
    return Modifier.isStatic(field.getModifiers())
        && (field.getType() == int.class || field.getType() == short.class)
        && !field.getName().matches(".*_(BYTES|OFFSET)")
        && !OWN_NAMES.contains(field.getName());
  }

  private static int constant(String owner, String name) throws ReflectiveOperationException {
    Field field = classOf(owner).getDeclaredField(name);
    field.setAccessible(true);
    return field.getInt(null);
  }

  private static Class<?> classOf(String name) throws ClassNotFoundException {
    return Class.forName("dev.rankwire.os." + name);
  }

  /** What the compiler says of the conditions that do not hold. */
  private static String compile(List<String> conditions) throws Exception {
    Process gcc =
        new ProcessBuilder("gcc", "-D_GNU_SOURCE", "-fsyntax-only", "-xc", "-")
            .redirectErrorStream(true)
            .start();
    try (OutputStream source = gcc.getOutputStream()) {
      for (String header : HEADERS.split(" ", -1)) {
        source.write(("#include <" + header + ".h>\n").getBytes(UTF_8));
      }
      for (String condition : conditions) {
        source.write("_Static_assert(%1$s, \"%1$s\");\n".formatted(condition).getBytes(UTF_8));
      }
    }
    return new String(gcc.getInputStream().readAllBytes(), UTF_8);
  }
}
