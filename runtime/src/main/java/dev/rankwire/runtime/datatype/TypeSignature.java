package dev.rankwire.runtime.datatype;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sequence of basic values in a packed stream, without their places in the buffer. */
sealed interface TypeSignature {
  long bytes();

  long elements();

  /** The values in the first {@code prefix} bytes, or -1 if those end inside a value. */
  long elementsIn(long prefix);

  /** The bytes of the first {@code prefix} values. */
  long bytesOf(long prefix);

  /** Reverses the byte order of each number in one instance at {@code address}. */
  void swap(long address);

  long externalBytes();

  /** Converts one instance as {@link ExternalValues#convert} does. */
  void convert(long memory, long external, boolean writing);

  static TypeSignature repeat(long count, TypeSignature body) {
    if (count == 1) {
      return body;
    }
    return body instanceof Repeat inner
        ? new Repeat(count * inner.count(), inner.body())
        : new Repeat(count, body);
  }

  /** Adds to the parts of a {@link #sequence}, as more turns of the last if it can. */
  static void append(List<Repeat> parts, TypeSignature signature) {
    Repeat next = signature instanceof Repeat repeat ? repeat : new Repeat(1, signature);
    if (!parts.isEmpty() && parts.getLast().body().equals(next.body())) {
      next = new Repeat(parts.removeLast().count() + next.count(), next.body());
    }
    parts.add(next);
  }

  static TypeSignature sequence(List<Repeat> parts) {
    long bytes = 0;
    long elements = 0;
    for (Repeat part : parts) {
      bytes += part.bytes();
      elements += part.elements();
    }
    return parts.size() == 1 ? parts.getFirst() : new Sequence(parts, bytes, elements);
  }

  /** One value that is no pair. */
  record Value(BasicType basic) implements TypeSignature {
    /** Written out, since linking a record's own would add 25 ms to every rank's start. */
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Value value && value.basic == basic;
    }

    @Override
    public int hashCode() {
      return basic.hashCode();
    }

    @Override
    public long bytes() {
      return basic.bytes();
    }

    @Override
    public long elements() {
      return 1;
    }

    @Override
    public long elementsIn(long prefix) {
      return prefix % bytes() == 0 ? prefix / bytes() : -1;
    }

    @Override
    public long bytesOf(long prefix) {
      return prefix * bytes();
    }

    @Override
    public void swap(long address) {
      ExternalValues.reverse(address, bytes(), basic.width());
    }

    @Override
    public long externalBytes() {
      return ExternalValues.bytesOf(basic);
    }

    @Override
    public void convert(long memory, long external, boolean writing) {
      ExternalValues.convert(basic, 1, memory, external, writing);
    }
  }

  /** A prefix may be longer than {@code count} turns: the body then goes on repeating. */
  record Repeat(long count, TypeSignature body) implements TypeSignature {
    @Override
    public long bytes() {
      return count * body.bytes();
    }

    @Override
    public long elements() {
      return count * body.elements();
    }

    @Override
    public long elementsIn(long prefix) {
      if (body.bytes() == 0) {
        return 0;
      }
      long rest = body.elementsIn(prefix % body.bytes());
      return rest < 0 ? -1 : prefix / body.bytes() * body.elements() + rest;
    }

    @Override
    public long bytesOf(long prefix) {
      long each = body.elements();
      return each == 0 ? 0 : prefix / each * body.bytes() + body.bytesOf(prefix % each);
    }

    @Override
    public void swap(long address) {
      for (long at = 0; at < bytes(); at += body.bytes()) {
        body.swap(address + at);
      }
    }

    @Override
    public long externalBytes() {
      return count * body.externalBytes();
    }

    @Override
    public void convert(long memory, long external, boolean writing) {
      if (body instanceof Value value) {
        ExternalValues.convert(value.basic(), count, memory, external, writing);
        return;
      }
      long step = body.externalBytes();
      for (long turn = 0; turn < count; turn++) {
        body.convert(memory + turn * body.bytes(), external + turn * step, writing);
      }
    }
  }

  record Sequence(List<Repeat> parts, long bytes, long elements) implements TypeSignature {
    @Override
    public long elementsIn(long prefix) {
      long found = 0;
      long left = prefix;
      for (Repeat part : parts) {
        if (left < part.bytes()) {
          long rest = part.elementsIn(left);
          return rest < 0 ? -1 : found + rest;
        }
        found += part.elements();
        left -= part.bytes();
      }
      return found;
    }

    @Override
    public long bytesOf(long prefix) {
      long found = 0;
      long left = prefix;
      for (Repeat part : parts) {
        long taken = Math.min(left, part.elements());
        found += part.bytesOf(taken);
        left -= taken;
      }
      return found;
    }

    @Override
    public void swap(long address) {
      long at = address;
      for (Repeat part : parts) {
        part.swap(at);
        at += part.bytes();
      }
    }

    @Override
    public long externalBytes() {
      long sum = 0;
      for (Repeat part : parts) {
        sum += part.externalBytes();
      }
      return sum;
    }

    @Override
    public void convert(long memory, long external, boolean writing) {
      long memoryAt = memory;
      long externalAt = external;
      for (Repeat part : parts) {
        part.convert(memoryAt, externalAt, writing);
        memoryAt += part.bytes();
        externalAt += part.externalBytes();
      }
    }
  }
}
