/* Each program of this folder runs on 4 ranks, and passes by exiting with 0. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RANKS 4

#define CHECK(condition) \
  do { \
    if (!(condition)) { \
      fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition); \
      exit(1); \
    } \
  } while (0)

#define CHECK_ERROR(expected, call) CHECK(class_of(call) == (expected))

static inline int class_of(int code) {
  int class;
  MPI_Error_class(code, &class);
  return class;
}

static inline int mentions(int code, const char *words) {
  char text[MPI_MAX_ERROR_STRING];
  int length;
  MPI_Error_string(code, text, &length);
  return strstr(text, words) != NULL;
}
