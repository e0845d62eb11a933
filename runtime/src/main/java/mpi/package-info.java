/**
 * MPI for Java programs, source-compatible with Open MPI's bindings. Start at {@link mpi.MPI} and
 * {@link mpi.Comm}.
 */
package mpi;
