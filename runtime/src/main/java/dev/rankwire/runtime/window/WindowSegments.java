package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CheckedSteps;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Every member's segment of a window, which is the memory that it exposes, as this rank reaches it.
 */
final class WindowSegments implements AutoCloseable {
  /** More than a process can address. Below it, no sum over a pod overflows. */
  private static final long MAX_BYTES = 1L << 48;

  // What each rank tells the others about its memory.
  private static final int FLAVOR = 0;
  private static final int BYTES = 1;
  private static final int UNIT = 2;
  private static final int NONCONTIGUOUS = 3;
  private static final int MAY_MAP = 4;
  private static final int ORDER = 5;

  final List<Target> targets = new ArrayList<>();
  final Attachments own = new Attachments();
  Flavor flavor = Flavor.CREATED;

  private final WindowGroup group;
  private final CheckedSteps steps;

  private @Nullable PodMemory podMemory;
  private BulkTransfer.@Nullable Exposure exposure;
  private boolean singleAtomics;

  private WindowSegments(WindowGroup group) {
    this.group = group;
    steps = group.steps();
  }

  /** Collective. If it fails on one rank, it fails on all with that rank's error. */
  static WindowSegments create(WindowGroup group, boolean mayMap, Supplier<WindowMemory> local) {
    WindowSegments segments = new WindowSegments(group);
    try {
      segments.assemble(mayMap, local);
      return segments;
    } catch (MpiFailure e) {
      segments.close();
      throw e;
    }
  }

  Target self() {
    return targets.get(group.self());
  }

  /** The same on every rank. */
  boolean areAllMapped() {
    return targets.stream().allMatch(target -> target.control != null);
  }

  /** Null unless origins may update this rank's segment by their devices' atomics. */
  @Nullable DeviceAtomics deviceAtomics(LocalRma localRma) {
    Target self = self();
    return exposure instanceof RemoteMemory.AtomicExposure device
            && self.memory != null
            && self.control != null
        ? new DeviceAtomics(device, self.memory, self.control, localRma)
        : null;
  }

  /** Null unless the window allocated its memory. The member must be mapped. */
  @Nullable MemorySegment segmentOf(int member) {
    return podMemory == null ? null : podMemory.segmentOf(targets.get(member));
  }

  @Override
  public void close() {
    if (exposure != null) {
      exposure.close();
    }
    own.detachAll();
    group.allocations.close();
    // Last, because it throws while an operation still uses the memory.
    if (podMemory != null) {
      podMemory.close();
    }
  }

  private void assemble(boolean mayMap, Supplier<WindowMemory> local) {
    Region given = new Region();
    long[][] descriptions =
        steps.allgather(ORDER + 1, mine -> describe(local.get(), mayMap, given, mine));
    for (long[] description : descriptions) {
      if (description[FLAVOR] != descriptions[0][FLAVOR]) {
        throw new MpiFailure(
            ErrorClass.NOT_SAME, "ranks 0 and " + targets.size() + " make unlike kinds of window");
      }
      targets.add(new Target(targets.size(), description[BYTES], description[UNIT]));
      targets.getLast().order = ValueOrder.of((int) description[ORDER]);
    }
    if (flavor.allocates()) {
      allocate(descriptions);
      own.attach(given, Objects.requireNonNull(self().memory));
    } else {
      self().control = ControlBlock.unshared(group.allocations);
      self().memory = flavor == Flavor.CREATED ? given : null;
    }
    Region memory = self().memory;
    if (memory != null && !areAllMapped()) {
      exchangeDescriptors(memory);
    }
  }

