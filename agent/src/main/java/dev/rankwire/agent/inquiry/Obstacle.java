package dev.rankwire.agent.inquiry;

/** What keeps an agent from reading a rank's stack. */
public enum Obstacle {
  YAMA(
      "the node's kernel.yama.ptrace_scope forbids it. Set that to 1 or 0; at 2, the capability"
          + " SYS_PTRACE would do too"),
  TRACED("a debugger or another tracer is attached. Ask that, or detach it"),
  PRIVATE(
      "the process has another user or is not dumpable, as a setuid program or one with file"
          + " capabilities is. The capability SYS_PTRACE would allow it"),
  SANDBOX(
      "a seccomp profile, a security module or a sandbox forbids ptrace. The profile"
          + " RuntimeDefault allows it"),
  UNRESPONSIVE("the thread did not pause in time. Ask again"),
  INCOMPLETE(
      "it could not be followed as far as the program, as in generated code, or in a system call that a pause would disturb. Ask again"),
  JAVA("a JVM's frames cannot be read from outside. Use rankwire exec with jcmd"),
  NO_ELFUTILS(
      "this distribution has no elfutils that loads here. Use a released one, or build it with"
          + " micromamba installed"),
  UNWINDER("the process that reads stacks failed, perhaps for lack of memory. Ask again");

  private final String explanation;

  Obstacle(String explanation) {
    this.explanation = explanation;
  }

  /** What it is, and what would allow more. */
  String explanation() {
    return explanation;
  }
}
