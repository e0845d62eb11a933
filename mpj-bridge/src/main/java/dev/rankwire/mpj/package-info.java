/**
 * MPJ Express's habits, on Rankwire's package {@code mpi}. It is no API for programs.
 *
 * <p>MPJ Express calls its package {@code mpi} too, and one class cannot use both. So the module
 * {@code mpj} has that library's names, in the program's class loader, and calls this package,
 * whose public signatures have no type of either. Ranks, tags and offsets here are MPJ Express's.
 */
@NullMarked
package dev.rankwire.mpj;

import org.jspecify.annotations.NullMarked;
