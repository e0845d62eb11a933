/*
 * Takes a thread of the program into the JVM and back. Java runs on a second stack, so the program's may have
 * any size, gets no guard pages, and may even be a coroutine's.
 */
#define _GNU_SOURCE
#include "jvm.h"
#include "jvm_internal.h"
#include "jvm_modes.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

/* How long a signal handler's call may take when the signal has interrupted another. */
#define INTERRUPTING_CALL_SECONDS 10

__thread struct thread rankwire_thread __attribute__((tls_model("initial-exec")));
#define self rankwire_thread

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t at_thread_exit;
static entry_point *entry;

/* The thread that has started the JVM, until it ends. */
static struct thread *volatile starter;

int rankwire_jvm_started(void) { return __atomic_load_n(&entry, __ATOMIC_ACQUIRE) != NULL; }

static inline int64_t enter(void *function, int32_t first, void *block) {
  uint64_t modes = self.modes = read_modes();
  self.state = IN_JVM;
  if (!are_default(modes)) {
    write_modes(DEFAULT_MODES);
  }
  int64_t result = rankwire_call_on(first, block, function, self.jvm_top, &self.program_top);
  if (!are_default(modes)) {
    write_modes(modes);
  }
  self.state = IN_PROGRAM;
  return result;
}

static int64_t detach_here(void) { return (*rankwire_jvm)->DetachCurrentThread(rankwire_jvm); }

static void detach(void *stack) {
  if (starter == &self) {
    starter = NULL;
  }
  /* A thread that ends inside a callback still has Java frames. */
  if (self.jvm_top == self.jvm_stack + JVM_STACK_BYTES && enter(detach_here, 0, NULL) == JNI_OK) {
    self.state = UNATTACHED;
    munmap(stack, JVM_STACK_BYTES);
  }
}

static void start(void) {
  starter = &self;
  pthread_key_create(&at_thread_exit, detach);
  __atomic_store_n(&entry, rankwire_start_jvm(), __ATOMIC_RELEASE);
}

static int64_t attach_here(void) {
  void *jni;
  pthread_once(&once, start);
  return (*rankwire_jvm)->AttachCurrentThreadAsDaemon(rankwire_jvm, &jni, NULL);
}

static void attach(void) {
  char *stack = mmap(NULL, JVM_STACK_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) {
    rankwire_fail("cannot map a stack for this thread's MPI calls: %s. Check `ulimit -v`.", strerror(errno));
  }
  madvise(stack, JVM_STACK_BYTES, MADV_NOHUGEPAGE);
  self.jvm_stack = stack;
  self.jvm_top = stack + JVM_STACK_BYTES;
  /* Starting raises flags, which in the default modes `enter` would leave. */
  uint64_t modes = read_modes();
  if (enter(attach_here, 0, NULL) != JNI_OK) {
    rankwire_fail("the runtime's JVM does not take this thread. It may be out of memory.");
  }
  write_modes(modes);
  pthread_setspecific(at_thread_exit, stack);
}

static void unblock_faults(void) {
  sigset_t faults;
  sigemptyset(&faults);
  for (size_t i = 0; i < COUNT(FAULTS); i++) {
    sigaddset(&faults, FAULTS[i]);
  }
  pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

struct call {
  int32_t function;
  int64_t *block;
};

static void *call_here(void *argument) {
  struct call *call = argument;
  return (void *)rankwire_call(call->function, call->block);
}

/* A JVM cannot be entered by a thread that a signal has stopped inside it, yet handlers do call MPI_Abort. */
static int64_t call_on_another_thread(int32_t function, int64_t *block) {
  struct call call = {function, block};
  struct timespec deadline;
  pthread_t helper;
  void *result;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += INTERRUPTING_CALL_SECONDS;
  if (pthread_create(&helper, NULL, call_here, &call) || pthread_timedjoin_np(helper, &result, &deadline)) {
    rankwire_fail("a signal handler has interrupted an MPI call and made another, which cannot finish."
                  " Let the handler set a flag, and call MPI outside it.");
  }
  return (int64_t)result;
}

__attribute__((noinline)) static int64_t call_slowly(int32_t function, int64_t *block) {
  switch (self.state) {
  case JVM_THREAD:
    return entry(function, block);
  case IN_JVM:
    return call_on_another_thread(function, block);
  case UNATTACHED:
    attach();
    break;
  default:
    unblock_faults();
  }
  return enter(entry, function, block);
}

int64_t rankwire_call(int32_t function, int64_t *block) {
  self.caller = block[0];
  return __builtin_expect(self.state == IN_PROGRAM, 1) ? enter(entry, function, block) : call_slowly(function, block);
}

/* Every callback of MPI takes integers and pointers only, and ignores those that it has no parameter for. */
struct callback {
  int64_t (*function)(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);
  int64_t a, b, c, d, e, f, g, h;
};

static int64_t run(const struct callback *it) {
  return it->function(it->a, it->b, it->c, it->d, it->e, it->f, it->g, it->h);
}

static int64_t run_as_program(int32_t unused, const struct callback *callback) {
  (void)unused;
  write_modes(self.modes);
  self.state = IN_PROGRAM;
  int64_t result = run(callback);
  self.state = IN_JVM;
  write_modes(DEFAULT_MODES);
  return result;
}

int64_t rankwire_callback(void *function, int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f,
                          int64_t g, int64_t h) {
  struct callback callback = {function, a, b, c, d, e, f, g, h};
  if (self.state == JVM_THREAD) {
    return run(&callback);
  }
  struct thread before = self;
  int64_t result = rankwire_call_on(0, &callback, run_as_program, self.program_top, &self.jvm_top);
  self = before;
  return result;
}

/* See EmbeddingProgram.callers. Only a thread itself can unwind its stack, and glibc needs libgcc_s for that. */
int rankwire_callers(void **addresses, int most) {
  int own = self.state == IN_JVM;
  int count = own ? rankwire_call_from(addresses, most, backtrace, self.program_top) : 0;
  struct thread *asked = own ? &self : starter;
  if (count == 0 && asked) {
    addresses[count++] = (void *)asked->caller;
  }
  return count;
}
