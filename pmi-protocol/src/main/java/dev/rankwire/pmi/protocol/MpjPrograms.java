package dev.rankwire.pmi.protocol;

import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.util.regex.Pattern;

/** Recognises a program for MPJ Express, to explain why it has failed on Rankwire's own API. */
public final class MpjPrograms {
  /** The class that starts one rank of such a program. */
  public static final String MAIN = "dev.rankwire.mpj.Main";

  /** The cause of a rank's failure. */
  public static final String ADVICE =
      "runs a program for MPJ Express. Start it with rankwire mpjrun or rankwire submit --mpj, or put "
          + MAIN
          + " before its class or its -jar.";

  /** A longer file is not looked at. */
  public static final int MAX_BYTES = 4 << 20;

  private MpjPrograms() {}

  /** Whether a class file uses something that only MPJ Express has. */
  public static boolean isClassOfOne(byte[] classFile) {
    try {
      for (PoolEntry entry : ClassFile.of().parse(classFile).constantPool()) {
        if (isOnlyInMpj(entry)) {
          return true;
        }
      }
      return false;
    } catch (IllegalArgumentException notAClass) {
      return false;
    }
  }

  public static boolean isSourceOfOne(String source) {
    return Pattern.compile("COMM_WORLD\\s*\\.\\s*(Rank|Size)\\s*\\(").matcher(source).find();
  }

  private static boolean isOnlyInMpj(PoolEntry entry) {
    return switch (entry) {
      case ClassEntry type ->
          type.asInternalName().matches("mpi/(User_function|Cartcomm|Graphcomm)|mpjbuf/Buffer");
      case FieldRefEntry field ->
          (field.owner().asInternalName() + "." + field.name().stringValue())
              .matches("mpi/MPI\\.(OBJECT|(SHORT|LONG|FLOAT|DOUBLE)2)|mpi/Status\\.(source|tag)");
      // Rankwire's other methods start with a small letter.
      case MethodRefEntry method ->
          method.owner().asInternalName().matches("mpi/(MPI|Comm|Intracomm|Datatype|Request)")
              && method.name().stringValue().matches("(?!(Init|InitThread|Finalize)$)[A-Z].*");
      default -> false;
    };
  }
}
