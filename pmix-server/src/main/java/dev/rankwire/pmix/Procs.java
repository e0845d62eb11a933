package dev.rankwire.pmix;

import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import dev.rankwire.pmi.protocol.PmixNames;
import java.util.ArrayList;
import java.util.List;

/** Reads and writes {@code pmix_proc_t}: a namespace and a rank. */
record Procs(Library library, PmixNames names) {
  private static final int RANK = 256;
  static final int BYTES = RANK + Integer.BYTES;

  Proc at(long address) {
    return new Proc(names.groupOf(library.textAt(address)), library.at(address).getInt(RANK));
  }

  List<Proc> allAt(long array, long count) {
    List<Proc> procs = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      procs.add(at(array + i * BYTES));
    }
    return procs;
  }

  long copyOf(Proc proc, Allocations memory) {
    return write(memory.allocate(BYTES), proc, memory);
  }

  long write(long address, Proc proc, Allocations memory) {
    library.at(address).putInt(RANK, proc.rank());
    return memory.write(address, names.namespaceOf(proc.group()));
  }
}
