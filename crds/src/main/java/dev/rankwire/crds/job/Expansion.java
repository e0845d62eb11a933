package dev.rankwire.crds.job;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.InvalidJobException;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Expands {@code $(NAME)} in containers' variables and commands, as the kubelet does. */
public final class Expansion {
  /**
   * Linux starts no program with more. Each variable can multiply the one before, and the kubelet
   * has no limit of its own.
   */
  private static final int MAX_LENGTH = 6 << 20;

  /**
   * What a container is started with.
   *
   * @param variables without those that take their value from the cluster
   */
  public record Expanded(Map<String, String> variables, List<String> commandLine) {}

  private final String field;
  private int length;

  private Expansion(String field) {
    this.field = field;
  }

  public static Expanded of(Container container) {
    return new Expansion(container.getName()).expand(container);
  }

  /** Refuses a pod whose containers together expand to more than the limit. */
  static void check(String field, PodSpec pod) {
    Expansion all = new Expansion(field);
    pod.getInitContainers().forEach(all::expand);
    pod.getContainers().forEach(all::expand);
  }

  /** Each variable may refer to those before it. */
  private Expanded expand(Container container) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (EnvVar variable : container.getEnv()) {
      if (variable.getValueFrom() == null) {
        variables.put(
            variable.getName(), expand(requireNonNullElse(variable.getValue(), ""), variables));
      }
    }
    return new Expanded(
        variables,
        Stream.concat(container.getCommand().stream(), container.getArgs().stream())
            .map(word -> expand(word, variables))
            .toList());
  }

  /** {@code $$} becomes {@code $}, and a reference to an unknown name stays as it is. */
  private String expand(String text, Map<String, String> variables) {
    StringBuilder result = new StringBuilder();
    int lastClose = text.lastIndexOf(')');
    int next = 0;
    while (next < text.length()) {
      int start = next;
      if (text.startsWith("$(", start) && start < lastClose) {
        next = text.indexOf(')', start) + 1;
        String name = text.substring(start + 2, next - 1);
        result.append(variables.getOrDefault(name, text.substring(start, next)));
      } else {
        next += text.startsWith("$$", start) ? 2 : 1;
        result.append(text.charAt(start));
      }
      if (length + result.length() > MAX_LENGTH) {
        throw new InvalidJobException(
            "%s: env, command and args have more than %d MiB once each $(NAME) is expanded, and no program can start with so much"
                .formatted(field, MAX_LENGTH >> 20));
      }
    }
    length += result.length();
    return result.toString();
  }
}
