/*
 * A JVM takes the process for its own. So some of its calls into glibc are redirected to the functions here,
 * in the JVM's own tables of imports, which leaves the program's calls as they are.
 */
#define _GNU_SOURCE
#include "jvm_internal.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <langinfo.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The image's options are meant for its own Java programs, and SIGUSR2 is the program's. */
static char *jvm_getenv(const char *name) {
  if (strcmp(name, "JAVA_TOOL_OPTIONS") == 0 || strcmp(name, "_JAVA_OPTIONS") == 0) {
    return NULL;
  }
  return strcmp(name, "_JAVA_SR_SIGNUM") == 0 ? "61" : getenv(name); /* SIGRTMAX - 3 */
}

/* The JVM would set the process's locale from the environment, which changes what printf writes. */
static char *jvm_setlocale(int category, const char *name) {
  (void)category, (void)name;
  return "C";
}

static char *jvm_nl_langinfo(nl_item item) { return item == CODESET ? "UTF-8" : nl_langinfo(item); }

/* The JVM gets a signal only if the program has no handler for it. jvm_faults.c passes it the shared ones. */
static int jvm_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  struct sigaction now;
  if (!is_shared(number) && number != SIGXFSZ && number != SIGQUIT && sigaction(number, NULL, &now) == 0 &&
      now.sa_handler == SIG_DFL) {
    return sigaction(number, action, old);
  }
  if (old) {
    *old = (struct sigaction){.sa_handler = SIG_DFL};
  }
  return 0;
}

/* The JVM asks this only about the calling thread, to learn where its stack is. */
static int jvm_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
  if (!rankwire_thread.jvm_stack) {
    return pthread_getattr_np(thread, attributes);
  }
  pthread_attr_init(attributes);
  pthread_attr_setguardsize(attributes, 0);
  return pthread_attr_setstack(attributes, rankwire_thread.jvm_stack, JVM_STACK_BYTES);
}

struct start {
  void *(*function)(void *);
  void *argument;
};

static void *run_jvm_thread(void *allocated) {
  struct start start = *(struct start *)allocated;
  free(allocated);
  rankwire_thread.state = JVM_THREAD;
  fesetenv(FE_DFL_ENV);
  rankwire_count_jvm_thread(1);
  void *result = start.function(start.argument);
  rankwire_count_jvm_thread(0);
  return result;
}

/* A signal for the process must go to one of the program's threads. The JVM unblocks those that it needs. */
static int jvm_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                              void *argument) {
  struct start *start = malloc(sizeof *start);
  if (!start) {
    return EAGAIN;
  }
  *start = (struct start){function, argument};
  sigset_t all, before;
  sigfillset(&all);
  sigdelset(&all, SIGRTMAX - 2); /* Wakes a thread whose channel is closed. */
  pthread_sigmask(SIG_BLOCK, &all, &before);
  int error = pthread_create(thread, attributes, run_jvm_thread, start);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (error) {
    free(start);
  }
  return error;
}

static const struct {
  const char *name;
  void *function;
} REDIRECTED[] = {
    {"getenv", jvm_getenv},
    {"setlocale", jvm_setlocale},
    {"nl_langinfo", jvm_nl_langinfo},
    {"sigaction", jvm_sigaction},
    {"pthread_getattr_np", jvm_pthread_getattr_np},
    {"pthread_create", jvm_pthread_create},
};

static uintptr_t dynamic_entry(const struct link_map *library, Elf64_Sxword tag) {
  for (const Elf64_Dyn *entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == tag) {
      return entry->d_un.d_val;
    }
  }
  return 0;
}

/* The page stays writable, since in a library that binds lazily it has data too. */
static void overwrite(void **slot, void *function) {
  uintptr_t page = (uintptr_t)getpagesize();
  if (mprotect((void *)((uintptr_t)slot & -page), page, PROT_READ | PROT_WRITE) != 0) {
    rankwire_fail("cannot prepare the runtime's JVM: mprotect: %s", strerror(errno));
  }
  *slot = function;
}

/* glibc has already made the addresses in the dynamic section absolute. */
static void redirect_in(const struct link_map *library, Elf64_Sxword table, Elf64_Sxword bytes) {
  const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_entry(library, DT_SYMTAB);
  const char *names = (const char *)dynamic_entry(library, DT_STRTAB);
  const Elf64_Rela *relocations = (const Elf64_Rela *)dynamic_entry(library, table);
  /* The relative relocations come first, name no symbol, and are nearly all. */
  size_t first = table == DT_RELA ? dynamic_entry(library, DT_RELACOUNT) : 0;
  size_t count = dynamic_entry(library, bytes) / sizeof *relocations;
  for (size_t i = first; i < count; i++) {
    const char *name = names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
    for (size_t j = 0; j < COUNT(REDIRECTED); j++) {
      if (strcmp(name, REDIRECTED[j].name) == 0) {
        overwrite((void **)(library->l_addr + relocations[i].r_offset), REDIRECTED[j].function);
      }
    }
  }
}

void rankwire_redirect_imports(void *library) {
  struct link_map *map;
  dlinfo(library, RTLD_DI_LINKMAP, &map);
  redirect_in(map, DT_JMPREL, DT_PLTRELSZ);
  redirect_in(map, DT_RELA, DT_RELASZ);
}
