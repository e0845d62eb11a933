package dev.rankwire.runtime.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import mpi.Datatype;
import mpi.Errhandler;
import mpi.Grequest;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import org.junit.jupiter.api.Test;

/** Init and Finalize happen once in a process, so each case here is a JVM of its own. */
class LifeCycleTest {
  private record Outcome(int status, List<String> lines) {}

  private static Outcome run(Class<?> program) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            program.getName());
    builder.environment().clear();
    Process process = builder.redirectErrorStream(true).start();
    try {
      List<String> lines =
          new String(process.getInputStream().readAllBytes(), UTF_8).lines().toList();
      return new Outcome(process.waitFor(), lines);
    } finally {
      process.destroyForcibly();
    }
  }

  static final class WholeLife {
    private WholeLife() {}

    public static void main(String[] args) {
      report(MPI.COMM_WORLD::getRank);
      report(MPI::Finalize);
      System.out.println(
          MPI.isInitialized()
              + " "
              + MPI.InitThread(args, MPI.THREAD_SERIALIZED)
              + " "
              + MPI.queryThread()
              + " "
              + MPI.isThreadMain());
      System.out.println(
          MPI.COMM_WORLD.getSize()
              + " "
              + MPI.INFO_ENV.get("maxprocs")
              + " "
              + Intercomm.getParent().isNull()
              + " "
              + MPI.getProcessorName().isBlank()
              + " "
              + (MPI.wtime() > MPI.wtick()));
      MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
      report(() -> MPI.Init(args));
      MPI.attachBuffer(new byte[100]);
      MPI.COMM_SELF.bSend(new int[] {7}, 1, MPI.INT, 0, 0);
      Grequest work = Grequest.start(status -> status.setTag(3));
      work.complete();
      System.out.println(
          MPI.COMM_SELF.recv(new int[1], 1, MPI.INT, 0, 0).getCount(MPI.INT)
              + " "
              + MPI.detachBuffer().length
              + " "
              + work.waitStatus().getTag());
      MPI.Finalize();
      System.out.println(MPI.isInitialized() + " " + MPI.isFinalized());
      report(MPI.COMM_SELF::barrier);
      report(MPI::Finalize);
      Sessions.use("again");
    }

    private static void report(Runnable call) {
      try {
        call.run();
      } catch (MPIException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  void plainJavaIsAJobOfOneRankBetweenInitAndFinalize() throws Exception {
    String early = "MPI_ERR_OTHER: MPI.Init has not been called";
    String late = "MPI_ERR_OTHER: MPI.Finalize has been called";
    assertThat(run(WholeLife.class))
        .isEqualTo(
            new Outcome(
                0,
                List.of(
                    early,
                    early,
                    "false 2 2 true",
                    "1 1 true false true",
                    "MPI_ERR_OTHER: MPI.Init may be called only once",
                    "1 100 3",
                    "true true",
                    late,
                    late,
                    "again true true")));
  }

  static final class Sessions {
    private Sessions() {}

    public static void main(String[] args) {
      Info bad = new Info();
      bad.set("thread_level", "many");
      WholeLife.report(() -> Session.init(bad, MPI.ERRORS_RETURN));
      use("alone");
      WholeLife.report(() -> MPI.attachBuffer(1));
      try (Session outer = Session.init(null, MPI.ERRORS_RETURN)) {
        WholeLife.report(MPI.COMM_WORLD::getRank);
        WholeLife.report(() -> Datatype.createContiguous(-1, MPI.INT));
        MPI.Init(args);
        use("with the world");
        MPI.COMM_SELF.setErrhandler(Errhandler.create((_, _) -> System.out.println("self")));
        WholeLife.report(() -> MPI.removeErrorClass(MPI.ERR_ARG));
        MPI.Finalize();
        WholeLife.report(MPI.COMM_WORLD::getRank);
        System.out.println(outer.getGroup(Session.WORLD).getSize());
      }
      use("afterwards");
    }

    static void use(String when) {
      try (Session session = Session.init(null, MPI.ERRORS_ABORT)) {
        Group all = session.getGroup(Session.WORLD);
        Intracomm.createFromGroup(all, when, null, MPI.ERRORS_ABORT).barrier();
        System.out.println(when + " " + MPI.isInitialized() + " " + MPI.isFinalized());
      }
    }
  }

  @Test
  void sessionsWorkBeforeBesideAndAfterTheWorld() throws Exception {
    Outcome outcome = run(Sessions.class);
    assertThat(outcome.status()).isZero();
    assertThat(outcome.lines().stream().map(line -> line.replaceFirst("(?<!OTHER): .*", "")))
        .containsExactly(
            "MPI_ERR_ARG",
            "alone false false",
            "MPI_ERR_OTHER: MPI.Init has not been called",
            "MPI_ERR_OTHER: MPI.Init has not been called",
            "MPI_ERR_COUNT",
            "with the world true false",
            "self",
            "MPI_ERR_ARG",
            "MPI_ERR_OTHER: MPI.Finalize has been called",
            "1",
            "afterwards true true");
  }

  static final class BadDatatype {
    private BadDatatype() {}

    public static void main(String[] args) {
      MPI.Init(args);
      Datatype.createContiguous(-1, MPI.INT).commit();
    }
  }

  @Test
  void anErrorIsFatalByDefaultAndIsOneLineThatNamesTheCall() throws Exception {
    Outcome outcome = run(BadDatatype.class);
    assertThat(outcome.status()).isEqualTo(MPI.ERR_COUNT);
    assertThat(outcome.lines())
        .singleElement()
        .asString()
        .matches(
            ".*rank 0: MPI_ERR_COUNT: .* -1 is negative \\(in createContiguous at LifeCycleTest.java:\\d+\\)");
  }
}
