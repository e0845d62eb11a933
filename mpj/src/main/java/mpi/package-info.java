/**
 * MPJ Express's API, as of its versions 0.38 to 0.44. Run a program with {@code rankwire mpjrun}.
 *
 * <p>Data is an array, an offset into it, a count and a datatype. Every error is an {@link
 * mpi.MPIException}. Any thread may call.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
