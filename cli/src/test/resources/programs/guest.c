/* What a process must still be able to do with a JVM in it. The last argument says what to try. */
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define CHECK(condition)                                                       \
  do {                                                                         \
    if (!(condition)) {                                                        \
      fprintf(stderr, "%s, line %d: not %s\n", __func__, __LINE__, #condition); \
      _exit(99);                                                               \
    }                                                                          \
  } while (0)
#define MIB (1024 * 1024)

static int rank, size;
static volatile sig_atomic_t seen[NSIG];
static sigjmp_buf recovery;
static volatile int *volatile nowhere = (int *)8;

static void init(void) {
  int provided;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
}

static void sum(void) {
  int total = 0, one = 1;
  MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  CHECK(total == size);
}

/* Long enough in compiled loops for the JVM's safepoints, which are faults, to come. */
static void work(void) {
  static int from[MIB], to[MIB];
  for (int i = 0; i < 50; i++) {
    MPI_Reduce_local(from, to, MIB, MPI_INT, MPI_MAX);
  }
  sum();
}

static void count(int number) { seen[number]++; }

static void recover(int number) {
  seen[number]++;
  siglongjmp(recovery, 1);
}

static void fault_and_recover(void) {
  if (!sigsetjmp(recovery, 1)) {
    *nowhere = 1;
  }
}

static void handlers_from_before_init_stay(void) {
  work();
  CHECK(seen[SIGSEGV] == 0);
  fault_and_recover();
  CHECK(seen[SIGSEGV] == 1);
  int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR2, SIGPIPE, SIGXFSZ, SIGBUS, SIGFPE, SIGILL};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    raise(numbers[i]);
    CHECK(seen[numbers[i]] == 1);
  }
}

static void handlers_can_be_replaced(void) {
  struct sigaction once = {.sa_handler = recover, .sa_flags = SA_RESETHAND}, old;
  CHECK(signal(SIGSEGV, SIG_DFL) == recover);
  work();
  sigaction(SIGSEGV, &once, NULL);
  work();
  fault_and_recover();
  sigaction(SIGSEGV, NULL, &old);
  CHECK(seen[SIGSEGV] == 2 && old.sa_handler == SIG_DFL);
}

/* No thread of the library takes a signal that the program has blocked in its own. */
static void blocked_signals_wait(void) {
  sigset_t all, before, wanted;
  int number;
  sigfillset(&all);
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGWINCH);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  kill(getpid(), SIGWINCH);
  work();
  CHECK(sigpending(&all) == 0 && sigismember(&all, SIGWINCH) && sigwait(&wanted, &number) == 0);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void work_in_handler(int number) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  CHECK(sigismember(&blocked, SIGTERM) && !sigismember(&blocked, SIGSEGV));
  work();
  count(number);
}

