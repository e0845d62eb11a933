/** Superclasses that compiled programs may name. */
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
