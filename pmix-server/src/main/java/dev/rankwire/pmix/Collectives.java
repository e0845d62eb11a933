package dev.rankwire.pmix;

import dev.rankwire.pmi.protocol.PmixMessage.Collection;
import dev.rankwire.pmi.protocol.PmixMessage.DirectModex;
import dev.rankwire.pmi.protocol.PmixMessage.Fence;
import dev.rankwire.pmi.protocol.PmixMessage.Proc;
import dev.rankwire.pmi.protocol.PmixMessage.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The library's calls for what takes other pods: fences, connecting, groups, and another pod's
 * data. Each ends with a callback and its context, and returns a status at once.
 */
final class Collectives {
  private static final String ENDPOINT_DATA = "pmix.grp.endpt";

  private final Procs procs;
  private final Library library;
  private final AgentLink agent;
  private final Commits commits;
  private final long release;
  private final Map<Long, Allocations> lent = new ConcurrentHashMap<>();
  private long loans;

  Collectives(Procs procs, AgentLink agent, Commits commits) {
    this.procs = procs;
    this.agent = agent;
    this.commits = commits;
    library = procs.library();
    release = library.functionOf(1, a -> takeBack(a[0]));
  }

  /** (procs, count, infos, count, data, size, callback, context). The data is ours to free. */
  int fence(long[] a) {
    boolean collects = Info.isSet(Info.allAt(library, a[2], a[3]), "pmix.collect");
    String data = collects ? library.bytesAt(a[4], a[5]) : "";
    library.functions().free(a[4]);
    return enter(
        new Fence(
            "", procs.allAt(a[0], a[1]), collects ? Collection.OPTIONAL : Collection.NONE, data),
        reply -> returnData(reply, a[6], a[7]));
  }

  /** (procs, count, infos, count, callback, context), for connecting and for disconnecting. */
  int connect(long[] a) {
    return enter(
        new Fence("connect", procs.allAt(a[0], a[1]), Collection.NONE, ""),
        reply -> library.call(a[4], Pmix.codeOf(reply.status()), a[5]));
  }

  /** (operation, name, procs, count, infos, count, callback, context). MPI's sessions use it. */
  int group(long[] a) {
    boolean constructs = (byte) a[0] == Pmix.GROUP_CONSTRUCT;
    Value endpoints = Info.allAt(library, a[4], a[5]).get(ENDPOINT_DATA);
    return enter(
        new Fence(
            "group " + library.textAt(a[1]),
            procs.allAt(a[2], a[3]),
            constructs ? Collection.REQUIRED : Collection.NONE,
            constructs && endpoints != null ? endpoints.bytes() : ""),
        reply -> returnGroup(reply, a[2], a[3], a[6], a[7]));
  }

  /** (proc, infos, count, callback, context) */
  int directModex(long[] a) {
    Map<String, Value> directives = Info.allAt(library, a[1], a[2]);
    agent.ask(
        new DirectModex(procs.at(a[0]), Info.timeoutOf(directives)),
        reply -> returnData(reply, a[3], a[4]));
    return Pmix.SUCCESS;
  }

  private int enter(Fence fence, Consumer<Reply> asker) {
    for (Proc proc : fence.procs()) {
      if (proc.group() < 0) {
        return Pmix.ERR_NOT_FOUND;
      }
    }
    commits.refresh(fence.procs(), () -> agent.ask(fence, asker));
    return Pmix.SUCCESS;
  }

  private void returnData(Reply reply, long callback, long context) {
    Allocations memory = new Allocations(library);
    long data = reply.data().isEmpty() ? 0 : memory.copyOf(reply.data());
    int status = Pmix.codeOf(reply.status());
    library.call(callback, status, data, reply.data().length(), context, release, lend(memory));
  }

  private void returnGroup(Reply reply, long members, long count, long callback, long context) {
    Allocations memory = new Allocations(library);
    List<Info> results = new ArrayList<>();
    results.add(Info.of("pmix.grp.ctxid", Pmix.SIZE, reply.number()));
    results.add(new Info("pmix.grp.mbrs", Value.ofArray(Pmix.PROC, members, count, memory)));
    if (!reply.data().isEmpty()) {
      results.add(new Info(ENDPOINT_DATA, Value.of(Pmix.BYTE_OBJECT, reply.data())));
    }
    long array = Info.arrayOf(results, memory);
    if (!reply.data().isEmpty()) {
      // The library frees these bytes itself.
      memory.disown(Value.contentAt(library, array + 2L * Info.BYTES + Info.VALUE));
    }
    int status = Pmix.codeOf(reply.status());
    library.call(callback, status, array, results.size(), context, release, lend(memory));
  }

  /** The library reads results later, on its own thread, and then releases them by this number. */
  private long lend(Allocations memory) {
    lent.put(++loans, memory);
    return loans;
  }

  private int takeBack(long loan) {
    Allocations memory = lent.remove(loan);
    if (memory != null) {
      memory.close();
    }
    return Pmix.SUCCESS;
  }
}
