package mpi;

import org.jspecify.annotations.Nullable;

/**
 * What happens to the attributes of one key when their handle is duplicated or freed, or they are
 * deleted.
 *
 * @param <H> {@link Comm}, {@link Datatype} or {@code Win}
 */
public interface AttributeCallbacks<H> {
  /** The value for the duplicate of {@code handle}, or null for none. By default the same one. */
  default @Nullable Object copy(H handle, int keyval, Object value) throws MPIException {
    return value;
  }

  /** Called before a value is deleted or replaced, and before its handle is freed. */
  default void delete(H handle, int keyval, Object value) throws MPIException {}
}
