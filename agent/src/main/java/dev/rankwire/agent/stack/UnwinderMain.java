package dev.rankwire.agent.stack;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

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

  /** For each Python, the offset of its {@code _PyRuntime}, which takes a search of all symbols. */
  private final Map<String, Long> runtimeOffsets = new HashMap<>();

  private UnwinderMain() {}

  public static void main(String[] args) throws IOException {
    UnwinderMain main = new UnwinderMain();
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
    DataOutputStream out = new DataOutputStream(System.out);
    // A byte comes before each request, so that the end of the input is told from a cut.
    while (in.read() >= 0) {
      int pid = in.readInt();
      Snapshot snapshot = readSnapshot(in);
      try (ProcessSymbols symbols = ProcessSymbols.of(pid)) {
        Sighting sighting = main.sight(symbols, new Unwinder(symbols).walk(snapshot));
        out.writeBoolean(true);
        sighting.write(out);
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

  private Sighting sight(ProcessSymbols symbols, List<Long> addresses) {
    List<Location> frames = addresses.stream().map(symbols::symbolAt).toList();
    CallSite found = CallSite.of(frames);
    String call = Text.oneLine(found.call(), MAX_TEXT_LENGTH);
    String site =
        found.caller() < 0
            ? ""
            : Text.oneLine(symbols.locate(addresses.get(found.caller())).site(), MAX_TEXT_LENGTH);
    for (int index = 0; index < frames.size(); index++) {
      String module = frames.get(index).moduleName();
      if (PythonLayout.of(module).isPresent()) {
        long address = addresses.get(index);
        long start = address - frames.get(index).offset();
        long runtime =
            start
                + runtimeOffsets.computeIfAbsent(
                    frames.get(index).module(),
                    _ -> symbols.addressOf("_PyRuntime", address) - start);
        // A frame of the interpreter's own says nothing, but one of an extension's does.
        return new Sighting(
            found.inMpi(), call, index == found.caller() ? "" : site, module, runtime);
      }
    }
    return new Sighting(found.inMpi(), call, site, "", 0);
  }
}
