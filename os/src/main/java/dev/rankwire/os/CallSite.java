package dev.rankwire.os;

import dev.rankwire.os.ProcessSymbols.Location;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a stack passes from a program into its MPI library, or else into the system's libraries.
 *
 * @param call the function that the program called, by its name in C; {@code MPI} if the library
 *     has no symbol for it; or empty in the program's own code
 * @param caller the index of the program's innermost frame, or -1 if the stack has none
 */
public record CallSite(boolean inMpi, String call, int caller) {
  /** The libraries of MPI and of its bindings to other languages, and Open MPI's parts. */
  private static final Pattern MPI_MODULE =
      Pattern.compile("(lib(mpi|mvapich|open-pal|open-rte)|mca_|MPI(?=\\.)).*\\.so.*");

  private static final Pattern SYSTEM_MODULE =
      Pattern.compile(
          "(lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|gfortran|gomp|i?omp5?)[-.]|ld-|\\[vdso).*|");

  /** What MPI libraries stand on. A walk that ends in one of these has not reached the program. */
  private static final Pattern NETWORK_MODULE =
      Pattern.compile("lib(fabric|uc[cmpst]|pmix|event|ibverbs|rdmacm|psm2?)[-._].*");

  private static final Pattern IN_C = Pattern.compile("P?MPI(X?_[A-Z][a-z][a-z0-9_]*)");

  /** As in {@code pmpi_recv_}, {@code mpi_recv_f08ts_} and {@code ompi_recv_f}. */
  private static final Pattern IN_FORTRAN =
      Pattern.compile("(?i)(?:ompi_(?=mpi_))?(?:p?mpi|ompi(?=.*_f$))_(\\w+?)(?:_f|_f08|_f08ts)?_*");

  /** Whether a file of this name belongs to an MPI library. */
  public static boolean isMpiModule(String name) {
    return MPI_MODULE.matcher(name).matches();
  }

  /** The frames are innermost first, and need only their modules and symbols. */
  public static CallSite of(List<Location> frames) {
    Predicate<Location> ofMpi = frame -> isMpiModule(frame.moduleName());
    Predicate<Location> namedInC = frame -> IN_C.matcher(frame.symbol()).matches();
    // A program that is linked statically has the library's functions among its own.
    int entry =
        List.of(ofMpi.and(namedInC), namedInC, ofMpi.and(frame -> !nameInC(frame).isEmpty()), ofMpi)
            .stream()
            .mapToInt(test -> outermost(frames, test))
            .filter(index -> index >= 0)
            .findFirst()
            .orElse(-1);
    if (entry < 0) {
      int caller = firstOther(frames, 0, CallSite::isOfSystem);
      return new CallSite(false, caller > 0 ? plain(frames.get(caller - 1).symbol()) : "", caller);
    }
    String call = nameInC(frames.get(entry));
    Predicate<Location> wrapper = frame -> !call.isEmpty() && nameInC(frame).equals(call);
    return new CallSite(
        true,
        call.isEmpty() ? "MPI" : call,
        firstOther(frames, entry, ofMpi.or(wrapper).or(CallSite::isOfSystem)));
  }

  private static boolean isOfSystem(Location frame) {
    return SYSTEM_MODULE.matcher(frame.moduleName()).matches()
        || NETWORK_MODULE.matcher(frame.moduleName()).matches();
  }

  private static String nameInC(Location frame) {
    Matcher inC = IN_C.matcher(frame.symbol());
    if (inC.matches()) {
      return "MPI" + inC.group(1);
    }
    Matcher inFortran = IN_FORTRAN.matcher(frame.symbol());
    if (!inFortran.matches()) {
      return "";
    }
    String name = inFortran.group(1);
    return "MPI_"
        + name.substring(0, 1).toUpperCase(Locale.ROOT)
        + name.substring(1).toLowerCase(Locale.ROOT);
  }

  /** Without the version, and the prefixes of glibc's own names for a function. */
  private static String plain(String symbol) {
    return symbol.replaceFirst("^(__GI_)?_*(libc_)?", "").replaceFirst("@.*", "");
  }

  private static int outermost(List<Location> frames, Predicate<Location> test) {
    int index = frames.size() - 1;
    while (index >= 0 && !test.test(frames.get(index))) {
      index--;
    }
    return index;
  }

  private static int firstOther(List<Location> frames, int from, Predicate<Location> skipped) {
    for (int index = from; index < frames.size(); index++) {
      if (!skipped.test(frames.get(index))) {
        return index;
      }
    }
    return -1;
  }
}
