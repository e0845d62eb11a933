package dev.rankwire.pmix;

import dev.rankwire.pmi.protocol.PmixMessage.Reply;
import dev.rankwire.pmi.protocol.PmixMessage.Spawn;
import dev.rankwire.pmi.protocol.SpawnRequest.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jnr.ffi.Pointer;

/** The library's call for a spawn, which becomes the request that PMI's would. */
record Spawning(Procs procs, AgentLink agent) {
  // The fields of a pmix_app_t.
  private static final int COMMAND = 0;
  private static final int ARGUMENTS = 8;
  private static final int VARIABLES = 16;
  private static final int FOLDER = 24;
  private static final int RANKS = 32;
  private static final int INFOS = 40;
  private static final int INFO_COUNT = 48;
  private static final int APP_BYTES = 56;

  /** (proc, infos, count, apps, count, callback, context) */
  int spawn(long[] a) {
    Map<String, Value> common = Info.allAt(procs.library(), a[1], a[2]);
    List<Program> programs = new ArrayList<>();
    for (long i = 0; i < a[4]; i++) {
      programs.add(programOf(procs.library().at(a[3] + i * APP_BYTES), common));
    }
    agent.ask(new Spawn(procs.at(a[0]), programs), reply -> answer(reply, a[5], a[6]));
    return Pmix.SUCCESS;
  }

  private Program programOf(Pointer app, Map<String, Value> common) {
    Library library = procs.library();
    List<String> words = new ArrayList<>(List.of(library.textAt(app.getLongLong(COMMAND))));
    library.textsAt(app.getLongLong(ARGUMENTS)).stream().skip(1).forEach(words::add);
    Map<String, Value> infos = new HashMap<>(common);
    infos.putAll(Info.allAt(library, app.getLongLong(INFOS), app.getLongLong(INFO_COUNT)));
    Map<String, String> hints = new HashMap<>();
    hints.put("env", String.join("\n", library.textsAt(app.getLongLong(VARIABLES))));
    Value folder = infos.get("pmix.wdir");
    hints.put("wdir", folder == null ? library.textAt(app.getLongLong(FOLDER)) : folder.bytes());
    Value host = infos.get("pmix.host");
    if (host != null) {
      int pod = procs.names().podOf(host.bytes());
      hints.put("host", pod < 0 ? host.bytes() : Integer.toString(pod));
    }
    hints.values().removeIf(String::isEmpty);
    return new Program(words, app.getInt(RANKS), hints);
  }

  private void answer(Reply reply, long callback, long context) {
    try (Allocations memory = new Allocations(procs.library())) {
      long namespace = memory.copyOf(procs.names().namespaceOf((int) reply.number()));
      procs.library().call(callback, Pmix.codeOf(reply.status()), namespace, context);
    }
  }
}
