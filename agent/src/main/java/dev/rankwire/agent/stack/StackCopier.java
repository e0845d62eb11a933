package dev.rankwire.agent.stack;

import dev.rankwire.agent.inquiry.Obstacle;
import dev.rankwire.agent.process.ProcessStat;
import dev.rankwire.os.Errno;
import dev.rankwire.os.Ptrace;
import dev.rankwire.os.Unwinder.Snapshot;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Copies a thread's registers and the top of its stack, in a way that the thread cannot notice. */
final class StackCopier {
  /** Only the frames up to the program's innermost are needed. */
  static final int MAX_BYTES = 512 * 1024;

  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration PAUSE = Duration.ofNanos(200_000);

  /** A sleeping thread's system call, or -1; and after its arguments the stack pointer and pc. */
  private static final Pattern ASLEEP =
      Pattern.compile("(-?[0-9]+) .*?0x(\\p{XDigit}+) 0x(\\p{XDigit}+)\n");

  private StackCopier() {}

  static Snapshot copy(int thread, ProcessMemory memory) throws Obstructed, InterruptedException {
    Matcher asleep = ASLEEP.matcher(ProcessStat.read(thread, "syscall"));
    if (!asleep.matches()) {
      return copyStopped(thread, memory);
    }
    long call = Long.parseLong(asleep.group(1));
    if (call < 0 || Architecture.HERE.resumes(call)) {
      try {
        return copyStopped(thread, memory);
      } catch (Obstructed e) {
        // Two registers are known all the same.
      }
    }
    return snapshot(
        Long.parseUnsignedLong(asleep.group(3), 16),
        Map.of(Architecture.HERE.stackPointer(), Long.parseUnsignedLong(asleep.group(2), 16)),
        memory);
  }

  /** Why the kernel has refused to let this process trace that one. */
  static Obstacle whyRefused(int pid) {
    String status = ProcessStat.read(pid, "status");
    if (!status.isEmpty() && !status.contains("\nTracerPid:\t0\n")) {
      return Obstacle.TRACED;
    } else if (ProcessStat.read(pid, "maps").isEmpty()) {
      return Obstacle.PRIVATE;
    }
    try {
      int scope =
          Integer.parseInt(
              Files.readAllLines(Path.of("/proc/sys/kernel/yama/ptrace_scope")).getFirst());
      return scope >= 2 ? Obstacle.YAMA : Obstacle.SANDBOX;
    } catch (IOException noYama) {
      return Obstacle.SANDBOX;
    }
  }

  /** The tracer is a thread that then ends, which releases the other whatever has gone wrong. */
  private static Snapshot copyStopped(int thread, ProcessMemory memory)
      throws Obstructed, InterruptedException {
    FutureTask<Snapshot> copy = new FutureTask<>(() -> trace(thread, memory));
    Thread.ofPlatform().daemon().name("stack-copier").start(copy).join();
    try {
      return copy.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Obstructed known ? known : new Obstructed(Obstacle.UNWINDER);
    }
  }

  private static Snapshot trace(int thread, ProcessMemory memory)
      throws Obstructed, InterruptedException {
    int seized = Ptrace.seize(thread, 0);
    if (seized < 0) {
      throw new Obstructed(seized == -Errno.ESRCH ? Obstacle.UNRESPONSIVE : whyRefused(thread));
    }
    Ptrace.interrupt(thread);
    Ptrace.Stop stop = awaitStop(thread);
    try {
      long[] registers = Ptrace.registersOf(thread);
      if (registers.length == 0) {
        throw new Obstructed(Obstacle.UNRESPONSIVE);
      }
      return snapshot(
          Architecture.HERE.pcIn(registers), Architecture.HERE.byDwarfNumber(registers), memory);
    } finally {
      Ptrace.detach(thread, stop);
    }
  }

  private static Ptrace.Stop awaitStop(int thread) throws Obstructed, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      boolean late = System.nanoTime() - start > STOP_TIMEOUT.toNanos();
      Optional<Ptrace.Stop> stop = Ptrace.stopOf(thread);
      if (stop.isPresent()) {
        return stop.get();
      } else if (late || !ProcessStat.isAlive(thread)) {
        throw new Obstructed(Obstacle.UNRESPONSIVE);
      }
      Thread.sleep(PAUSE);
    }
  }

  private static Snapshot snapshot(long pc, Map<Integer, Long> registers, ProcessMemory memory) {
    long top = registers.getOrDefault(Architecture.HERE.stackPointer(), 0L);
    byte[] stack;
    try {
      stack = memory.readUpTo(top, MAX_BYTES);
    } catch (IOException unmapped) {
      stack = new byte[0];
    }
    return new Snapshot(pc, registers, top, MemorySegment.ofArray(stack));
  }
}
