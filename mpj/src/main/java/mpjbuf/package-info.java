/** The buffer that {@code Pack} writes and {@code Unpack} reads. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
