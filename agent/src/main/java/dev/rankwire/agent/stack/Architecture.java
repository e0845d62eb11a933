package dev.rankwire.agent.stack;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** What differs between processors when a thread's stack is copied. */
enum Architecture {
  X86_64(
      new int[] {10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0},
      7,
      16,
      Set.of(7L, 23L, 24L, 34L, 35L, 61L, 130L, 202L, 219L, 230L, 247L, 270L, 271L)),
  AARCH64(
      IntStream.range(0, 32).toArray(),
      31,
      32,
      Set.of(72L, 73L, 95L, 98L, 101L, 115L, 124L, 128L, 133L, 260L));

  static final Architecture HERE =
      System.getProperty("os.arch").equals("aarch64") ? AARCH64 : X86_64;

  /** For each of DWARF's register numbers, its index in {@code user_regs_struct}. */
  @SuppressWarnings("ImmutableEnumChecker")
  private final int[] indexes;

  private final int stackPointer;
  private final int pcIndex;

  /** The forms of poll, select, sleep, wait, pause, yield and futex. */
  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<Long> resumable;

  Architecture(int[] indexes, int stackPointer, int pcIndex, Set<Long> resumable) {
    this.indexes = indexes;
    this.stackPointer = stackPointer;
    this.pcIndex = pcIndex;
    this.resumable = resumable;
  }

  /** DWARF's number for it. */
  int stackPointer() {
    return stackPointer;
  }

  long pcIn(long[] userRegisters) {
    return userRegisters[pcIndex];
  }

  Map<Integer, Long> byDwarfNumber(long[] userRegisters) {
    Map<Integer, Long> registers = new HashMap<>();
    for (int number = 0; number < indexes.length; number++) {
      registers.put(number, userRegisters[indexes[number]]);
    }
    return registers;
  }

  /**
   * Whether the kernel carries on with this system call after a stop. Others, such as {@code
   * epoll_wait} and {@code write}, may fail with EINTR or return a short count.
   */
  boolean resumes(long systemCall) {
    return resumable.contains(systemCall);
  }
}
