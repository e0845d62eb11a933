/*
 * A process whose main thread calls pthread_exit ends with the last of its threads. The JVM's never end, so they
 * must not count.
 */
#define _GNU_SOURCE
#include "jvm.h"
#include "jvm_internal.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOOK_EVERY_MICROSECONDS 20000

/* The values of a key that only the main thread has. */
#define FIRST_ROUND ((void *)1)
#define SECOND_ROUND ((void *)2)
static pthread_key_t key;

/* The JVM's threads. Each counts itself, so one that is counted exists. */
static long started, ended;

/* A forked child has none of those threads. */
static pid_t owner;

void rankwire_count_jvm_thread(int starts) { __atomic_add_fetch(starts ? &started : &ended, 1, __ATOMIC_SEQ_CST); }

/* It is 0 if unknown. New headers rename scanf and strtol to functions that an old glibc lacks. */
static long all_threads(void) {
  char line[256];
  long count = 0;
  FILE *status = fopen("/proc/self/status", "re");
  while (status && count == 0 && fgets(line, sizeof line, status)) {
    for (char *at = strstr(line, "Threads:\t") == line ? strchr(line, '\t') + 1 : ""; *at >= '0'; at++) {
      count = 10 * count + (*at - '0');
    }
  }
  if (status) {
    fclose(status);
  }
  return count;
}

/* In this order, a thread of the JVM that comes or goes meanwhile can only pass for the program's. */
static int has_program_ended(void) {
  long before = __atomic_load_n(&started, __ATOMIC_SEQ_CST);
  long all = all_threads();
  return all > 0 && all <= 1 + before - __atomic_load_n(&ended, __ATOMIC_SEQ_CST);
}

/* The main thread waits here and does not end, since peers reach this rank's memory through its id. */
static void on_main_thread_exit(void *round) {
  if (getpid() != owner || !rankwire_jvm_started()) {
    return;
  } else if (round == FIRST_ROUND) {
    /* The other keys' destructors go first. OpenMP's ends its threads. */
    pthread_setspecific(key, SECOND_ROUND);
    return;
  }
  while (!has_program_ended()) {
    usleep(LOOK_EVERY_MICROSECONDS);
  }
  exit(0);
}

__attribute__((constructor)) static void watch_main_thread(void) {
  owner = getpid();
  if (syscall(SYS_gettid) == owner && pthread_key_create(&key, on_main_thread_exit) == 0) {
    pthread_setspecific(key, FIRST_ROUND);
  }
}
