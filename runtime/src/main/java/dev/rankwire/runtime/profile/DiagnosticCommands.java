package dev.rankwire.runtime.profile;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** The commands of {@code jcmd} from inside the JVM, where they need no socket in /tmp. */
final class DiagnosticCommands {
  private DiagnosticCommands() {}

  /** Returns what the command prints. */
  static String run(String operation, String... arguments) throws IOException {
    try {
      return String.valueOf(
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  operation,
                  new Object[] {arguments},
                  new String[] {String[].class.getName()}));
    } catch (JMException e) {
      throw new IOException(e);
    }
  }
}
