/* What the files jvm_*.c share. docs/internals/embedded-jvm.md says how they fit together. */
#ifndef RANKWIRE_JVM_INTERNAL_H
#define RANKWIRE_JVM_INTERNAL_H

#include <jni.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum thread_state {
  UNATTACHED,
  IN_PROGRAM,
  /* As IN_PROGRAM, but the kernel may have blocked a signal that the JVM needs. */
  IN_FAULT_HANDLER,
  IN_JVM,
  /* The JVM has made this thread, which has only the one stack. */
  JVM_THREAD,
};

struct thread {
  volatile enum thread_state state;
  /* The program's floating-point modes at its latest call. */
  uint64_t modes;
  /* The return address of its latest call. */
  volatile int64_t caller;
  /* Where the next frame goes on each of the two stacks. */
  char *jvm_top;
  char *program_top;
  /* The lowest address of the JVM's stack. */
  char *jvm_stack;
};

/* The other models of thread-local storage cost a call, and may allocate in a signal handler. */
extern __thread struct thread rankwire_thread __attribute__((tls_model("initial-exec")));

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define JVM_STACK_BYTES ((size_t)8 << 20)

/* The signals that a JVM raises itself and survives. */
static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};

static inline int is_fault(int number) {
  for (size_t i = 0; i < COUNT(FAULTS); i++) {
    if (number == FAULTS[i]) {
      return 1;
    }
  }
  return 0;
}

/* Both the program and the JVM have a use for it. */
static inline int is_shared(int number) { return is_fault(number) || number == SIGPIPE; }

typedef int64_t entry_point(int32_t function, int64_t *block);

/* jvm.c */
extern JavaVM *rankwire_jvm;
entry_point *rankwire_start_jvm(void);
__attribute__((noreturn, format(printf, 1, 2))) void rankwire_fail(const char *format, ...);

/* jvm_threads.c */
int64_t rankwire_callback(void *function, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t,
                          int64_t, int64_t);
int rankwire_callers(void **addresses, int most);

/* jvm_imports.c */
void rankwire_redirect_imports(void *library);

/* jvm_exit.c: a thread of the JVM calls it with 1 as it starts, and with 0 as it ends. */
void rankwire_count_jvm_thread(int starts);

/* jvm_faults.c */
void rankwire_route_faults(void *libjvm);

/* jvm_stack.c: calls function(first, block) on the stack at `top`, and first notes where it has left its own. */
int64_t rankwire_call_on(int32_t first, void *block, void *function, char *top, char **left);
/* Calls function(addresses, most) so that an unwinder takes the frame that was left at `left` for its caller. */
int rankwire_call_from(void **addresses, int most, int (*function)(void **, int), char *left);

#pragma GCC visibility pop

/*
 * jvm_interpose.c. A process may have two copies of that file, and only the first gets the program's calls.
 * So these are exported too, and the dynamic linker picks the same copy for them.
 */
#pragma GCC visibility push(default)
/* From now on `claim` sees each shared signal first, and returns whether it was the JVM's. */
void rankwire_share_signals(int (*claim)(int, siginfo_t *, void *));
/* While set, a library that this thread loads registers no destructors. */
void rankwire_drop_destructors(int drop);
#pragma GCC visibility pop

#endif
