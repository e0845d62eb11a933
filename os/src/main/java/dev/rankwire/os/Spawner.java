package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * {@code posix_spawn}, with its file actions and attributes. The child performs the actions in the
 * order in which they were added. For the thread that made it.
 */
public final class Spawner implements AutoCloseable {
  private static final int POSIX_SPAWN_SETPGROUP = 0x02;
  private static final int POSIX_SPAWN_SETSIGDEF = 0x04;
  private static final int POSIX_SPAWN_SETSIGMASK = 0x08;
  private static final int POSIX_SPAWN_SETSID = 0x80;

  /** More than any of the C library's opaque structures here needs. */
  private static final int STRUCT_BYTES = 1024;

  // These return an error number, and leave errno alone.
  private static final NativeFunction SPAWN = NativeFunction.inLibc("posix_spawn");
  private static final NativeFunction INIT_ACTIONS = fileActions("init");
  private static final NativeFunction ADD_OPEN = fileActions("addopen");
  private static final NativeFunction ADD_DUP2 = fileActions("adddup2");
  private static final NativeFunction ADD_CHDIR = fileActions("addchdir_np");
  private static final NativeFunction DESTROY_ACTIONS = fileActions("destroy");
  private static final NativeFunction INIT_ATTRIBUTES = attributes("init");
  private static final NativeFunction SET_MASK = attributes("setsigmask");
  private static final NativeFunction SET_DEFAULTS = attributes("setsigdefault");
  private static final NativeFunction SET_FLAGS = attributes("setflags");
  private static final NativeFunction SIGFILLSET = NativeFunction.inLibc("sigfillset");

  private final Arena arena = Arena.ofConfined();
  private final long actions = newStructure();
  private final long attributes = newStructure();

  public Spawner() {
    INIT_ACTIONS.callInt(actions);
    INIT_ATTRIBUTES.callInt(attributes);
  }

  public int addOpen(int descriptor, byte[] path, int flags) {
    return -ADD_OPEN.callInt(actions, descriptor, Pointers.toCString(arena, path), flags, 0);
  }

  public int addDup2(int from, int to) {
    return -ADD_DUP2.callInt(actions, from, to);
  }

  /** Needs glibc 2.29. */
  public int addChdir(byte[] folder) {
    return -ADD_CHDIR.callInt(actions, Pointers.toCString(arena, folder));
  }

  /**
   * The child will lead a new session, or else a new process group, with no signal blocked or
   * ignored.
   */
  public int isolate(boolean ownSession) {
    long signals = newStructure();
    SET_MASK.callInt(attributes, signals);
    SIGFILLSET.callInt(signals);
    SET_DEFAULTS.callInt(attributes, signals);
    int leader = ownSession ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP;
    return -SET_FLAGS.callInt(attributes, leader | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  }

  /** Returns the process id. Each variable has the form {@code NAME=value}. */
  public int spawn(byte[] file, List<byte[]> arguments, List<byte[]> variables) {
    MemorySegment pid = arena.allocate(JAVA_INT);
    int error =
        SPAWN.callInt(
            pid.address(),
            Pointers.toCString(arena, file),
            actions,
            attributes,
            Pointers.toCStrings(arena, arguments),
            Pointers.toCStrings(arena, variables));
    return error == 0 ? pid.get(JAVA_INT, 0) : -error;
  }

  @Override
  public void close() {
    DESTROY_ACTIONS.callInt(actions);
    arena.close();
  }

  private long newStructure() {
    return arena.allocate(STRUCT_BYTES, Long.BYTES).address();
  }

  private static NativeFunction fileActions(String operation) {
    return NativeFunction.inLibc("posix_spawn_file_actions_" + operation);
  }

  private static NativeFunction attributes(String operation) {
    return NativeFunction.inLibc("posix_spawnattr_" + operation);
  }
}
