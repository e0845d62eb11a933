package mpi;

import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import java.nio.ByteBuffer;

/**
 * A reduction of the program's own. Override either method to set each of {@code count} items of
 * {@code inOut} to {@code in op inOut}. A long vector may come in several calls.
 */
public abstract class UserFunction {
  public UserFunction() {}

  /** Combines arrays of the datatype's base elements: {@code byte[]} for a struct or pair. */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype)
      throws MPIException {
    throw new UnsupportedOperationException("a UserFunction must override one of its call methods");
  }

  /** Combines buffers in native byte order. Unless overridden, it calls the form for arrays. */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    Element base = datatype.base();
    Object result = toArray(inOut, base);
    call(toArray(in, base), result, count, datatype);
    Region values = Region.of(result);
    values.copyTo(0, Region.of(inOut), 0, values.size());
  }

  /**
   * Whether the form for buffers is known not to be overridden, so that its copies can be saved.
   */
  boolean takesArrays() {
    return false;
  }

  private static Object toArray(ByteBuffer buffer, Element base) {
    Object array = base.newArray(buffer.capacity() / base.bytes());
    Region values = Region.of(array);
    Region.of(buffer).copyTo(0, values, 0, values.size());
    return array;
  }
}
