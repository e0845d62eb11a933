package dev.rankwire.runtime.profile;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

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
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.AccessFlag;
import java.security.ProtectionDomain;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Adds calls of {@link Profiler} to the API's methods, to every send, and to every exchange of a
 * collective in shared memory.
 */
final class Probes implements ClassFileTransformer {
  // By name, because a class that was loaded for its name would miss its probes.
  private static final String MESSENGER = "dev/rankwire/runtime/messaging/Messenger";
  private static final String EXCHANGE = "dev/rankwire/runtime/collective/shared/Exchange";
  private static final ClassDesc PROFILER = ClassDesc.of("dev.rankwire.runtime.profile.Profiler");
  private static final MethodTypeDesc SENT =
      MethodTypeDesc.of(
          CD_void,
          ClassDesc.of("dev.rankwire.runtime.memory.Region"),
          ClassDesc.of("dev.rankwire.runtime.messaging.Communicator"),
          CD_int);

  private static final Pattern TIMED_CLASS =
      Pattern.compile(
          "mpi/(MPI|\\w*[Cc]omm|LargeCounts|Request|Prequest|FileRequest|ObjectRequest|Message|Win|File|Checkpoint|Session)");

  /** They neither move nor wait for anything, and programs call them in their inner loops. */
  private static final Pattern ACCESSOR =
      Pattern.compile(
          "(get(?!Accumulate)|is(?!Send))[A-Z].*|largeCounts|toString|equals|hashCode"
              + "|Rank|Size|Group|Is_null|Test_inter|Remote_size|Topo_test");

  private static final Pattern C_FUNCTIONS = Pattern.compile("dev/rankwire/capi/\\w+Entries");

  /** Likewise, and the functions that only build or read a local object. */
  private static final Pattern C_ACCESSOR =
      Pattern.compile(
          "MPI_(Wti(me|ck)|Initialized|Finalized|Query_thread|Is_thread_main|Get_(?!accumulate).*"
              + "|(Comm|Win|File|Session)_([gs]et_(?!view|size).*|rank|size|remote_.*|group|test_inter)"
              + "|(Type|Group|Info|Op|Status|Errhandler|Error|Aint|Dims|T)_.*"
              + "|Cart_(coords|rank|shift|get)|.*_(c2f|f2c))|MPII_.*");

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
    if (name == null || !appliesTo(name)) {
      return null;
    } else if (loader != null) {
      // MPJ Express's package mpi is in the program's own class loader.
      Probes.class.getModule().addExports(Probes.class.getPackageName(), loader.getUnnamedModule());
    }
    try {
      return format.transformClass(
          format.parse(bytes),
          (type, element) -> {
            if (element instanceof MethodModel method) {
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

  /** {@code name} has slashes, as in a class file. */
  static boolean appliesTo(String name) {
    return name.equals(MESSENGER)
        || name.equals(EXCHANGE)
        || C_FUNCTIONS.matcher(name).matches()
        || (name.startsWith("mpi/") && TIMED_CLASS.matcher(name).matches());
  }

  private static void probe(ClassBuilder type, String owner, MethodModel method) {
    String name = method.methodName().stringValue();
    if (owner.equals(MESSENGER) && startsSend(name, method)) {
      type.transformMethod(method, MethodTransform.transformingCode(new CountSend()));
    } else if (owner.equals(EXCHANGE) && name.equals("begin")) {
      type.transformMethod(method, MethodTransform.transformingCode(new CountExchange()));
    } else if (isTimed(owner, method)) {
      String call = CallSite.nameOf(owner.substring(owner.lastIndexOf('/') + 1), name);
      type.transformMethod(
          method, MethodTransform.transformingCode(new TimeCall(call, name.equals(INIT_NAME))));
    } else {
      type.with(method);
    }
  }

  private static boolean isTimed(String owner, MethodModel method) {
    String name = method.methodName().stringValue();
    if (CallSite.isCFunction(owner.replace('/', '.'), name)) {
      return !C_ACCESSOR.matcher(name).matches();
    } else if (name.equals(INIT_NAME)) {
      // Making these is collective. One with no parameters makes the null handle.
      return owner.matches("mpi/(Win|File)") && method.methodTypeSymbol().parameterCount() > 0;
    } else if (owner.equals("mpi/MPI")) {
      return name.equals(Recording.INIT) || name.equals(Recording.FINALIZE);
    }
    return owner.startsWith("mpi/")
        && method.flags().has(AccessFlag.PUBLIC)
        && !ACCESSOR.matcher(name).matches();
  }

  /** The send without a digest only calls the one with, and must not count a second time. */
  private static boolean startsSend(String name, MethodModel method) {
    return name.equals("sendSynchronously")
        || (name.equals("send") && method.methodTypeSymbol().parameterCount() == 5);
  }

  private static final class CountExchange implements CodeTransform {
    @Override
    public void accept(CodeBuilder code, CodeElement element) {
      if (element instanceof ReturnInstruction) {
        code.aload(0)
            .invokevirtual(
                ClassDesc.ofInternalName(EXCHANGE), "recordTraffic", MethodTypeDesc.of(CD_void));
      }
      code.with(element);
    }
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

  /**
   * Makes a body {@code enter(call); try { body } finally { exit(); }}. No handler may cover a
   * constructor's call of {@code super}, so its body starts after that; one that only calls {@code
   * this} has none.
   */
  private static final class TimeCall implements CodeTransform {
    private final String call;
    private final boolean constructor;
    private @Nullable Label body;

    TimeCall(String call, boolean constructor) {
      this.call = call;
      this.constructor = constructor;
    }

    @Override
    public void atStart(CodeBuilder code) {
      if (!constructor) {
        enter(code);
      }
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
      if (body != null && element instanceof ReturnInstruction) {
        code.invokestatic(PROFILER, "exit", MTD_void);
      }
      code.with(element);
      if (body == null
          && element instanceof InvokeInstruction invoke
          && invoke.name().equalsString(INIT_NAME)
          && invoke.owner().matches(CD_Object)) {
        enter(code);
      }
    }

    @Override
    public void atEnd(CodeBuilder code) {
      if (body != null) {
        Label handler = code.newBoundLabel();
        code.invokestatic(PROFILER, "exit", MTD_void).athrow();
        code.exceptionCatchAll(body, handler, handler);
      }
    }

    private void enter(CodeBuilder code) {
      code.ldc(call).invokestatic(PROFILER, "enter", MethodTypeDesc.of(CD_void, CD_String));
      body = code.newBoundLabel();
    }
  }
}
