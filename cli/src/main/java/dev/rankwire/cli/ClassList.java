package dev.rankwire.cli;

import java.io.IOException;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.InvokeDynamicEntry;
import java.lang.classfile.constantpool.LoadableConstantEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.MethodTypeEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.invoke.MethodHandleInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Lists every class and lambda of some jars, as {@code -XX:SharedClassListFile} reads them. Unlike
 * a list from a run, it covers all paths and is the same in every build.
 */
public final class ClassList {
  private ClassList() {}

  public static void main(String[] jars) throws IOException {
    SortedSet<String> lines = new TreeSet<>();
    for (ClassModel model : JarClasses.of(jars)) {
      lines.addAll(linesOf(model));
    }
    System.out.println(String.join("\n", lines));
  }

  private static List<String> linesOf(ClassModel model) {
    String name = model.thisClass().asInternalName();
    List<String> lines = new ArrayList<>(List.of(name));
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof InvokeDynamicEntry site
          && site.bootstrap().bootstrapMethod().reference().name().equalsString("metafactory")) {
        lines.add(lambdaLine(name, site));
      }
    }
    return lines;
  }

  private static String lambdaLine(String caller, InvokeDynamicEntry site) {
    List<LoadableConstantEntry> arguments = site.bootstrap().arguments();
    MethodHandleEntry body = (MethodHandleEntry) arguments.get(1);
    MemberRefEntry method = body.reference();
    return String.join(
        " ",
        "@lambda-proxy",
        caller,
        site.name().stringValue(),
        site.type().stringValue(),
        ((MethodTypeEntry) arguments.get(0)).descriptor().stringValue(),
        "REF_" + MethodHandleInfo.referenceKindToString(body.kind()),
        method.owner().asInternalName(),
        method.name().stringValue(),
        method.type().stringValue(),
        ((MethodTypeEntry) arguments.get(2)).descriptor().stringValue());
  }
}
