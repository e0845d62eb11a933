package dev.rankwire.agent.mpirun;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The few facts that MPI libraries and their launchers give only as text. A rank that aborts asks
 * to be killed with all the others, so how it ends does not mark it out.
 */
final class LauncherMessages {
  /** What a line says of a rank. An earlier one says more. */
  enum Charge {
    ABORT("called MPI_Abort"),
    /** This and the next are also what a rank meets when its peer has died. */
    MPICH_ERROR("met a fatal MPI error"),
    OPEN_MPI_ERROR("met a fatal MPI error"),
    REPORTED("failed first, as mpirun reports");

    private final String cause;

    Charge(String cause) {
      this.cause = cause;
    }

    String cause() {
      return cause;
    }
  }

  record Blame(int rank, Charge charge) {}

  private record Form(Pattern pattern, Charge charge) {
    Form(String pattern, Charge charge) {
      this(Pattern.compile(pattern.replace("<rank>", "([0-9]{1,8})")), charge);
    }
  }

  private static final List<Form> FORMS =
      List.of(
          new Form("^Abort\\(.*?\\) on node <rank> .*called MPI_Abort", Charge.ABORT),
          new Form("^Abort\\(.*?\\) on node <rank> ", Charge.MPICH_ERROR),
          new Form(
              "^MPI_ABORT was invoked on rank <rank> in communicator MPI_COMM_WORLD", Charge.ABORT),
          new Form("\\*\\*\\* reported by process \\[[0-9]+,<rank>]", Charge.OPEN_MPI_ERROR),
          new Form(
              "^\\S+ (?:noticed that|has exited due to) process rank <rank> with PID ",
              Charge.REPORTED),
          new Form("^ +Process name: +\\[.*,<rank>]", Charge.REPORTED));

  /** Open MPI puts its reports between two of these. */
  private static final String RULE = "-".repeat(74);

  private static final Pattern OPEN_MPI_REPORT =
      Pattern.compile(
          "(Primary job|MPI_ABORT was|(mpirun|mpiexec|orterun|prterun)\\S* (noticed|detected|has exited)).*");
  private static final Pattern HYDRA_REPORT =
      Pattern.compile(
          "(={80,}|=   |\\[(proxy|mpiexec)\\S*@|YOUR APPLICATION TERMINATED|This typically refers"
              + "|Please see the FAQ).*");

  private LauncherMessages() {}

  static Optional<Blame> blameIn(String line) {
    // Nearly every line of a program's own ends here.
    if (!line.startsWith("Abort(") && !line.contains("rocess") && !line.startsWith("MPI_ABORT")) {
      return Optional.empty();
    }
    for (Form form : FORMS) {
      Matcher found = form.pattern().matcher(line);
      if (found.find()) {
        return Optional.of(new Blame(Integer.parseInt(found.group(1)), form.charge()));
      }
    }
    return Optional.empty();
  }

  /** How many lines from this one on are a launcher's report that the job has ended. */
  static int reportAt(List<String> lines, int start) {
    if (lines.get(start).equals(RULE)
        && start + 1 < lines.size()
        && OPEN_MPI_REPORT.matcher(lines.get(start + 1)).matches()) {
      int end = lines.subList(start + 1, lines.size()).indexOf(RULE);
      return end < 0 ? lines.size() - start : end + 2;
    }
    return HYDRA_REPORT.matcher(lines.get(start)).matches() ? 1 : 0;
  }
}
