package dev.rankwire.benchmarks.operations;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import mpi.MPI;

/** Times one group of cases. Rank 1 prints a line for each: its name, microseconds and result. */
public final class Operations {
  /** Passes over all cases before the one that counts, so that the JIT has seen every path. */
  private static final double WARM_UP_SECONDS = 1;

  private Operations() {}

  public static void main(String[] args) {
    if (args.length < 6) {
      System.err.println("usage: Operations direct|array GROUP shm|tcp FOLDER PATTERN BYTES...");
      System.exit(2);
    }
    String group = args[1];
    MPI.InitThread(args, group.equals("threads") ? MPI.THREAD_MULTIPLE : MPI.THREAD_SINGLE);
    int[] sizes = Arrays.stream(args).skip(5).mapToInt(Integer::parseInt).toArray();
    Cases cases = new Cases(args[0].equals("direct"), group, Pattern.compile(args[4]), sizes);
    Runnable pass =
        switch (group) {
          case "messages" -> new MessageCases(cases)::messages;
          case "threads" -> new MessageCases(cases)::threads;
          case "datatypes" -> new MessageCases(cases)::datatypes;
          case "collectives" -> new CollectiveCases(cases)::collectives;
          case "reductions" -> new CollectiveCases(cases)::reductions;
          case "communicators" -> new CollectiveCases(cases)::communicators;
          case "windows" -> new WindowCases(cases, args[2].equals("shm"))::windows;
          case "files" -> new FileCases(cases, Path.of(args[3]))::files;
          default -> throw new IllegalArgumentException("there is no group " + group);
        };
    double start = MPI.wtime();
    do {
      pass.run();
    } while (cases.anyRan() && Cases.secondsSince(start) < WARM_UP_SECONDS);
    cases.startReporting();
    pass.run();
    MPI.Finalize();
  }
}