  @SuppressWarnings("EnumOrdinal") // Only compared with other ranks'.
  private void describe(WindowMemory local, boolean mayMap, Region memory, long[] mine) {
    if (local.bytes() > MAX_BYTES) {
      throw new MpiFailure(ErrorClass.NO_MEM, "a window cannot have " + local.bytes() + " bytes");
    }
    flavor = local.flavor();
    singleAtomics = local.singleAtomics();
    memory.set(local.memory());
    if (flavor == Flavor.CREATED) {
      own.attach(memory, memory);
    }
    ValueOrder order = flavor == Flavor.DYNAMIC ? ValueOrder.ANY : memory.order();
    mine[FLAVOR] = flavor.ordinal();
    mine[BYTES] = local.bytes();
    mine[UNIT] = local.unit();
    mine[NONCONTIGUOUS] = local.noncontiguous() ? 1 : 0;
    mine[MAY_MAP] = mayMap ? 1 : 0;
    mine[ORDER] = order.code();
  }

  private void allocate(long[][] descriptions) {
    boolean noncontiguous =
        Arrays.stream(descriptions).anyMatch(description -> description[NONCONTIGUOUS] != 0);
    boolean shared = flavor == Flavor.SHARED;
    // Process groups may differ in their transports, yet ranks must agree on who maps whom.
    IntPredicate maps = member -> shared || descriptions[member][MAY_MAP] != 0;
    List<Target> podTargets =
        maps.test(group.self())
            ? targets.stream()
                .filter(target -> group.sharesPod(target.member) && maps.test(target.member))
                .toList()
            : List.of(self());
    if (shared && podTargets.size() < targets.size()) {
      throw new MpiFailure(
          ErrorClass.RMA_SHARED,
          "a shared window needs ranks of one pod; get them with splitType(Comm.TYPE_SHARED, ...)");
    }
    PodMemory memory = new PodMemory(podTargets, noncontiguous || !shared);
    podMemory = memory;
    boolean creates = memory.creator() == group.self();
    long[] where =
        steps
            .allgather(
                2,
                mine -> {
                  if (creates) {
                    System.arraycopy(memory.create(), 0, mine, 0, mine.length);
                  }
                })[memory.creator()];
    steps.onEveryRank(
        () -> {
          if (!creates) {
            memory.join(where);
          }
        });
    memory.closeFile();
    podTargets.forEach(podTarget -> group.watch(podTarget.member));
  }

  private void exchangeDescriptors(Region memory) {
    RemoteMemory fabric = memory.address() == 0 ? null : group.remoteMemoryOf(remoteMember());
    exposure = fabric == null ? null : expose(fabric, memory);
    byte[] mine = exposure == null ? new byte[0] : exposure.descriptor();
    long[][] lengths = steps.allgather(1, length -> length[0] = mine.length);
    int width = (int) Arrays.stream(lengths).mapToLong(length -> length[0]).max().orElseThrow();
    if (width > 0) {
      byte[] all = new byte[width * targets.size()];
      group.run(
          () ->
              group.collectives().allgather(Region.of(Arrays.copyOf(mine, width)), Region.of(all)));
      for (Target target : targets) {
        int start = target.member * width;
        target.descriptor = Arrays.copyOfRange(all, start, start + (int) lengths[target.member][0]);
      }
    }
  }

  /** A rank that maps the segment updates it with its processor, which rules out the device. */
  private BulkTransfer.@Nullable Exposure expose(RemoteMemory fabric, Region memory) {
    boolean unshared = targets.stream().filter(target -> target.control != null).count() == 1;
    BulkTransfer.Exposure withAtomics =
        unshared && (singleAtomics || memory.size() <= DeviceAtomics.MAX_BYTES_WITHOUT_HINT)
            ? fabric.exposeWithAtomics(memory)
            : null;
    return withAtomics != null ? withAtomics : fabric.expose(memory);
  }

  /** The next member in another pod, or else just the next: one that the fabric may lead to. */
  private int remoteMember() {
    return IntStream.range(1, targets.size())
        .map(step -> (group.self() + step) % targets.size())
        .filter(member -> !group.sharesPod(member))
        .findFirst()
        .orElse((group.self() + 1) % targets.size());
  }
}
