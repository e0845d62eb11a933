package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.checkpoint.CheckpointFile.SavedBlock;
import dev.rankwire.runtime.checkpoint.CheckpointHeader.Entry;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CheckedSteps;
import dev.rankwire.runtime.memory.ValueOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Fills the registered buffers from a sound checkpoint. The ranks tell each other which file has
 * which block, so that each opens only the files that hold some of its own.
 */
final class Restoration {
  private record Read(String name, SavedBlock from, RegisteredBuffer into) {}

  /** A file's entry, and where its data starts. */
  private record Located(Entry entry, long position) {}

  // What is told of each saved block. No data starts at 0, which stands for no block.
  private static final int POSITION = 0;
  private static final int CHECKSUM = 1;
  private static final int BOX = 2;

  private final CheckedSteps steps;
  private final int self;
  private final int ranks;
  private final VerifiedCheckpoint checkpoint;

  /** The entries of each file that this rank has verified. */
  private final List<Map<String, Located>> verified;

  /** By the rank that wrote the file. */
  private final Map<Integer, List<Read>> reads = new TreeMap<>();

  Restoration(CheckedSteps steps, int self, int ranks, VerifiedCheckpoint checkpoint) {
    this.steps = steps;
    this.self = self;
    this.ranks = ranks;
    this.checkpoint = checkpoint;
    verified = checkpoint.headers().stream().map(Restoration::locate).toList();
  }

  /** Collective. No buffer is written unless all fit, on every rank. */
  void run(RegisteredBuffers registered) {
    steps.onEveryRank(
        () -> {
          registered.checkAlive();
          registered.all().forEach(this::checkAndPlanOwn);
        });
    registered.global().forEach(this::planGlobal);
    steps.onEveryRank(() -> registered.access(() -> reads.forEach(this::load)));
  }

  /** A rank's own buffer may come back as a block or shared value, so a program can adopt those. */
  private void checkAndPlanOwn(String name, RegisteredBuffer buffer) {
    boolean resized = checkpoint.ranks() != ranks;
    if (resized && !buffer.isGlobal()) {
      throw checkpoint.refusalOf(ranks, "\"" + name + "\" is registered as one rank's own");
    }
    for (int i = 0; i < verified.size(); i++) {
      Path file = CheckpointFile.pathOf(checkpoint.folder(), self + i * ranks);
      Located saved = verified.get(i).get(name);
      if (saved == null) {
        throw refusal(ErrorClass.ARG, file, "has no buffer named \"" + name + "\"");
      }
      Entry entry = saved.entry();
      if (entry.global() == null && resized) {
        throw checkpoint.refusalOf(ranks, "\"" + name + "\" was saved as one rank's own");
      }
      checkShape(entry, buffer, file);
      checkType(entry, buffer, file);
      if (entry.global() == null) {
        plan(
            self, name, new SavedBlock(saved.position(), buffer.block(), entry.checksum()), buffer);
      }
    }
  }

  private void planGlobal(String name, RegisteredBuffer buffer) {
    int dimensions = buffer.array().dimensions();
    int numbers = BOX + 2 * dimensions;
    long[][] byRank =
        steps.allgather(
            Math.ceilDiv(checkpoint.ranks(), ranks) * numbers,
            mine -> {
              for (int i = 0; i < verified.size(); i++) {
                Located saved = verified.get(i).get(name);
                if (saved != null && saved.entry().global() != null) {
                  mine[i * numbers + POSITION] = saved.position();
                  mine[i * numbers + CHECKSUM] = saved.entry().checksum();
                  saved.entry().global().block().writeTo(mine, i * numbers + BOX);
                }
              }
            });
    for (int file = 0; file < checkpoint.ranks(); file++) {
      long[] told = byRank[file % ranks];
      int at = file / ranks * numbers;
      if (told[at + POSITION] != 0) {
        Box block = Box.readFrom(told, at + BOX, dimensions);
        plan(
            file,
            name,
            new SavedBlock(told[at + POSITION], block, (int) told[at + CHECKSUM]),
            buffer);
      }
    }
  }

  private void plan(int file, String name, SavedBlock saved, RegisteredBuffer buffer) {
    if (saved.block().intersection(buffer.block()).bytes() > 0) {
      reads.computeIfAbsent(file, _ -> new ArrayList<>()).add(new Read(name, saved, buffer));
    }
  }

  private void load(int rank, List<Read> wanted) {
    try (CheckpointFile file = CheckpointFile.open(checkpoint.folder(), rank)) {
      for (Read read : wanted) {
        file.read(read.name(), read.from(), read.into());
      }
    } catch (DamagedCheckpointException e) {
      throw new MpiFailure(
          ErrorClass.IO,
          "'%s' changed while it was being restored, and now %s"
              .formatted(CheckpointFile.pathOf(checkpoint.folder(), rank), e.getMessage()),
          e);
    }
  }

  private static Map<String, Located> locate(CheckpointHeader header) {
    Map<String, Located> entries = new HashMap<>();
    long position = header.bytes();
    for (Entry entry : header.entries()) {
      entries.put(entry.name(), new Located(entry, position));
      position += entry.bytes();
    }
    return entries;
  }

  private static void checkShape(Entry entry, RegisteredBuffer buffer, Path file) {
    CheckpointHeader.GlobalBlock global = entry.global();
    if (global == null) {
      if (entry.bytes() != buffer.block().bytes()) {
        throw refusal(
            ErrorClass.COUNT,
            file,
            "has %d bytes for \"%s\", but the registered buffer has %d"
                .formatted(entry.bytes(), entry.name(), buffer.block().bytes()));
      }
    } else if (!buffer.isGlobal()) {
      throw refusal(
          ErrorClass.ARG, file, "has \"" + entry.name() + "\" as a block or a shared value");
    } else if (!global.array().equals(buffer.array())) {
      throw refusal(
          ErrorClass.COUNT,
          file,
          "has \"%s\" with a size of %s, but it is registered with %s"
              .formatted(
                  entry.name(),
                  global.array().shape(buffer.elementBytes()),
                  buffer.array().shape(buffer.elementBytes())));
    }
  }

  private static void checkType(Entry entry, RegisteredBuffer buffer, Path file) {
    String name = entry.name();
    char element = CheckpointHeader.letterOf(buffer.region());
    if (entry.element() != element
        && !CheckpointHeader.isUntyped(entry.element())
        && !CheckpointHeader.isUntyped(element)) {
      throw refusal(ErrorClass.TYPE, file, "has values of another type for \"" + name + "\"");
    } else if (entry.bytes() > 0 && entry.order().conflictsWith(buffer.region().order())) {
      throw entry.order() == ValueOrder.FOREIGN
          ? refusal(
              ErrorClass.BUFFER,
              file,
              "has \"" + name + "\" from a ByteBuffer that was not in ByteOrder.nativeOrder()")
          : ValueOrder.needsNative("restoring the values of \"" + name + "\"");
    }
  }

  private static MpiFailure refusal(ErrorClass kind, Path file, String what) {
    return new MpiFailure(
        kind,
        "'" + file + "' " + what + ". Register what was saved, or start afresh in another folder.");
  }
}
