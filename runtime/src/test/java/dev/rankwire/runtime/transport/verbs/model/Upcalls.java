package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.memory.NativeMemory.getLong;
import static dev.rankwire.runtime.memory.NativeMemory.putInt;
import static dev.rankwire.runtime.memory.NativeMemory.putLong;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.rankwire.os.Errno;
import dev.rankwire.os.NativeFunction;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.AsyncEvent;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.Context;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The model's libibverbs: a C entry point for each verb. Each takes six registers, as the binding
 * assumes of C, and must ignore those it has no use for, and the upper half of an {@code int}.
 */
@SuppressWarnings("restricted")
final class Upcalls {
  private interface Function {
    long call(long a, long b, long c, long d, long e, long f);
  }

  /** {@code self} is the first argument, and {@code rest} holds the others. */
  private interface Method<T> {
    long call(T self, long[] rest);
  }

  private interface Action<T> {
    void run(T self, long[] rest);
  }

  /** What a function returns when it fails. All set errno too. */
  private enum Failure {
    NULL,
    MINUS_ONE,
    ERRNO
  }

  private static final Linker LINKER = Linker.nativeLinker();
  private static final FunctionDescriptor SIGNATURE =
      FunctionDescriptor.of(
          JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
  private static final NativeFunction ERRNO_LOCATION =
      new NativeFunction(LINKER.defaultLookup(), "__errno_location");

  private static final Map<String, MemorySegment> SYMBOLS = new HashMap<>();
  private static final Map<Integer, MemorySegment> OPERATIONS = new HashMap<>();
  private static final Map<String, MemorySegment> TEXTS = new ConcurrentHashMap<>();

  static {
    defineDevices();
    defineQueues();
    defineDataPath();
  }

  private Upcalls() {}

  /** Only the list of devices has no argument that tells which process asks. */
  static SymbolLookup symbolsFor(ModelProcess process) {
    MemorySegment list = stub((_, _, _, _, _, _) -> process.listDevices(), Arena.ofAuto());
    return name ->
        Optional.ofNullable(name.equals("ibv_get_device_list") ? list : SYMBOLS.get(name));
  }

  static void fillOperations(long context) {
    OPERATIONS.forEach((offset, function) -> putLong(context + offset, function.address()));
  }

  private static void defineDevices() {
    define("ibv_free_device_list", (_, _, _, _, _, _) -> 0);
    create("ibv_get_device_name", OpenDevice.Listed.class, (d, _) -> text(d.card.name()));
    create("ibv_open_device", OpenDevice.Listed.class, (d, _) -> new OpenDevice(d).handle);
    destroy("ibv_close_device", OpenDevice.class);
    run("ibv_query_device", OpenDevice.class, (device, a) -> device.queryDevice(a[0]));
    run("ibv_query_port", OpenDevice.class, (device, a) -> device.queryPort((int) a[0], a[1]));
    define(
        "ibv_get_async_event",
        action(OpenDevice.class, Failure.MINUS_ONE, (device, a) -> device.nextEvent(a[0])));
    Function acknowledge =
        action(Resource.class, Failure.NULL, (subject, _) -> subject.unacknowledgedEvents--);
    define(
        "ibv_ack_async_event",
        (event, _, _, _, _, _) ->
            acknowledge.call(getLong(event + AsyncEvent.ELEMENT), 0, 0, 0, 0, 0));
    define("ibv_event_type_str", (type, _, _, _, _, _) -> nameOf("IBV_EVENT_", (int) type));
    define("ibv_wc_status_str", (status, _, _, _, _, _) -> nameOf("IBV_WC_.*ERR", (int) status));
    create("ibv_alloc_pd", OpenDevice.class, (device, _) -> new OpenDevice.Domain(device).handle);
    destroy("ibv_dealloc_pd", OpenDevice.Domain.class);
    create(
        "ibv_reg_mr",
        OpenDevice.Domain.class,
        (domain, a) -> new PinnedRegion(domain, a[0], a[1], (int) a[2]).handle);
    create(
        "ibv_reg_mr_iova2",
        OpenDevice.Domain.class,
        (domain, a) -> {
          Breach.unless(a[2] == a[0], "only a region at its own address is modelled");
          return new PinnedRegion(domain, a[0], a[1], (int) a[3]).handle;
        });
    destroy("ibv_dereg_mr", PinnedRegion.class);
  }

  private static void defineQueues() {
    create(
        "ibv_create_comp_channel", OpenDevice.class, (d, _) -> new Completions.Channel(d).handle);
    destroy("ibv_destroy_comp_channel", Completions.Channel.class);
    create(
        "ibv_create_cq",
        OpenDevice.class,
        (device, a) -> {
          Completions.Channel channel =
              a[2] == 0 ? null : Resource.live(Completions.Channel.class, a[2]);
          return new Completions(device, (int) a[0], channel).handle;
        });
    destroy("ibv_destroy_cq", Completions.class);
    define(
        "ibv_get_cq_event",
        action(Completions.Channel.class, Failure.MINUS_ONE, (c, a) -> c.nextEvent(a[0])));
    run("ibv_ack_cq_events", Completions.class, (cq, a) -> cq.unacknowledgedEvents -= (int) a[0]);
    create("ibv_create_srq", OpenDevice.Domain.class, (pd, a) -> Receives.shared(pd, a[0]).handle);
    destroy("ibv_destroy_srq", Receives.class);
    create(
        "ibv_create_qp", OpenDevice.Domain.class, (pd, a) -> new ModelQueuePair(pd, a[0]).handle);
    run("ibv_modify_qp", ModelQueuePair.class, (pair, a) -> pair.modify(a[0], (int) a[1]));
    destroy("ibv_destroy_qp", ModelQueuePair.class);
    create("ibv_create_ah", OpenDevice.Domain.class, (pd, a) -> new Route.Handle(pd, a[0]).handle);
    destroy("ibv_destroy_ah", Route.Handle.class);
  }

  private static void defineDataPath() {
    operation(Context.POST_SEND, ModelQueuePair.class, (pair, a) -> pair.postSends(a[0]));
    operation(Context.POST_RECV, ModelQueuePair.class, (pair, a) -> pair.postReceives(a[0]));
    operation(Context.POST_SRQ_RECV, Receives.class, (queue, a) -> queue.post(a[0]));
    operation(Context.REQ_NOTIFY_CQ, Completions.class, (queue, _) -> queue.arm());
    Function poll =
        method(
            Completions.class,
            Failure.MINUS_ONE,
            (queue, a) -> {
              queue.fabric.wire.takeTurn();
              return queue.poll((int) a[0], a[1]);
            });
    Function pollUnlessIdle =
        (cq, most, into, _, _, _) -> {
          if (Resource.find(cq) instanceof Completions queue && !queue.destroyed) {
            queue.process.add(ModelCounter.POLLS, 1);
            if (queue.empty && (!queue.fabric.wire.busy || queue.fabric.lock.isLocked())) {
              return 0;
            }
          }
          return poll.call(cq, most, into, 0, 0, 0);
        };
    OPERATIONS.put(Context.POLL_CQ, stub(pollUnlessIdle, Arena.global()));
  }

  private static <T extends Resource> void create(String name, Class<T> kind, Method<T> body) {
    define(name, method(kind, Failure.NULL, body));
  }

  private static <T extends Resource> void run(String name, Class<T> kind, Action<T> body) {
    define(name, action(kind, Failure.ERRNO, body));
  }

  private static void destroy(String name, Class<? extends Resource> kind) {
    run(name, kind, (resource, _) -> resource.destroy());
  }

  private static <T extends Resource> void operation(int offset, Class<T> kind, Action<T> body) {
    OPERATIONS.put(offset, stub(action(kind, Failure.ERRNO, body), Arena.global()));
  }

  private static void define(String name, Function function) {
    SYMBOLS.put(name, stub(function, Arena.global()));
  }

  private static <T extends Resource> Function action(
      Class<T> kind, Failure failure, Action<T> body) {
    return method(
        kind,
        failure,
        (self, rest) -> {
          body.run(self, rest);
          return 0;
        });
  }

  /** Nothing may be thrown out of an upcall: it would end the JVM. */
  private static <T extends Resource> Function method(
      Class<T> kind, Failure failure, Method<T> body) {
    return (handle, b, c, d, e, f) -> {
      Resource self = Resource.find(handle);
      int errno = Errno.EINVAL;
      if (self != null) {
        self.fabric.lock.lock();
        try {
          return body.call(Resource.live(kind, handle), new long[] {b, c, d, e, f});
        } catch (Refusal refusal) {
          errno = refusal.errno;
        } catch (RuntimeException | Error breach) {
          self.fabric.record(breach);
        } finally {
          self.fabric.lock.unlock();
        }
      }
      long result = failure == Failure.ERRNO ? errno : failure == Failure.NULL ? 0 : -1;
      putInt(ERRNO_LOCATION.callOnce().value(), errno);
      return result;
    };
  }

  private static MemorySegment stub(Function function, Arena arena) {
    Function metered =
        (a, b, c, d, e, f) -> {
          ModelAllocation.mark(-1);
          long result = function.call(a, b, c, d, e, f);
          ModelAllocation.mark(1);
          return result;
        };
    try {
      MethodHandle call =
          MethodHandles.lookup().findVirtual(Function.class, "call", SIGNATURE.toMethodType());
      return LINKER.upcallStub(call.bindTo(metered), SIGNATURE, arena);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot link an upcall", e);
    }
  }

  private static long nameOf(String prefix, int value) {
    try {
      for (Field constant : ProviderAbi.class.getFields()) {
        if (constant.getName().matches(prefix + ".*") && constant.getInt(null) == value) {
          return text(constant.getName());
        }
      }
    } catch (IllegalAccessException e) {
      return text(e.toString());
    }
    return text("unknown");
  }

  private static long text(String text) {
    return TEXTS.computeIfAbsent(text, Arena.global()::allocateFrom).address();
  }
}
