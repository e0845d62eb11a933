/* Starts the JVM of the distribution that this library is part of. */
#define _GNU_SOURCE
#include "jvm_internal.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_OPTIONS 128

JavaVM *rankwire_jvm;

static const char *const FIXED_OPTIONS[] = {
    /* With a launcher's name, the JVM treats the process's first thread like any other. */
    "-Dsun.java.launcher=libmpi",
    "-Djava.class.path=/dev/null",
    /* Nothing is left in /tmp. */
    "-XX:+DisableAttachMechanism",
    "-XX:-UsePerfData",
    /* Standard output is the program's too. */
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Xlog:all=warning:stderr",
    /* The heap holds handles and requests, and no messages. */
    "-XX:+UseSerialGC",
    "-Xms12m",
    "-XX:NewSize=4m",
    "-Xmx2g",
    "-XX:CompressedClassSpaceSize=64m",
    "-XX:ReservedCodeCacheSize=64m",
    "-XX:CICompilerCount=2",
    "-XX:Tier3InvocationThreshold=200",
    "-XX:Tier3BackEdgeThreshold=10000",
    /* Without it, each call pays for a memory fence on its way into Java. */
    "-XX:+UseSystemMemoryBarrier",
    /* The runtime's own threads may run a callback, and glibc takes threadprivate data from their stacks. */
    "-Xss8m",
    "-XX:+AdjustStackSizeForTLS",
    "-XX:+EnableDynamicAgentLoading",
};

/* Libraries with the same function names and another ABI, by the start of their file names. */
static const struct {
  const char *file, *name;
} OTHER_ABIS[] = {
    {"libmpi.so.40", "Open MPI"},
    {"libmpi.so.20", "Open MPI"},
    {"libmpi_abi.so", "MPI 5's standard ABI"},
};

void rankwire_fail(const char *format, ...) {
  char cause[2 * PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  fflush(NULL);
  dprintf(STDERR_FILENO, "rankwire: %s: %s\n", program_invocation_short_name, cause);
  _exit(1);
}

static int refuse_if_other_abi(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  const char *file = basename(object->dlpi_name);
  for (size_t i = 0; i < COUNT(OTHER_ABIS); i++) {
    if (strncmp(file, OTHER_ABIS[i].file, strlen(OTHER_ABIS[i].file)) == 0) {
      rankwire_fail("it is built for %s (%s), and Rankwire's library has MPICH's ABI. Rebuild it with"
                    " `rankwire mpicc`, or run it without `--library rankwire` and `library: Rankwire`.",
                    OTHER_ABIS[i].name, object->dlpi_name);
    }
  }
  return 0;
}

/* The distribution's lib. It is found at once, since the path may be relative to a folder that the program leaves. */
static char lib[PATH_MAX];

/* A program that names another library itself would never call this one. */
__attribute__((constructor)) static void on_load(void) {
  Dl_info self;
  dl_iterate_phdr(refuse_if_other_abi, NULL);
  if (dladdr(lib, &self) && realpath(self.dli_fname, lib)) {
    for (int level = 0; level < 3 && strrchr(lib, '/'); level++) { /* c/lib/libmpi.so.12 */
      *strrchr(lib, '/') = '\0';
    }
  }
}

static void *load(const char *name) {
  char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", lib, name);
  /* The program's own destructors may call MPI, and those of a library that came later would run first. */
  rankwire_drop_destructors(1);
  void *library = dlopen(path, RTLD_NOW);
  rankwire_drop_destructors(0);
  if (!library) {
    rankwire_fail("cannot load the runtime: %s. libmpi.so.12 works only from its place in Rankwire's distribution.",
                  dlerror());
  }
  rankwire_redirect_imports(library);
  return library;
}

/* The JVM's own exit would run the program's handlers on a thread that has stopped all others. */
static void JNICALL halt(jint status) {
  fflush(NULL);
  _exit(status);
}

static int gather_options(JavaVMOption *options) {
  int count = 0;
  for (size_t i = 0; i < COUNT(FIXED_OPTIONS); i++) {
    options[count++] = (JavaVMOption){(char *)FIXED_OPTIONS[i], NULL};
  }
  options[count++] = (JavaVMOption){"exit", (void *)halt};
  const char *profile = getenv("RANKWIRE_PROFILE");
  char *text;
  if (asprintf(&text, "-Ddev.rankwire.callers=%ld", (long)rankwire_callers) > 0) {
    options[count++] = (JavaVMOption){text, NULL};
  }
  /* A profile is of one world. */
  if (profile && *profile && !getenv("PMI_SPAWNED") &&
      asprintf(&text, "-javaagent:%s/profiler.jar=%s", lib, profile) > 0) {
    options[count++] = (JavaVMOption){text, NULL};
  } else {
    /* Only a profile needs the JVM to hear that the rank is told to stop. */
    options[count++] = (JavaVMOption){"-Xrs", NULL};
  }
  const char *own = getenv("RANKWIRE_JVM_OPTIONS");
  text = strdup(own ? own : "");
  for (char *word; (word = strsep(&text, " \t\n"));) {
    if (count == MAX_OPTIONS) {
      rankwire_fail("RANKWIRE_JVM_OPTIONS has too many options: the JVM gets at most %d in all", MAX_OPTIONS);
    } else if (*word) {
      options[count++] = (JavaVMOption){word, NULL};
    }
  }
  return count;
}

static JNIEnv *create_jvm(void *libjvm) {
  JavaVMOption options[MAX_OPTIONS];
  JavaVMInitArgs arguments = {JNI_VERSION_10, gather_options(options), options, JNI_FALSE};
  jint (*create)(JavaVM **, void **, void *) = dlsym(libjvm, "JNI_CreateJavaVM");
  JNIEnv *jni;
  /* The JVM reads the fractions in its options with scanf. */
  locale_t programs = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
  jint result = create(&rankwire_jvm, (void **)&jni, &arguments);
  freelocale(uselocale(programs));
  if (result != JNI_OK) {
    rankwire_fail(result == JNI_EEXIST
                      ? "the process has a JVM already, and Rankwire's library needs its own. Use the image's library."
                      : "cannot start the runtime's JVM, which has said why above. Check RANKWIRE_JVM_OPTIONS.");
  }
  return jni;
}

entry_point *rankwire_start_jvm(void) {
  dl_iterate_phdr(refuse_if_other_abi, NULL);
  /* As MPICH does: what a rank has printed must not be lost when the job is ended for another's failure. */
  setvbuf(stdout, NULL, _IONBF, 0);
  void *libjvm = load("server/libjvm.so");
  load("libjava.so");
  rankwire_route_faults(libjvm);
  JNIEnv *jni = create_jvm(libjvm);
  jclass entry = (*jni)->FindClass(jni, "dev/rankwire/capi/Entry");
  jmethodID open = entry ? (*jni)->GetStaticMethodID(jni, entry, "open", "(J)J") : NULL;
  jlong address = open ? (*jni)->CallStaticLongMethod(jni, entry, open, (jlong)rankwire_callback) : 0;
  if ((*jni)->ExceptionCheck(jni)) {
    (*jni)->ExceptionDescribe(jni);
    rankwire_fail("the runtime did not start, for the reason above");
  }
  return (entry_point *)address;
}
