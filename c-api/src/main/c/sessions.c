/* A process that has had a session leaves the job as it exits, and C's exit runs none of the JVM's hooks. */
#include <unistd.h>

int MPIR_Leave_job(void);

/* Not a child that it has forked, which has no JVM. */
static pid_t leaver;

void rankwire_leave_at_exit(void) { leaver = getpid(); }

/* It runs after the destructors of the program and of all that links this library, which may finalize a session. */
__attribute__((destructor)) static void leave(void) {
  if (leaver == getpid()) {
    MPIR_Leave_job();
  }
}
