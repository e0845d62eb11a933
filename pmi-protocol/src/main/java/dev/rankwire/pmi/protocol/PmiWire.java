package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The two wire formats of PMI. A connection always opens in the first. One char is one byte. */
public enum PmiWire {
  /** A line such as {@code cmd=put key=k value=v}. */
  V1 {
    @Override
    public byte[] encode(PmiMessage message) {
      StringBuilder line = new StringBuilder("cmd=").append(message.command());
      for (Map.Entry<String, String> field : message.fields().entrySet()) {
        line.append(' ').append(field.getKey()).append('=').append(field.getValue());
      }
      return line.append('\n').toString().getBytes(ISO_8859_1);
    }

    @Override
    public @Nullable PmiMessage read(ByteSource source) {
      byte[] bytes = source.nextLine(MAX_MESSAGE_BYTES);
      if (bytes == null) {
        return null;
      }
      String line = new String(bytes, ISO_8859_1);
      if (line.startsWith("mcmd=")) {
        return readLines(line.substring("mcmd=".length()).strip(), source);
      }
      Map<String, String> fields = new LinkedHashMap<>();
      for (String word : line.split(" ", -1)) {
        addField(fields, word);
      }
      return messageOf(fields);
    }

    /** Spawn alone spreads over lines, one field on each, so that values may hold spaces. */
    private PmiMessage readLines(String command, ByteSource source) {
      Map<String, String> fields = new LinkedHashMap<>();
      int room = MAX_MESSAGE_BYTES;
      while (room > 0) {
        byte[] bytes = source.nextLine(room);
        if (bytes == null) {
          break;
        }
        String line = new String(bytes, ISO_8859_1);
        if (line.equals("endcmd")) {
          return new PmiMessage(command, fields);
        }
        addField(fields, line);
        room -= bytes.length + 1;
      }
      throw new ProtocolException("a PMI command of several lines lacks its endcmd");
    }
  },

  /** A length in six characters, then {@code cmd=kvs-put;key=k;} with any literal ; doubled. */
  V2 {
    private static final int LENGTH_BYTES = 6;

    @Override
    public byte[] encode(PmiMessage message) {
      StringBuilder body = new StringBuilder("cmd=").append(message.command()).append(';');
      for (Map.Entry<String, String> field : message.fields().entrySet()) {
        body.append(field.getKey()).append('=');
        body.append(field.getValue().replace(";", ";;")).append(';');
      }
      String length = Integer.toString(body.length());
      return (length + " ".repeat(LENGTH_BYTES - length.length()) + body).getBytes(ISO_8859_1);
    }

    @Override
    public @Nullable PmiMessage read(ByteSource source) {
      int first = source.next();
      if (first < 0) {
        return null;
      }
      String body = take(source, lengthOf((char) first + take(source, LENGTH_BYTES - 1)));
      Map<String, String> fields = new LinkedHashMap<>();
      StringBuilder field = new StringBuilder();
      int programs = 0;
      for (int i = 0; i < body.length(); i++) {
        if (body.startsWith(";;", i)) {
          field.append(body.charAt(i++));
        } else if (body.charAt(i) == ';') {
          // A spawn repeats its fields for each program, so those become 1.subcmd, 1.argc and so
          // on.
          programs += field.indexOf("subcmd=") == 0 ? 1 : 0;
          addField(fields, (programs == 0 ? "" : programs + ".") + field);
          field.setLength(0);
        } else {
          field.append(body.charAt(i));
        }
      }
      return messageOf(fields);
    }

    private int lengthOf(String header) {
      int length = header.matches(" *[0-9]+ *") ? Integer.parseInt(header.strip()) : -1;
      if (length < 0 || length > MAX_MESSAGE_BYTES) {
        throw new ProtocolException(
            "a PMI-2 message must start with a length of at most " + MAX_MESSAGE_BYTES);
      }
      return length;
    }

    private String take(ByteSource source, int count) {
      StringBuilder text = new StringBuilder(count);
      while (text.length() < count) {
        int b = source.next();
        if (b < 0) {
          throw new ProtocolException("the connection ended inside a message");
        }
        text.append((char) b);
      }
      return text.toString();
    }
  };

  public static final int MAX_MESSAGE_BYTES = 64 * 1024;
  public static final int MAX_NAME_LENGTH = 256;
  public static final int MAX_KEY_LENGTH = 64;
  public static final int MAX_VALUE_LENGTH = 1024;

  public abstract byte[] encode(PmiMessage message);

  /** The next message, or null at a clean end. Throws {@link ProtocolException} on bad bytes. */
  public abstract @Nullable PmiMessage read(ByteSource source);

  private static void addField(Map<String, String> fields, String field) {
    int equals = field.indexOf('=');
    if (equals > 0) {
      fields.putIfAbsent(field.substring(0, equals), field.substring(equals + 1));
    }
  }

  private static PmiMessage messageOf(Map<String, String> fields) {
    String command = fields.remove("cmd");
    if (command == null) {
      throw new ProtocolException("a PMI message has no command");
    }
    return new PmiMessage(command, fields);
  }
}
