package dev.rankwire.pmix;

import dev.rankwire.pmi.protocol.PmixMessage.Lookup;
import dev.rankwire.pmi.protocol.PmixMessage.Operation;
import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import dev.rankwire.pmi.protocol.PmixMessage.Publish;
import dev.rankwire.pmi.protocol.PmixMessage.Reply;
import dev.rankwire.pmi.protocol.PmixMessage.Status;
import dev.rankwire.pmi.protocol.PmixMessage.Unpublish;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The library's calls for published names, through which Open MPI also connects groups. Every name
 * has the whole attempt as its range. Its data is "GROUP RANK TYPE NUMBER BYTES": the publisher,
 * and the value.
 */
final class Publishing {
  // A pmix_pdata_t is a proc, a key and then, aligned, a value.
  private static final int PDATA_VALUE = Procs.BYTES + Info.KEY_BYTES + 4;
  private static final int PDATA_BYTES = PDATA_VALUE + Value.BYTES;

  private final Procs procs;
  private final Library library;
  private final AgentLink agent;

  Publishing(Procs procs, AgentLink agent) {
    this.procs = procs;
    this.agent = agent;
    library = procs.library();
  }

  /** (proc, infos, count, callback, context). PMIx's own keys among the infos are directives. */
  int publish(long[] a) {
    Proc publisher = procs.at(a[0]);
    Map<String, Value> infos = Info.allAt(library, a[1], a[2]);
    Value persistence = infos.get("pmix.persist");
    boolean untilRead =
        persistence != null && (byte) persistence.number() == Pmix.PERSIST_FIRST_READ;
    List<Operation> operations = new ArrayList<>();
    for (Map.Entry<String, Value> info : infos.entrySet()) {
      if (!info.getKey().startsWith("pmix.")) {
        if (!info.getValue().isPortable()) {
          return Pmix.ERR_NOT_SUPPORTED;
        }
        operations.add(new Publish(info.getKey(), dataOf(publisher, info.getValue()), untilRead));
      }
    }
    agent.askAll(operations, replies -> library.call(a[3], firstErrorOf(replies), a[4]));
    return Pmix.SUCCESS;
  }

  /** (proc, keys, infos, count, callback, context) */
  int lookup(long[] a) {
    List<String> keys = library.textsAt(a[1]);
    Map<String, Value> directives = Info.allAt(library, a[2], a[3]);
    List<Operation> operations = new ArrayList<>();
    for (String key : keys) {
      operations.add(
          new Lookup(key, Info.isSet(directives, "pmix.wait"), Info.timeoutOf(directives)));
    }
    agent.askAll(operations, replies -> returnFound(keys, replies, a[4], a[5]));
    return Pmix.SUCCESS;
  }

  /** (proc, keys, infos, count, callback, context). No keys would mean all of the rank's. */
  int unpublish(long[] a) {
    List<Operation> operations = new ArrayList<>();
    library.textsAt(a[1]).forEach(key -> operations.add(new Unpublish(key)));
    if (operations.isEmpty()) {
      return Pmix.ERR_NOT_SUPPORTED;
    }
    agent.askAll(operations, replies -> library.call(a[4], firstErrorOf(replies), a[5]));
    return Pmix.SUCCESS;
  }

  private void returnFound(List<String> keys, List<Reply> replies, long callback, long context) {
    try (Allocations memory = new Allocations(library)) {
      long array = memory.allocate((long) keys.size() * PDATA_BYTES);
      long found = 0;
      for (int i = 0; i < keys.size(); i++) {
        if (replies.get(i).status() == Status.SUCCESS) {
          write(array + found++ * PDATA_BYTES, keys.get(i), replies.get(i).data(), memory);
        }
      }
      int status =
          found > 0 && found < keys.size() ? Pmix.ERR_PARTIAL_SUCCESS : firstErrorOf(replies);
      library.call(callback, status, array, found, context);
    }
  }

  private static String dataOf(Proc publisher, Value value) {
    return String.join(
        " ",
        Integer.toString(publisher.group()),
        Integer.toString(publisher.rank()),
        Integer.toString(value.type()),
        Long.toString(value.number()),
        value.bytes());
  }

  private void write(long pdata, String key, String data, Allocations memory) {
    String[] fields = data.split(" ", 5);
    procs.write(pdata, new Proc(Integer.parseInt(fields[0]), Integer.parseInt(fields[1])), memory);
    memory.write(pdata + Procs.BYTES, key);
    new Value(Integer.parseInt(fields[2]), Long.parseLong(fields[3]), fields[4])
        .writeTo(pdata + PDATA_VALUE, memory);
  }

  private static int firstErrorOf(List<Reply> replies) {
    for (Reply reply : replies) {
      if (reply.status() != Status.SUCCESS) {
        return Pmix.codeOf(reply.status());
      }
    }
    return Pmix.SUCCESS;
  }
}
