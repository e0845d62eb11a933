/* Tells the signals that a JVM raises in its ordinary work, such as at a safepoint, from the program's. */
#define _GNU_SOURCE
#include "jvm_internal.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static int (*jvm_handler)(int number, siginfo_t *info, void *context, int abort_if_unrecognized);

static void explain(void *address) {
  char line[512];
  int length = snprintf(line, sizeof line,
                        "rankwire: %.100s: an MPI call cannot reach the address %p. Check its pointers, counts and"
                        " datatypes. This library takes no GPU memory: copy that to the host, or use the image's"
                        " library.\n",
                        program_invocation_short_name, address);
  if (write(STDERR_FILENO, line, (size_t)length) < 0) {
    /* The signal still tells what happened. */
  }
}

static int claim(int number, siginfo_t *info, void *context) {
  enum thread_state state = rankwire_thread.state;
  if (state == IN_PROGRAM) {
    rankwire_thread.state = IN_FAULT_HANDLER;
  }
  if (state != IN_JVM && state != JVM_THREAD) {
    return 0;
  }
  if (number == SIGPIPE) {
    /* The runtime has written to a peer that has gone, and gets EPIPE. */
    return info->si_pid == getpid();
  }
  if (info->si_code <= 0) {
    return 0; /* A process has sent it. */
  }
  if (jvm_handler(number, info, context, 0)) {
    return 1;
  }
  if (number == SIGSEGV) {
    explain(info->si_addr);
  }
  return 0;
}

void rankwire_route_faults(void *libjvm) {
  jvm_handler = dlsym(libjvm, "JVM_handle_linux_signal");
  rankwire_share_signals(claim);
}
