/*
 * Stands between the program and glibc, so that the program's signal handlers and the JVM's can both exist.
 * Until a JVM starts, every call is passed on unchanged. This file is also the library that is preloaded.
 */
#define _GNU_SOURCE
#include "jvm_internal.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

/* The definition that this file hides. */
#define NEXT(name) ((__typeof__(&name))next(&next_##name, #name))

EXPORTED int __cxa_atexit(void (*destructor)(void *), void *argument, void *library);

static void *next_sigaction, *next_signal, *next___sysv_signal, *next_sigprocmask,
    *next___cxa_atexit;

static int (*claim)(int, siginfo_t *, void *);

/* The process that has the JVM. A child of vfork shares its memory, but has signal handlers of its own. */
static pid_t owner;

/* What the program believes to be installed for each shared signal. */
static struct sigaction programs[NSIG];

static __thread int dropping_destructors __attribute__((tls_model("initial-exec")));

static void *next(void **known, const char *name) {
  if (!*known) {
    *known = dlsym(RTLD_NEXT, name);
  }
  if (!*known) {
    /* glibc is ahead of this copy, which only the library's own calls reach. */
    *known = dlsym(RTLD_DEFAULT, name);
  }
  return *known;
}

/* dlsym must not run in a signal handler. Constructors that run before this one still need it. */
__attribute__((constructor)) static void find_all(void) {
  (void)NEXT(sigaction), (void)NEXT(signal), (void)NEXT(__sysv_signal), (void)NEXT(sigprocmask);
}

static int is_routed(int number) { return claim && is_shared(number); }

static void dispatch(int number, siginfo_t *info, void *context);

/* The kernel applies the program's mask and flags. An ignored SIGPIPE is really ignored, also after exec. */
static int install(int number, const struct sigaction *wanted) {
  if (getpid() != owner) {
    return NEXT(sigaction)(number, wanted, NULL);
  }
  struct sigaction real = *wanted;
  programs[number] = *wanted;
  if (number != SIGPIPE || wanted->sa_handler != SIG_IGN) {
    real.sa_sigaction = dispatch;
    real.sa_flags = (int)((unsigned)(wanted->sa_flags | SA_SIGINFO) & ~SA_RESETHAND);
  }
  return NEXT(sigaction)(number, &real, NULL);
}

static struct sigaction believed(int number) {
  struct sigaction real = {.sa_handler = SIG_DFL};
  NEXT(sigaction)(number, NULL, &real);
  return real.sa_sigaction == dispatch ? programs[number] : real;
}

static void dispatch(int number, siginfo_t *info, void *context) {
  int error = errno;
  int claimed = claim(number, info, context);
  errno = error;
  if (claimed) {
    return;
  }
  struct sigaction action = programs[number];
  struct sigaction standard = {.sa_handler = SIG_DFL};
  int recurs = is_fault(number) && info->si_code > 0;
  if (action.sa_handler == SIG_DFL || (action.sa_handler == SIG_IGN && recurs)) {
    /* A fault recurs on return, so a core dump shows the instruction that caused it. */
    NEXT(sigaction)(number, &standard, NULL);
    if (!recurs) {
      raise(number);
    }
  } else if (action.sa_handler != SIG_IGN) {
    if ((unsigned)action.sa_flags & SA_RESETHAND) {
      install(number, &standard);
    }
    if (action.sa_flags & SA_SIGINFO) {
      action.sa_sigaction(number, info, context);
    } else {
      action.sa_handler(number);
    }
  }
}

/* A fault that is blocked kills the process, and the JVM's are harmless. */
static const sigset_t *without_faults(int how, const sigset_t *set, sigset_t *copy) {
  if (!claim || !set || how == SIG_UNBLOCK) {
    return set;
  }
  *copy = *set;
  for (size_t i = 0; i < COUNT(FAULTS); i++) {
    sigdelset(copy, FAULTS[i]);
  }
  return copy;
}

/* A handler may call MPI, and many block all signals while they run. */
static int install_unshared(int number, const struct sigaction *wanted, struct sigaction *old) {
  struct sigaction real = *wanted;
  without_faults(SIG_BLOCK, &wanted->sa_mask, &real.sa_mask);
  return NEXT(sigaction)(number, &real, old);
}

void rankwire_share_signals(int (*first)(int, siginfo_t *, void *)) {
  owner = getpid();
  claim = first;
  for (int number = 1; number < NSIG; number++) {
    struct sigaction earlier = believed(number);
    if (is_shared(number)) {
      install(number, &earlier);
    } else if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN) {
      install_unshared(number, &earlier, NULL);
    }
  }
}

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  if (!is_routed(number)) {
    return action ? install_unshared(number, action, old) : NEXT(sigaction)(number, NULL, old);
  }
  struct sigaction before = believed(number);
  int result = action ? install(number, action) : 0;
  if (old) {
    *old = before;
  }
  return result;
}

static sighandler_t replace(int number, sighandler_t handler, unsigned flags) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags};
  sighandler_t before = believed(number).sa_handler;
  return install(number, &action) == 0 ? before : SIG_ERR;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler) {
  return is_routed(number) ? replace(number, handler, SA_RESTART) : NEXT(signal)(number, handler);
}

/* What `signal` is in a program that is compiled as strict ISO C. */
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return is_routed(number) ? replace(number, handler, SA_RESETHAND | SA_NODEFER)
                           : NEXT(__sysv_signal)(number, handler);
}

EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *old) {
  sigset_t copy;
  return NEXT(sigprocmask)(how, without_faults(how, set, &copy), old);
}

/* Before 2.32, glibc has this function only in libpthread, which may not be loaded. On Linux the two are the same. */
EXPORTED int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
  int before = errno;
  int error = sigprocmask(how, set, old) == 0 ? 0 : errno;
  errno = before;
  return error;
}

void rankwire_drop_destructors(int drop) { dropping_destructors = drop; }

int __cxa_atexit(void (*destructor)(void *), void *argument, void *library) {
  return dropping_destructors ? 0 : NEXT(__cxa_atexit)(destructor, argument, library);
}
