/** A superclass that compiled programs may name. */
@NullMarked
package xdev;

import org.jspecify.annotations.NullMarked;
