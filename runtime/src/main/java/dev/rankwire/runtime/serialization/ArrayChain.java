package dev.rankwire.runtime.serialization;

import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Layout;
import dev.rankwire.runtime.memory.Region;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Primitive arrays, seen as one stream of bytes. An array that is still to be received is allocated
 * when its first bytes come, so that they overwrite its zeros while those are in the cache.
 */
final class ArrayChain implements Layout {
  private final Region view = new Region();
  private @Nullable Object[] arrays = new Object[4];
  private Element[] elements = new Element[4];

  /** Where each array starts in the stream, and then where the last one ends. */
  private long[] starts = new long[5];

  private int count;

  /** It must not be thrown through a transport, in the middle of a message. */
  private @Nullable OutOfMemoryError shortage;

  /** Returns the array's index. */
  int add(Object array, Element element, int length) {
    expect(element, length, 1);
    arrays[count - 1] = array;
    return count - 1;
  }

  /** Adds so many arrays that are still to be received. */
  void expect(Element element, int length, int times) {
    reserve(times);
    long bytes = (long) length << element.shift();
    for (int end = count + times; count < end; count++) {
      elements[count] = element;
      starts[count + 1] = starts[count] + bytes;
    }
  }

  void reserve(int more) {
    if (more > arrays.length - count) {
      int capacity = Math.max(count + more, 2 * count);
      arrays = Arrays.copyOf(arrays, capacity);
      elements = Arrays.copyOf(elements, capacity);
      starts = Arrays.copyOf(starts, capacity + 1);
    }
  }

  /** How many arrays from this one on have its kind and length. */
  int countAlike(int index) {
    long bytes = starts[index + 1] - starts[index];
    int end = index + 1;
    while (end < count
        && elements[end] == elements[index]
        && starts[end + 1] - starts[end] == bytes) {
      end++;
    }
    return end - index;
  }

  int count() {
    return count;
  }

  long bytes() {
    return starts[count];
  }

  Element elementOf(int index) {
    return elements[index];
  }

  int lengthOf(int index) {
    return (int) ((starts[index + 1] - starts[index]) >> elements[index].shift());
  }

  Object array(int index) {
    if (shortage != null) {
      throw shortage;
    }
    Object array = arrays[index];
    if (array == null) {
      array = elements[index].newArray(lengthOf(index));
      arrays[index] = array;
    }
    return array;
  }

  Region region() {
    return new Region().select(0, this, bytes());
  }

  /** A chain of the same arrays, behind the first {@code length} bytes of another. */
  ArrayChain behind(byte[] first, int length) {
    ArrayChain longer = new ArrayChain();
    longer.reserve(1 + count);
    longer.add(first, Element.BYTE, length);
    for (int i = 0; i < count; i++) {
      longer.add(array(i), elements[i], lengthOf(i));
    }
    return longer;
  }

  void copyTo(Region target, long offset) {
    for (int i = 0; i < count; i++) {
      view.wrap(array(i)).copyTo(0, target, offset + starts[i], starts[i + 1] - starts[i]);
    }
  }

  void copyFrom(Region source, long offset) {
    for (int i = 0; i < count; i++) {
      source.copyTo(offset + starts[i], view.wrap(array(i)), 0, starts[i + 1] - starts[i]);
    }
  }

  @Override
  public void pack(Region buffer, long streamOffset, long toAddress, long length) {
    copy(true, streamOffset, toAddress, length);
  }

  @Override
  public void unpack(Region buffer, long streamOffset, long fromAddress, long length) {
    copy(false, streamOffset, fromAddress, length);
  }

  private void copy(boolean pack, long offset, long address, long length) {
    int found = Arrays.binarySearch(starts, 0, count, offset);
    long end = offset + length;
    try {
      long at = offset;
      for (int i = found >= 0 ? found : -found - 2; at < end; i++) {
        long piece = Math.min(end, starts[i + 1]) - at;
        view.wrap(array(i)).copyRaw(pack, at - starts[i], address + at - offset, piece);
        at += piece;
      }
    } catch (OutOfMemoryError e) {
      shortage = e;
      Arrays.fill(arrays, null);
    }
  }
}