static void handle_with_all_blocked(int number) {
  struct sigaction action = {.sa_handler = work_in_handler};
  sigfillset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

static void handlers_that_block_all_signals_may_call(void) {
  handle_with_all_blocked(SIGURG);
  raise(SIGURG);
  raise(SIGUSR1); /* Its handler is from before init. */
  CHECK(seen[SIGURG] == 1 && seen[SIGUSR1] == 1);
}

static void timers_interrupt_no_call(void) {
  struct sigaction interrupting = {.sa_handler = count};
  struct itimerval often = {{0, 500}, {0, 500}}, never = {{0, 0}, {0, 0}};
  sigaction(SIGALRM, &interrupting, NULL);
  setitimer(ITIMER_REAL, &often, NULL);
  while (rank == 0 && seen[SIGALRM] < 200) {
    pause();
  }
  work();
  setitimer(ITIMER_REAL, &never, NULL);
}

static void children_run(void) {
  char line[16];
  int status, own = -1;
  CHECK(WEXITSTATUS(system("exit 3")) == 3);
  signal(SIGPIPE, SIG_IGN);
  FILE *pipe = popen("kill -PIPE $$; echo ignored", "r");
  CHECK(fgets(line, sizeof line, pipe) && strcmp(line, "ignored\n") == 0 && pclose(pipe) == 0);
  pid_t child = fork();
  if (child == 0) {
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    exit(10 + own);
  }
  CHECK(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 10 + rank);
  signal(SIGBUS, count);
  if ((child = vfork()) == 0) {
    signal(SIGBUS, SIG_DFL);
    _exit(0);
  }
  CHECK(waitpid(child, NULL, 0) == child && signal(SIGBUS, SIG_DFL) == count);
  CHECK(wait(NULL) == -1 && errno == ECHILD);
  work();
}

static int mode_in_callback;
static char *stack_in_callback;

static void add(void *in, void *inout, int *length, MPI_Datatype *type) {
  int bytes;
  MPI_Type_size(*type, &bytes);
  CHECK(*length == 1 && bytes == sizeof(double));
  volatile double tiny = 1e-30;
  mode_in_callback = 1 + tiny > 1 ? FE_UPWARD : FE_TONEAREST;
  stack_in_callback = __builtin_frame_address(0);
  *(double *)inout += *(double *)in;
}

static void callbacks_run_as_the_program(void) {
  double one = 1, total = 2;
  MPI_Op op;
  MPI_Op_create(add, 1, &op);
  fesetround(FE_UPWARD);
  MPI_Reduce_local(&one, &total, 1, MPI_DOUBLE, op);
  fesetround(FE_TONEAREST);
  CHECK(total == 3 && mode_in_callback == FE_UPWARD);
  CHECK(labs((char *)&one - stack_in_callback) < 64 * 1024);
  MPI_Op_free(&op);
}

static void *sum_in_thread(void *unused) {
  sum();
  return unused;
}

static void stacks_have_any_size(void) {
  volatile char large[64 * MIB];
  for (size_t i = sizeof large; i > 0; i -= 4096) {
    large[i - 1] = 1;
  }
  sum();
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 128 * 1024);
  for (int i = 0; i < 50; i++) {
    pthread_t thread;
    CHECK(pthread_create(&thread, &small, sum_in_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
  }
  static char stack[64 * 1024];
  ucontext_t coroutine, back;
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  coroutine.uc_link = &back;
  makecontext(&coroutine, work, 0);
  swapcontext(&back, &coroutine);
}

static void openmp_threads_call(void) {
  int total = 0;
#pragma omp parallel num_threads(4) reduction(+ : total)
  {
    int own = omp_get_thread_num(), got = -1;
    MPI_Sendrecv(&own, 1, MPI_INT, (rank + 1) % size, own, &got, 1, MPI_INT, (rank + size - 1) % size, own,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    total += got;
  }
  CHECK(total == 0 + 1 + 2 + 3);
}

static long private_kib(void) {
  char line[256];
  long kib = -1;
  FILE *status = fopen("/proc/self/status", "r");
  while (fgets(line, sizeof line, status) && sscanf(line, "RssAnon: %ld", &kib) != 1) {
  }
  fclose(status);
  return kib;
}

static void lives(void) {
  cpu_set_t cpus_before, cpus_after;
  for (int number = 1; number < 32; number++) {
    if (number != SIGCHLD && number != SIGABRT) {
      signal(number, number == SIGSEGV ? recover : count);
    }
  }
  handle_with_all_blocked(SIGUSR1);
  sched_getaffinity(0, sizeof cpus_before, &cpus_before);
  long kib = private_kib();
  init();
  sum();
  CHECK(private_kib() - kib < 64 * 1024);
  sched_getaffinity(0, sizeof cpus_after, &cpus_after);
  CHECK(CPU_EQUAL(&cpus_before, &cpus_after));
  CHECK(strcmp(setlocale(LC_ALL, NULL), "C") == 0);
  CHECK(strcmp(getenv("JAVA_TOOL_OPTIONS"), "-XX:+NoSuchOption") == 0);
  handlers_from_before_init_stay();
  handlers_can_be_replaced();
  blocked_signals_wait();
  handlers_that_block_all_signals_may_call();
  timers_interrupt_no_call();
  children_run();
  callbacks_run_as_the_program();
  stacks_have_any_size();
  openmp_threads_call();
  MPI_Finalize();
  puts("lived");
}

static void traps(void) {
  volatile double one = 1, tiny = 1e-30, zero = 0;
  fesetround(FE_UPWARD);
  int trapping = feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW) != -1;
  init();
  work();
  CHECK(one + tiny > one && !fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW));
  puts("kept");
  one /= zero;
  CHECK(!trapping); /* Most Arm processors cannot. */
  raise(SIGFPE);
}

static void abort_job(int number) {
  int own;
  MPI_Comm_rank(MPI_COMM_WORLD, &own);
  printf("rank %d caught %d\n", own, number);
  MPI_Abort(MPI_COMM_WORLD, 59);
}

static void finalize(void) {
  work();
  MPI_Finalize();
  puts("finalized");
}

static void *outlast(void *unused) {
  usleep(100000);
  finalize();
  return unused;
}

int main(int argc, char **argv) {
  const char *what = argv[argc - 1];
  int never;
  if (strcmp(what, "lives") == 0) {
    lives();
    return 0;
  } else if (strcmp(what, "traps") == 0) {
    traps();
  } else if (strcmp(what, "finalizes-at-exit") == 0) {
    atexit(finalize);
    init();
    return 0;
  } else if (strcmp(what, "ends-with-its-last-thread") == 0) {
    pthread_t last;
    init();
    openmp_threads_call();
    CHECK(pthread_create(&last, NULL, outlast, NULL) == 0);
    pthread_exit(NULL);
  }
  init();
  printf("started\n");
  if (strcmp(what, "segfaults") == 0) {
    *nowhere = 1;
  } else if (strcmp(what, "overruns-a-buffer") == 0) {
    char *buffers = mmap(NULL, 3 * MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(buffers + 2 * MIB, MIB, PROT_NONE);
    MPI_Reduce_local(buffers + 2 * MIB - sizeof(int), buffers, 2, MPI_INT, MPI_SUM);
  } else if (strcmp(what, "aborts-at-a-fault") == 0) {
    signal(SIGSEGV, abort_job);
    *nowhere = 1;
  } else if (strcmp(what, "aborts-inside-a-call") == 0) {
    signal(SIGALRM, abort_job);
    ualarm(200000, 0);
    MPI_Recv(&never, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (strcmp(what, "breaks-a-pipe") == 0) {
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && write(ends[1], "", 1) < 0);
  } else if (strcmp(what, "exits") == 0) {
    exit(7);
  }
  return 0;
}
