package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.FieldModel;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares this module with {@code mpj-api.tsv}, which lists MPJ Express 0.44 as javap does. */
class MembersTest {
  /** The manual names these. */
  private static final List<String> INTERNALS =
      List.of("public mpi.Group(mpjdev.Group)", "public mpi.Request(mpjdev.Request)");

  @Test
  void everyMemberExistsWithItsSignatureAndConstantValue() throws Exception {
    List<String> rows = new String(bytesOf("mpj-api.tsv"), UTF_8).lines().skip(1).toList();
    List<String> missing = new ArrayList<>();
    for (String row : rows) {
      String[] columns = row.split("\t", -1);
      Class<?> type = Class.forName(columns[0], false, getClass().getClassLoader());
      if (!declarationsOf(type).contains(columns[2])) {
        missing.add(columns[2]);
      }
    }

    assertThat(rows).hasSizeGreaterThan(200);
    assertThat(missing).isEqualTo(INTERNALS);
  }

  @Test
  void errorsAreUncheckedAndCaughtByTheirOldSuperclasses() {
    assertThat(new MPIException("why"))
        .isInstanceOf(xdev.XDevException.class)
        .isInstanceOf(RuntimeException.class)
        .hasMessage("why");
  }

  private static List<String> declarationsOf(Class<?> type) throws IOException {
    List<String> all = new ArrayList<>(List.of(headingOf(type)));
    for (Field field : type.getFields()) {
      all.add(declarationOf(field, type));
    }
    Stream.<Executable>concat(Stream.of(type.getMethods()), Stream.of(type.getConstructors()))
        .map(MembersTest::declarationOf)
        .forEach(all::add);
    return all;
  }

  private static String headingOf(Class<?> type) {
    return Modifier.toString(type.getModifiers())
        + " class "
        + type.getName()
        + (type.getSuperclass() == Object.class ? "" : " extends " + type.getSuperclass().getName())
        + (type.getInterfaces().length == 0 ? "" : " implements " + namesOf(type.getInterfaces()));
  }

  private static String declarationOf(Field field, Class<?> seenIn) throws IOException {
    Class<?> owner = field.getDeclaringClass();
    FieldModel model =
        ClassFile.of()
            .parse(bytesOf(owner.getName().replace('.', '/') + ".class"))
            .fields()
            .stream()
            .filter(each -> each.fieldName().equalsString(field.getName()))
            .findFirst()
            .orElseThrow();
    return "%s %s %s%s%s"
        .formatted(
            Modifier.toString(field.getModifiers()),
            field.getType().getTypeName(),
            field.getName(),
            model
                .findAttribute(Attributes.constantValue())
                .map(value -> " = " + value.constant().constantValue())
                .orElse(""),
            owner == seenIn ? "" : " (inherited from " + owner.getName() + ")");
  }

  private static String declarationOf(Executable member) {
    Class<?>[] thrown = member.getExceptionTypes();
    return "%s %s%s(%s)%s"
        .formatted(
            Modifier.toString(member.getModifiers() & ~Modifier.SYNCHRONIZED),
            member instanceof Method method ? method.getReturnType().getTypeName() + " " : "",
            member.getName(),
            namesOf(member.getParameterTypes()),
            thrown.length == 0 ? "" : " throws " + namesOf(thrown));
  }

  private static String namesOf(Class<?>[] types) {
    return Arrays.stream(types).map(Class::getTypeName).collect(Collectors.joining(", "));
  }

  private static byte[] bytesOf(String resource) throws IOException {
    try (InputStream in = MembersTest.class.getClassLoader().getResourceAsStream(resource)) {
      return in.readAllBytes();
    }
  }
}
