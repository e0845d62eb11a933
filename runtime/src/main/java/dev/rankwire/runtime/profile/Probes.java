package dev.rankwire.runtime.profile;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.MTD_void;
import static java.util.Objects.requireNonNull;

import dev.rankwire.runtime.rank.CallSite;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.AccessFlag;
import java.security.ProtectionDomain;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Adds calls of {@link Profiler} to the API's methods, and to the start of every send. */
final class Probes implements ClassFileTransformer {
  // By name, because a class that was loaded for its name would miss its probes.
  private static final String MESSENGER = "dev/rankwire/runtime/messaging/Messenger";
  private static final ClassDesc PROFILER = ClassDesc.of("dev.rankwire.runtime.profile.Profiler");
  private static final MethodTypeDesc SENT =
      MethodTypeDesc.of(
          CD_void,
          ClassDesc.of("dev.rankwire.runtime.memory.Region"),
          ClassDesc.of("dev.rankwire.runtime.messaging.Communicator"),
          CD_int);

  private static final Pattern TIMED_CLASS =
      Pattern.compile("mpi/(MPI|\\w*[Cc]omm|Request|Prequest|FileRequest|Message|Win|File)");

  /** They neither move nor wait for anything, and programs call them in their inner loops. */
  private static final Pattern ACCESSOR =
      Pattern.compile("(get(?!Accumulate)|is)[A-Z].*|toString|equals|hashCode");

  /** By default a class's ancestors are learnt by loading it, which may be what is under way. */
  private final ClassFile format =
      ClassFile.of(
          ClassFile.ClassHierarchyResolverOption.of(
              ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())
                  .cached(ConcurrentHashMap::new)));

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (name == null
        || !(name.equals(MESSENGER)
            || (name.startsWith("mpi/") && TIMED_CLASS.matcher(name).matches()))) {
      return null;
    }
    try {
      return format.transformClass(
          format.parse(bytes),
          (type, element) -> {
            if (element instanceof MethodModel method && method.flags().has(AccessFlag.PUBLIC)) {
              probe(type, name, method);
            } else {
              type.with(element);
            }
          });
    } catch (RuntimeException e) {
      // The JVM would drop it in silence, and the profile would be wrong.
      System.err.println("rankwire: the profile leaves out " + name + ": " + e);
      return null;
    }
  }

  private static void probe(ClassBuilder type, String owner, MethodModel method) {
    String name = method.methodName().stringValue();
    if (owner.equals(MESSENGER) && name.matches("send|sendSynchronously")) {
      type.transformMethod(method, MethodTransform.transformingCode(new CountSend()));
    } else if (isTimed(owner, name)) {
      String call = CallSite.nameOf(owner.substring("mpi/".length()), name);
      type.transformMethod(method, MethodTransform.transformingCode(new TimeCall(call)));
    } else {
      type.with(method);
    }
  }

  /** A constructor is left out, since no handler may cover its call of the superclass's. */
  private static boolean isTimed(String owner, String name) {
    return owner.equals("mpi/MPI")
        ? name.equals(Recording.INIT) || name.equals(Recording.FINALIZE)
        : !owner.equals(MESSENGER) && !name.startsWith("<") && !ACCESSOR.matcher(name).matches();
  }

  private static final class CountSend implements CodeTransform {
    @Override
    public void atStart(CodeBuilder code) {
      code.aload(1).aload(2).iload(3).invokestatic(PROFILER, "sent", SENT);
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
      code.with(element);
    }
  }

  /** Makes a body {@code enter(call); try { body } finally { exit(); }}. */
  private static final class TimeCall implements CodeTransform {
    private final String call;
    private @Nullable Label body;

    TimeCall(String call) {
      this.call = call;
    }

    @Override
    public void atStart(CodeBuilder code) {
      code.ldc(call).invokestatic(PROFILER, "enter", MethodTypeDesc.of(CD_void, CD_String));
      body = code.newBoundLabel();
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
      if (element instanceof ReturnInstruction) {
        code.invokestatic(PROFILER, "exit", MTD_void);
      }
      code.with(element);
    }

    @Override
    public void atEnd(CodeBuilder code) {
      Label handler = code.newBoundLabel();
      code.invokestatic(PROFILER, "exit", MTD_void).athrow();
      code.exceptionCatchAll(requireNonNull(body), handler, handler);
    }
  }
}
