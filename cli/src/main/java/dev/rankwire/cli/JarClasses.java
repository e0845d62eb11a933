package dev.rankwire.cli;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads jars for the programs that assemble the distribution. */
final class JarClasses {
  private JarClasses() {}

  static List<ClassModel> of(String... jars) throws IOException {
    List<ClassModel> classes = new ArrayList<>();
    for (String name : jars) {
      try (ZipFile jar = new ZipFile(name)) {
        for (ZipEntry entry : Collections.list(jar.entries())) {
          if (entry.getName().endsWith(".class") && !entry.getName().endsWith("-info.class")) {
            try (InputStream in = jar.getInputStream(entry)) {
              classes.add(ClassFile.of().parse(in.readAllBytes()));
            }
          }
        }
      }
    }
    return classes;
  }
}
