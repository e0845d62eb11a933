package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The functions and lines at the addresses of a process, from the files that it has mapped when
 * this is made. It neither traces that process nor stops it. For the thread that makes it.
 */
public final class ProcessSymbols implements AutoCloseable {
  private static final int DW_TAG_INLINED_SUBROUTINE = 0x1d;
  private static final int DW_TAG_SUBPROGRAM = 0x2e;
  private static final int DWARF_DIE_BYTES = 32;
  private static final NativeFunction FREE = NativeFunction.inLibc("free");

  /**
   * What lies at an address. A text that is not known is empty.
   *
   * @param module the program's or library's path
   * @param offset from the module's start
   * @param symbol as the linker knows it
   * @param function as the source has it, which may have been inlined; or else the symbol
   * @param line 0 without debugging information
   */
  public record Location(
      String module, long offset, String symbol, String function, String file, int line) {
    /** As in {@code exchange (halo.c:41)}, or with no line {@code exchange (solver+0x1a2b)}. */
    public String site() {
      String place =
          line > 0 ? nameOf(file) + ":" + line : nameOf(module) + "+0x" + Long.toHexString(offset);
      return function.isEmpty() ? place : function + " (" + place + ")";
    }

    public String moduleName() {
      return nameOf(module);
    }

    private static String nameOf(String path) {
      return path.substring(path.lastIndexOf('/') + 1);
    }
  }

  private final Elfutils libdw;
  private final Arena arena = Arena.ofConfined();
  private final MemorySegment result = arena.allocate(JAVA_LONG);
  private final long session;

  private ProcessSymbols(Elfutils libdw) {
    this.libdw = libdw;
    MemorySegment callbacks =
        arena.allocateFrom(
            JAVA_LONG,
            libdw.addressOf("dwfl_linux_proc_find_elf"),
            libdw.addressOf("dwfl_standard_find_debuginfo"),
            0,
            0);
    session = libdw.call("dwfl_begin", callbacks.address());
  }

  /** The exception says why not, as when the distribution has no elfutils. */
  public static ProcessSymbols of(long pid) throws IOException {
    ProcessSymbols symbols = new ProcessSymbols(new Elfutils());
    if ((int) symbols.call("dwfl_linux_proc_report", pid) != 0
        || (int) symbols.call("dwfl_report_end", 0, 0) != 0) {
      symbols.close();
      throw new IOException("cannot read the mappings of process " + pid);
    }
    return symbols;
  }

  /** The module and the symbol alone, which reads no debugging information. */
  public Location symbolAt(long address) {
    long module = call("dwfl_addrmodule", address);
    if (module == 0) {
      return new Location("", address, "", "", "", 0);
    }
    String path = text(libdw.moduleInfo(module, result.address()));
    long offset = address - result.get(JAVA_LONG, 0);
    String symbol = text(libdw.call("dwfl_module_addrname", module, address));
    return new Location(path, offset, symbol, symbol, "", 0);
  }

  /** For the line of a call, give its return address less one. */
  public Location locate(long address) {
    Location bare = symbolAt(address);
    long module = call("dwfl_addrmodule", address);
    long row = libdw.call("dwfl_module_getsrc", module, address);
    if (row == 0) {
      return bare;
    }
    String file = text(libdw.call("dwfl_lineinfo", row, 0, result.address(), 0, 0, 0));
    int line = result.get(JAVA_INT, 0);
    String function = functionAt(module, address);
    return new Location(
        bare.module(),
        bare.offset(),
        bare.symbol(),
        function.isEmpty() ? bare.symbol() : function,
        file,
        line);
  }

  /** The address of a symbol of the module that holds {@code within}, or 0. */
  public long addressOf(String symbol, long within) {
    long module = call("dwfl_addrmodule", within);
    long entry = arena.allocate(JAVA_LONG, 3).address(); // An Elf64_Sym.
    int count = (int) libdw.call("dwfl_module_getsymtab", module);
    for (int index = 1; index < count; index++) {
      long name = libdw.call("dwfl_module_getsym", module, index, entry, 0);
      if (text(name).equals(symbol)) {
        return Pointers.readLong(entry + Long.BYTES);
      }
    }
    return 0;
  }

  @Override
  public void close() {
    call("dwfl_end");
    arena.close();
  }

  Elfutils library() {
    return libdw;
  }

  Arena arena() {
    return arena;
  }

  /** Calls a function whose first parameter is the {@code Dwfl}. */
  long call(String function, long... rest) {
    long[] arguments = new long[rest.length + 1];
    arguments[0] = session;
    System.arraycopy(rest, 0, arguments, 1, rest.length);
    return libdw.call(function, arguments);
  }

  private String functionAt(long module, long address) {
    long unit = libdw.call("dwfl_module_addrdie", module, address, result.address());
    long bias = result.get(JAVA_LONG, 0);
    int count = (int) libdw.call("dwarf_getscopes", unit, address - bias, result.address());
    if (count <= 0) {
      return "";
    }
    long scopes = result.get(JAVA_LONG, 0);
    try {
      for (long index = 0; index < count; index++) {
        long scope = scopes + index * DWARF_DIE_BYTES;
        int tag = (int) libdw.call("dwarf_tag", scope);
        if (tag == DW_TAG_SUBPROGRAM || tag == DW_TAG_INLINED_SUBROUTINE) {
          return text(libdw.call("dwarf_diename", scope));
        }
      }
      return "";
    } finally {
      FREE.callOnce(scopes);
    }
  }

  private static String text(long string) {
    return string == 0 ? "" : Pointers.readString(string);
  }
}
