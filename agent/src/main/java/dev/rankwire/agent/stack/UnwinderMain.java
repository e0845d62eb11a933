package dev.rankwire.agent.stack;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.rankwire.agent.process.ProcessStat;
import dev.rankwire.os.CallSite;
import dev.rankwire.os.ProcessSymbols;
import dev.rankwire.os.ProcessSymbols.Location;
import dev.rankwire.os.Unwinder;
import dev.rankwire.os.Unwinder.Snapshot;
import dev.rankwire.pmi.protocol.Text;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The process that walks stacks. It reads {@link #request}s, and answers each with a boolean, for
 * whether it has elfutils, and then a {@link Sighting}.
 */
public final class UnwinderMain {
  private static final int MAX_TEXT_LENGTH = 1000;

  private final int pid;
  private final ProcessSymbols symbols;
  private final Unwinder unwinder;
  private String interpreter = "";
  private long runtime;

  /**
   * @param runtimeOffsets for each Python, the offset of its {@code _PyRuntime}, which takes a
   *     search of all its symbols
   */
  private UnwinderMain(int pid, Map<String, Long> runtimeOffsets) throws IOException {
    this.pid = pid;
    symbols = ProcessSymbols.of(pid);
    unwinder = new Unwinder(symbols);
    for (String mapping : ProcessStat.read(pid, "maps").lines().toList()) {
      String name = mapping.substring(mapping.lastIndexOf('/') + 1);
      if (runtime == 0 && PythonLayout.of(name).isPresent()) {
        long start = Long.parseUnsignedLong(mapping.substring(0, mapping.indexOf('-')), 16);
        Long offset =
            runtimeOffsets.computeIfAbsent(
                symbols.symbolAt(start).module(),
                _ -> {
                  // A small program of that name may only load the library that has the symbol.
                  long address = symbols.addressOf("_PyRuntime", start);
                  return address == 0 ? 0 : address - start;
                });
        runtime = offset == 0 ? 0 : start + offset;
        interpreter = offset == 0 ? "" : name;
      }
    }
  }

  public static void main(String[] args) throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
    DataOutputStream out = new DataOutputStream(System.out);
    Map<String, Long> runtimeOffsets = new HashMap<>();
    UnwinderMain process = null;
    // A byte comes before each request, so that the end of the input is told from a cut.
    while (in.read() >= 0) {
      int pid = in.readInt();
      Snapshot snapshot = readSnapshot(in);
      if (process != null && process.pid != pid) {
        process.symbols.close();
        process = null;
      }
      try {
        process = process == null ? new UnwinderMain(pid, runtimeOffsets) : process;
        out.writeBoolean(true);
        process.sight(snapshot).write(out);
      } catch (IOException e) {
        out.writeBoolean(false);
      }
      out.flush();
    }
  }

  static byte[] request(int pid, Snapshot snapshot) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.write(0);
    out.writeInt(pid);
    out.writeInt(snapshot.registers().size());
    for (Map.Entry<Integer, Long> register : snapshot.registers().entrySet()) {
      out.writeInt(register.getKey());
      out.writeLong(register.getValue());
    }
    byte[] stack = snapshot.stack().toArray(JAVA_BYTE);
    out.writeInt(stack.length);
    out.write(stack);
    out.writeLong(snapshot.pc());
    out.writeLong(snapshot.start());
    return bytes.toByteArray();
  }

  private static Snapshot readSnapshot(DataInput in) throws IOException {
    Map<Integer, Long> registers = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      registers.put(in.readInt(), in.readLong());
    }
    byte[] stack = new byte[in.readInt()];
    in.readFully(stack);
    return new Snapshot(in.readLong(), registers, in.readLong(), MemorySegment.ofArray(stack));
  }

  private Sighting sight(Snapshot snapshot) {
    List<Long> addresses = unwinder.walk(snapshot);
    List<Location> frames = addresses.stream().map(symbols::symbolAt).toList();
    CallSite found = CallSite.of(frames);
    boolean reached = found.caller() >= 0;
    // A frame of the interpreter's own says nothing, but one of an extension's does.
    String site =
        reached && !frames.get(found.caller()).moduleName().equals(interpreter)
            ? symbols.locate(addresses.get(found.caller())).site()
            : "";
    return new Sighting(
        found.inMpi(),
        found.inMpi() || reached,
        Text.oneLine(found.call(), MAX_TEXT_LENGTH),
        Text.oneLine(site, MAX_TEXT_LENGTH),
        interpreter,
        runtime);
  }
}
