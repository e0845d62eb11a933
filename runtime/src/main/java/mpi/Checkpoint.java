package mpi;

import dev.rankwire.runtime.checkpoint.Checkpoints;
import dev.rankwire.runtime.checkpoint.RegisteredBuffer;
import dev.rankwire.runtime.checkpoint.RegisteredBuffers;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Saves a program's state to a folder, and restores it in the job's next attempt.
 *
 * <pre>
 * Checkpoint checkpoint = Checkpoint.open(MPI.COMM_WORLD, Path.of("/data/run"));
 * checkpoint.register("step", step).register("cells", cells).restore();
 * while (step[0] &lt; steps) {
 *   advance();
 *   if (++step[0] % 100 == 0) {
 *     checkpoint.save();
 *   }
 * }</pre>
 *
 * <p>What {@link #register} adds is one rank's own, and needs as many ranks to restore it. What
 * {@link #registerBlock} and {@link #registerShared} add is restored by any number.
 *
 * <p>{@link #open}, {@link #save} and {@link #restore} are collectives of the communicator, and
 * fail on all its ranks or on none. Errors go to its error handler. No file stays open between
 * calls, so there is nothing to close. One thread at a time may use it.
 */
public final class Checkpoint {
  private final Comm comm;
  private final Checkpoints checkpoints;
  private final RegisteredBuffers contents = new RegisteredBuffers();

  private Checkpoint(Comm comm, Checkpoints checkpoints) {
    this.comm = comm;
    this.checkpoints = checkpoints;
  }

  /**
   * Takes over a folder that all ranks can reach, creating it if need be. From then on, whoever
   * opened it before can neither add nor remove a checkpoint.
   *
   * @throws MPIException of class {@link MPI#ERR_FILE_IN_USE} if a job that called Init later than
   *     this one has opened it
   */
  public static Checkpoint open(Comm comm, Path folder) throws MPIException {
    return open(comm, folder, Comm.given(comm).state().startedNanos());
  }

  static Checkpoint open(Comm comm, Path folder, long startedNanos) {
    Membership members = Comm.intra(comm, "a checkpoint").membership();
    return new Checkpoint(
        comm,
        guard(comm, () -> new Checkpoints(comm.state().rank(), members, folder, startedNanos)));
  }

  /**
   * Makes a buffer part of this rank's state, in place of any other of that name. It is not copied,
   * and this call is not collective: ranks may differ in their names and lengths.
   *
   * @param buffer a primitive array, NIO buffer or {@link java.lang.foreign.MemorySegment}, taken
   *     whole whatever its position
   * @return this checkpoint
   */
  public Checkpoint register(String name, Object buffer) throws MPIException {
    comm.run(() -> contents.put(name, regionOf(buffer), RegisteredBuffer::local));
    return this;
  }

  /**
   * As {@link #register}, for a value that is the same on all ranks, such as the number of a step.
   * Every rank must register it. It is saved once, and any number of ranks can restore it.
   */
  public Checkpoint registerShared(String name, Object buffer) throws MPIException {
    comm.run(() -> contents.put(name, regionOf(buffer), RegisteredBuffer::shared));
    return this;
  }

  /**
   * As {@link #register}, for this rank's block of a global array, which any number of ranks can
   * restore in blocks of any shape. Every rank must register a block, which may be empty. For a
   * save, the blocks must cover the array and not overlap.
   *
   * <p>The arrays have a number for each of 1 to 8 dimensions, in row-major order. They count the
   * buffer's elements, which for a segment or a {@code ByteBuffer} are bytes.
   *
   * @param buffer the block's elements and no others
   * @param sizes the global array's lengths
   * @param subsizes the block's lengths
   * @param starts the global indices of the block's first element
   */
  public Checkpoint registerBlock(
      String name, Object buffer, long[] sizes, long[] subsizes, long[] starts)
      throws MPIException {
    long[] noHalo = new long[sizes == null ? 0 : sizes.length];
    return registerBlock(name, buffer, sizes, subsizes, starts, noHalo);
  }

  /**
   * Registers a block whose buffer also has ghost cells, which are neither saved nor restored.
   *
   * @param halo for each dimension, how many elements the buffer has on either side of the block
   */
  public Checkpoint registerBlock(
      String name, Object buffer, long[] sizes, long[] subsizes, long[] starts, long[] halo)
      throws MPIException {
    comm.run(
        () ->
            contents.put(
                name,
                regionOf(buffer),
                region -> RegisteredBuffer.block(region, sizes, subsizes, starts, halo)));
    return this;
  }

  /** Leaves a buffer out from now on, and returns whether it was registered. */
  public boolean unregister(String name) {
    return contents.remove(name);
  }

  /**
   * Saves every rank's buffers as one new checkpoint, which is on the storage device when this
   * returns, and removes all but the last two undamaged ones. A damaged one is set aside, not
   * deleted.
   *
   * @return its number, which is one more than the highest in the folder
   */
  public long save() throws MPIException {
    return guard(comm, () -> checkpoints.save(contents));
  }

  /**
   * Fills the registered buffers from the newest complete checkpoint. One that is torn or corrupt
   * is skipped with a warning. A checkpoint is refused if it lacks a registered buffer, or has one
   * at another length or in another byte order. It may hold buffers that are not registered. If
   * another number of ranks saved it, only blocks and shared values can be restored.
   *
   * @return false, with the buffers untouched, if none was ever completed
   * @throws MPIException of class {@link MPI#ERR_IO} if there are checkpoints and all are damaged
   */
  public boolean restore() throws MPIException {
    return guard(comm, () -> checkpoints.restore(contents));
  }

  private static @Nullable Region regionOf(@Nullable Object buffer) {
    if (buffer instanceof byte[] || buffer instanceof boolean[]) {
      return Region.of(buffer).inOrder(ValueOrder.ANY);
    }
    return buffer == null ? null : Buffers.untyped(buffer);
  }

  /** Not {@link Comm#call}, whose lock would stop the rank's other threads for the whole write. */
  private static <T> T guard(Comm comm, Supplier<T> body) {
    Membership _ = comm.membership();
    try {
      return body.get();
    } catch (MpiFailure e) {
      throw comm.fail(e);
    }
  }
}
