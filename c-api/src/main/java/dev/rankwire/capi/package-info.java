/**
 * MPI's C functions, as calls of the package {@code mpi}. The entry points are generated from the
 * table in {@code src/main/table}; these classes convert handles, statuses, buffers, callbacks and
 * errors for them. MPI's own logic belongs in the runtime.
 */
@NullMarked
package dev.rankwire.capi;

import org.jspecify.annotations.NullMarked;
