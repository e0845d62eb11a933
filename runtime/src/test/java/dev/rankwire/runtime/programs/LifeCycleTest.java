package dev.rankwire.runtime.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import mpi.Datatype;
import mpi.Grequest;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;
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
                    late)));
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
