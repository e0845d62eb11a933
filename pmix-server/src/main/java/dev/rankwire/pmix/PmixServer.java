package dev.rankwire.pmix;

import dev.rankwire.pmi.protocol.PmixMessage.Aborted;
import dev.rankwire.pmi.protocol.PmixMessage.Finalize;
import dev.rankwire.pmi.protocol.PmixMessage.Initialize;
import dev.rankwire.pmi.protocol.PmixMessage.Namespace;
import dev.rankwire.pmi.protocol.PmixMessage.Operation;
import dev.rankwire.pmi.protocol.PmixMessage.Registered;
import dev.rankwire.pmi.protocol.PmixNames;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;

/**
 * The process. Its arguments are the folder of libpmix, the number of pods, and the public fields
 * of {@link PmixNames}. Its standard input is a socket to the agent, and it ends when that does.
 */
public final class PmixServer {
  /** More than a {@code pmix_server_module_t} has, so that a later library finds NULL. */
  private static final int MODULE_SLOTS = 64;

  private final Library library;
  private final AgentLink agent;
  private final Procs procs;
  private final JobInformation job;
  private final Commits commits;
  private final boolean hasOtherPods;

  /** What the library may read for as long as the process lives. */
  private final Allocations lasting;

  private int port;

  private PmixServer(Library library, PmixNames names, int pods, AgentLink agent) {
    this.library = library;
    this.agent = agent;
    hasOtherPods = pods > 1;
    procs = new Procs(library, names);
    job = new JobInformation(procs);
    commits = new Commits(procs, agent);
    lasting = new Allocations(library);
  }

  public static void main(String[] args) {
    Thread.setDefaultUncaughtExceptionHandler((_, thrown) -> die(thrown.toString()));
    Library library;
    try {
      library = new Library(args[0]);
    } catch (UnsatisfiedLinkError e) {
      System.err.println(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
      die(
          "cannot load libpmix.so.2. Use a release of Rankwire, or a build that was made with"
              + " micromamba on the PATH, or install OpenPMIx 4.2 or later.");
      return;
    }
    String job = Objects.requireNonNull(System.getenv(PmixNames.JOB_VARIABLE));
    PmixNames names = new PmixNames(job, Integer.parseInt(args[2]), args[3], args[4]);
    AgentLink agent =
        new AgentLink(
            new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.in));
    PmixServer server = new PmixServer(library, names, Integer.parseInt(args[1]), agent);
    server.start();
    agent.listen(server::register);
    Runtime.getRuntime().halt(0);
  }

  /** The agent takes the last line for the cause. */
  private static void die(String cause) {
    System.err.println(cause);
    Runtime.getRuntime().halt(1);
  }

  private void start() {
    PmixNames names = procs.names();
    List<Info> infos =
        List.of(
            Info.of("pmix.srv.nspace", names.serverNamespace()),
            Info.of("pmix.srv.rank", Pmix.PROC_RANK, names.pod()),
            Info.of("pmix.hname", names.host()),
            Info.of("pmix.srvr.tmpdir", names.folder()),
            Info.of("pmix.sys.tmpdir", names.folder()));
    library.check(
        "PMIx_server_init",
        library.functions().PMIx_server_init(module(), Info.arrayOf(infos, lasting), infos.size()));
  }

  /** A {@code pmix_server_module_t}: each function's slot, and how many arguments it takes. */
  private long module() {
    Collectives collectives = new Collectives(procs, agent, commits);
    Publishing publishing = new Publishing(procs, agent);
    long module = lasting.allocate((long) MODULE_SLOTS * Long.BYTES);
    set(module, 0, 4, a -> report(new Initialize(procs.at(a[0])), a[2], a[3]));
    set(module, 1, 4, a -> report(new Finalize(procs.at(a[0])), a[2], a[3]));
    set(module, 2, 3, this::abort);
    set(module, 3, 8, collectives::fence);
    set(module, 4, 5, collectives::directModex);
    set(module, 5, 5, publishing::publish);
    set(module, 6, 6, publishing::lookup);
    set(module, 7, 6, publishing::unpublish);
    set(module, 8, 7, new Spawning(procs, agent)::spawn);
    set(module, 9, 6, collectives::connect);
    set(module, 10, 6, collectives::connect);
    // Job control. Open MPI 4 must be able to ask for the removal of its files, which the library
    // does itself, but only for a server that has this function.
    set(module, 19, 1, _ -> Pmix.ERR_NOT_SUPPORTED);
    set(module, 25, 8, collectives::group);
    return module;
  }

  private void set(long module, int slot, int arguments, ToIntFunction<long[]> function) {
    library
        .at(module)
        .putLongLong((long) slot * Long.BYTES, library.functionOf(arguments, function));
  }

  private void register(Namespace group) {
    job.register(group);
    if (hasOtherPods) {
      commits.watch(group);
    }
    if (port == 0) {
      port = job.port(group.group());
    }
    agent.send(new Registered(port));
  }

  /** The rank goes on only when the agent knows, which so hears of this before the rank's exit. */
  private int report(Operation operation, long callback, long context) {
    agent.ask(operation, _ -> library.call(callback, Pmix.SUCCESS, context));
    return Pmix.SUCCESS;
  }

  /** (proc, object, status, ...). It is never answered: the agent ends the whole attempt. */
  private int abort(long[] a) {
    agent.send(new Aborted(procs.at(a[0]), (int) a[2]));
    return Pmix.SUCCESS;
  }
}
