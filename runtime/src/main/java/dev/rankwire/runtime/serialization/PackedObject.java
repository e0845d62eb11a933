package dev.rankwire.runtime.serialization;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import java.nio.ByteBuffer;

/**
 * An object as it travels, in one message.
 *
 * <pre>
 * head    magic, error code, bytes of the name, bytes of the stream, number of runs: an int each
 *         the name of the object's class
 *         the JDK's serialization stream, which has an index in the place of each primitive array
 *         for each run of like arrays: the kind of element in a byte, length and count in ints
 * arrays  their bytes, one after another
 * </pre>
 *
 * If the error code is not 0, the sender had no object to send, and the name is its error's text.
 */
@SuppressWarnings("EnumOrdinal") // Every rank of a job has the same runtime.
public final class PackedObject {
  private static final int MAGIC = 0x52574f31;
  private static final int FIXED_BYTES = 5 * Integer.BYTES;
  private static final int ENTRY_BYTES = 1 + 2 * Integer.BYTES;

  /**
   * A shorter array has an entry to itself, so that a message's size bounds its number of arrays.
   */
  private static final int MIN_RUN_LENGTH = 8;

  private static final Element[] ELEMENTS = Element.values();

  /** It may be longer than {@link #headBytes}. */
  private final byte[] head;

  private final int headBytes;
  private final ArrayChain arrays;

  private PackedObject(byte[] head, int headBytes, ArrayChain arrays) {
    this.head = head;
    this.headBytes = headBytes;
    this.arrays = arrays;
  }

  static PackedObject of(String className, ByteBuffer stream, ArrayChain arrays) {
    return assemble(0, className, stream, arrays);
  }

  /** What is sent in the place of an object, so that its receiver fails too. */
  public static PackedObject of(MpiFailure failure) {
    String text = String.valueOf(failure.getMessage());
    return assemble(failure.errorClass().code(), text, ByteBuffer.allocate(0), new ArrayChain());
  }

  private static PackedObject assemble(
      int errorCode, String name, ByteBuffer stream, ArrayChain arrays) {
    byte[] text = name.getBytes(UTF_8);
    int runs = 0;
    for (int i = 0; i < arrays.count(); i += runAt(arrays, i)) {
      runs++;
    }
    long bytes = FIXED_BYTES + text.length + (long) ENTRY_BYTES * runs + stream.remaining();
    ByteBuffer head = ByteBuffer.allocate(Math.toIntExact(bytes));
    head.putInt(MAGIC).putInt(errorCode).putInt(text.length);
    head.putInt(stream.remaining()).putInt(runs).put(text).put(stream);
    for (int i = 0; i < arrays.count(); ) {
      int times = runAt(arrays, i);
      head.put((byte) arrays.elementOf(i).ordinal()).putInt(arrays.lengthOf(i)).putInt(times);
      i += times;
    }
    return new PackedObject(head.array(), head.capacity(), arrays);
  }

  private static int runAt(ArrayChain arrays, int index) {
    return arrays.lengthOf(index) < MIN_RUN_LENGTH ? 1 : arrays.countAlike(index);
  }

  /**
   * From bytes that start with a head. The arrays are still to be filled, by a transfer into {@link
   * #arraysRegion} or by {@link #fillArrays}.
   *
   * @param size of the whole message
   */
  public static PackedObject ofHead(byte[] head, long size) {
    ByteBuffer fields = ByteBuffer.wrap(head);
    check(head.length >= FIXED_BYTES && fields.getInt() == MAGIC);
    int errorCode = fields.getInt();
    long name = Integer.toUnsignedLong(fields.getInt());
    long entriesAt = FIXED_BYTES + name + Integer.toUnsignedLong(fields.getInt());
    long headBytes = entriesAt + ENTRY_BYTES * Integer.toUnsignedLong(fields.getInt());
    check(headBytes <= head.length && errorCode >= 0 && errorCode < ErrorClass.values().length);
    ArrayChain arrays = new ArrayChain();
    for (fields.position((int) entriesAt); fields.position() < headBytes; ) {
      int element = fields.get();
      int length = fields.getInt();
      int times = fields.getInt();
      check(element >= 0 && element < ELEMENTS.length && length >= 0);
      check(times == 1 || (times > 1 && length >= MIN_RUN_LENGTH));
      check((long) length * times <= size - arrays.bytes());
      arrays.expect(ELEMENTS[element], length, times);
    }
    check(headBytes + arrays.bytes() == size);
    return new PackedObject(head, (int) headBytes, arrays);
  }

  private static void check(boolean wellFormed) {
    if (!wellFormed) {
      throw new MpiFailure(
          ErrorClass.TYPE,
          "the data is not an object; what a call for buffers sends, a call for buffers must"
              + " receive");
    }
  }

  public long size() {
    return headBytes + arrays.bytes();
  }

  public int headSize() {
    return headBytes;
  }

  /** The whole message. It reads the object's own arrays, which must not change meanwhile. */
  public Region region() {
    return arrays.count() == 0 ? headRegion() : arrays.behind(head, headBytes).region();
  }

  public Region headRegion() {
    return Region.of(head).slice(0, headBytes);
  }

  public Region arraysRegion() {
    return arrays.region();
  }

  /** The whole message, in an array that later changes to the object leave alone. */
  public byte[] toBytes() {
    if (head.length == size() && arrays.count() == 0) {
      return head;
    }
    byte[] all = new byte[Math.toIntExact(size())];
    System.arraycopy(head, 0, all, 0, headBytes);
    arrays.copyTo(Region.of(all), headBytes);
    return all;
  }

  /** For a head that came with the whole message. */
  void fillArrays() {
    arrays.copyFrom(Region.of(head), headBytes);
  }

  ArrayChain arrays() {
    return arrays;
  }

  void throwSendersFailure() {
    if (field(1) != 0) {
      throw new MpiFailure(ErrorClass.values()[field(1)], name());
    }
  }

  String name() {
    return new String(head, FIXED_BYTES, field(2), UTF_8);
  }

  ByteBuffer stream() {
    return ByteBuffer.wrap(head).slice(FIXED_BYTES + field(2), field(3));
  }

  private int field(int index) {
    return ByteBuffer.wrap(head).getInt(index * Integer.BYTES);
  }
}
