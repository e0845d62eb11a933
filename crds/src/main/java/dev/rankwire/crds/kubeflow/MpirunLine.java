package dev.rankwire.crds.kubeflow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns a container whose command is one {@code mpirun} of one program in every slot into one whose
 * command is that program. It knows the options that have an equal in a direct launch, and no
 * other.
 */
final class MpirunLine {
  private static final Pattern LAUNCHER = Pattern.compile("(.*/)?(mpirun|mpiexec|orterun)");
  private static final Pattern SHELL = Pattern.compile("(.*/)?(ba)?sh");

  /** A script of one line that a shell would only split at its spaces. */
  private static final Pattern PLAIN_SCRIPT = Pattern.compile("[-\\w=+,.:/^@% ]+\\n?");

  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w*");

  /**
   * Open MPI's parameters for {@code mpirun} and its daemons, which a direct launch has none of.
   */
  private static final Pattern OF_DAEMONS = Pattern.compile("(plm|oob|routed)(_.*)?");

  /**
   * Those by which mpirun places or binds ranks, sets their variables, or does as an option would.
   */
  private static final Pattern OF_MPIRUN =
      Pattern.compile("(orte|prte|rmaps|ras|hwloc|odls|mca_base_env_list)(_.*)?");

  private static final Pattern PARAMETER = Pattern.compile("(?:OMPI|PRTE)_MCA_(.*)");

  private static final Set<String> BINDINGS = Set.of("none", "core", "numa", "socket");
  private static final String HOST_FOLDER = "/etc/mpi/";
  private static final String HOSTFILE = HOST_FOLDER + "hostfile";

  private final Deque<String> words;
  private final int size;
  private final int slots;
  private final Map<String, String> variables = new LinkedHashMap<>();
  private String folder = "";

  private MpirunLine(List<String> words, int pods, int slots) {
    this.words = new ArrayDeque<>(words);
    this.slots = slots;
    size = pods * slots;
  }

  /**
   * Returns what keeps {@code mpirun} needed, or else nothing, and then has changed the container.
   */
  static Optional<String> makeDirect(ObjectNode container, int pods, int slots) {
    List<String> words = wordsOf(container);
    if (words.isEmpty() || !LAUNCHER.matcher(words.getFirst()).matches()) {
      return Optional.of("the command is more than one mpirun");
    }
    MpirunLine line = new MpirunLine(words.subList(1, words.size()), pods, slots);
    Optional<String> obstacle = line.readOptions().or(() -> line.obstacleIn(container.path("env")));
    if (obstacle.isEmpty()) {
      line.applyTo(container);
    }
    return obstacle;
  }

  private static List<String> wordsOf(JsonNode container) {
    List<String> words = new ArrayList<>();
    container.path("command").forEach(word -> words.add(word.asText()));
    container.path("args").forEach(word -> words.add(word.asText()));
    boolean plainScript =
        words.size() == 3
            && SHELL.matcher(words.get(0)).matches()
            && words.get(1).equals("-c")
            && PLAIN_SCRIPT.matcher(words.get(2)).matches();
    return plainScript ? List.of(words.get(2).strip().split(" +", -1)) : words;
  }

  private Optional<String> readOptions() {
    while (!words.isEmpty() && words.getFirst().startsWith("-")) {
      List<String> before = List.copyOf(words);
      if (!read(words.removeFirst().replaceFirst("^--?", ""))) {
        String option = String.join(" ", before.subList(0, before.size() - words.size()));
        return Optional.of("a direct launch has nothing for mpirun's " + option);
      }
    }
    return words.isEmpty() || words.contains(":")
        ? Optional.of("mpirun does not run exactly one program")
        : Optional.empty();
  }

  /** What the variables, or the program's own words, expect of mpirun. */
  private Optional<String> obstacleIn(JsonNode env) {
    for (JsonNode variable : env) {
      Matcher parameter = PARAMETER.matcher(variable.path("name").asText());
      if (parameter.matches() && OF_MPIRUN.matcher(parameter.group(1)).matches()) {
        return Optional.of("a direct launch has nothing for mpirun's " + parameter.group());
      }
    }
    return Stream.of(words, variables, env).anyMatch(it -> it.toString().contains(HOST_FOLDER))
        ? Optional.of("a direct launch has no " + HOST_FOLDER)
        : Optional.empty();
  }

  /** Takes the option's arguments, and returns whether a direct launch can do as it says. */
  private boolean read(String option) {
    return switch (option) {
      case "allow-run-as-root", "oversubscribe" -> true;
      case "n", "np", "c" -> next().equals(Integer.toString(size));
      case "N", "npernode", "ppn" -> next().equals(Integer.toString(slots));
      case "map-by" -> next().equals("slot");
      case "hostfile", "machinefile", "f" -> next().equals(HOSTFILE);
      case "bind-to" -> bind(next());
      case "wdir", "wd" -> enter(next());
      case "x" -> export(next());
      case "genv" -> set(next(), next());
      case "mca", "gmca" -> tune(next(), next());
      default -> false;
    };
  }

  private boolean bind(String binding) {
    return BINDINGS.contains(binding) && set("RANKWIRE_BIND", binding);
  }

  private boolean enter(String path) {
    folder = path;
    return path.startsWith("/");
  }

  /** Every rank has all of the container's variables, so a name alone needs nothing. */
  private boolean export(String setting) {
    String[] parts = setting.split("=", 2);
    return parts.length == 1 || set(parts[0], parts[1]);
  }

  private boolean tune(String parameter, String value) {
    return OF_DAEMONS.matcher(parameter).matches()
        || (!OF_MPIRUN.matcher(parameter).matches() && set("OMPI_MCA_" + parameter, value));
  }

  private boolean set(String name, String value) {
    variables.put(name, value);
    return VARIABLE.matcher(name).matches();
  }

  private String next() {
    return words.isEmpty() ? "" : words.removeFirst();
  }

  /** With arguments alone, the image's entrypoint runs first, and still does. */
  private void applyTo(ObjectNode container) {
    String field = container.path("command").isEmpty() ? "args" : "command";
    container.remove(List.of("command", "args"));
    words.forEach(container.putArray(field)::add);
    if (!folder.isEmpty()) {
      container.put("workingDir", folder);
    }
    variables.forEach(
        (name, value) -> {
          // A value may refer to the variable that is replaced, and Kubernetes takes the last.
          ArrayNode env = container.withArrayProperty("env");
          if (!(env + value).contains("$(" + name + ")")) {
            env.removeIf(earlier -> earlier.path("name").asText().equals(name));
          }
          env.addObject().put("name", name).put("value", value);
        });
  }
}
