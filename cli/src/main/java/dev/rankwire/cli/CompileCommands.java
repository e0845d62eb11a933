package dev.rankwire.cli;

import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Prints the JVM options that carry out the {@code CompilationRoot} marks in some jars. They change
 * only the runtime's classes, so a program's own code is compiled as on any JVM.
 */
public final class CompileCommands {
  private static final String MARK = "Ldev/rankwire/runtime/jit/CompilationRoot;";

  /**
   * A root is optimized after this share of the usual number of calls. By then few of the methods
   * inside it have run often enough to be optimized by themselves too.
   */
  private static final double ROOT_THRESHOLDS = 0.4;

  /**
   * The JVM looks up each method that it runs, from the last command to the first. Ending that
   * search at once for these packages changes no threshold, and saves a start 9 ms.
   */
  private static final List<String> UNSCALED = List.of("dev/rankwire/agent", "sun", "jdk", "java");

  private CompileCommands() {}

  public static void main(String[] jars) throws IOException {
    System.out.println(String.join(" ", of(JarClasses.of(jars))));
  }

  static List<String> of(List<ClassModel> classes) {
    List<String> commands = new ArrayList<>(List.of("quiet"));
    for (String root : rootsOf(classes)) {
      commands.add("dontinline," + root);
      commands.add("CompileThresholdScaling," + root + "," + ROOT_THRESHOLDS);
    }
    for (String unscaled : UNSCALED) {
      commands.add("CompileThresholdScaling," + unscaled + "/*.*,1.0");
    }
    return commands.stream().map(command -> "-XX:CompileCommand=" + command).toList();
  }

  private static SortedSet<String> rootsOf(List<ClassModel> classes) {
    SortedSet<String> roots = new TreeSet<>();
    for (ClassModel model : classes) {
      for (MethodModel method : model.methods()) {
        if (isRoot(method)) {
          roots.add(
              model.thisClass().asInternalName()
                  + "."
                  + method.methodName().stringValue()
                  + method.methodType().stringValue());
        }
      }
    }
    return roots;
  }

  private static boolean isRoot(MethodModel method) {
    return method.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
        .flatMap(attribute -> attribute.annotations().stream())
        .anyMatch(annotation -> annotation.className().equalsString(MARK));
  }
}
