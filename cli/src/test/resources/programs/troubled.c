// An MPI program that gets into the trouble that its first argument names. The last rank is the odd one.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int rank, size;
static volatile sig_atomic_t told_to_stop;
static volatile long steps;

static void note_signal(int signal) { told_to_stop = signal; }

// Each rank needs so long to save. With `alone`, the odd one dies of the signal instead.
static void save(int seconds, int alone) {
  if (!alone || rank != size - 1) signal(SIGTERM, note_signal);
  MPI_Barrier(MPI_COMM_WORLD);
  printf("rank %d is ready\n", rank);
  while (!told_to_stop) usleep(10000);
  for (time_t start = time(NULL); time(NULL) <= start + seconds;) usleep(10000);
  printf("rank %d has saved\n", rank);
  if (alone) _exit(0);
}

static void exchange(void) {
  int value;
  MPI_Recv(&value, 1, MPI_INT, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // receives
  steps++;
}

static void compute(void) {
  for (;;) steps++, usleep(100000); // computes
}

int main(int argc, char **argv) {
  const char *trouble = argv[1];
  setvbuf(stdout, NULL, _IOLBF, 0);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (!strncmp(trouble, "save", 4)) {
    save(atoi(argv[2]), !strcmp(trouble, "save-alone"));
    return MPI_Finalize();
  }
  MPI_Barrier(MPI_COMM_WORLD);
  printf("rank %d is ready\n", rank);
  if (rank == size - 1) {
    if (!strcmp(trouble, "stuck")) exchange();
    if (!strcmp(trouble, "slow")) compute();
    fprintf(stderr, "the mesh is tangled\n");
    if (!strcmp(trouble, "exit")) exit(3);
    if (!strcmp(trouble, "crash")) raise(SIGSEGV);
    if (!strcmp(trouble, "kill")) raise(SIGKILL);
    if (!strcmp(trouble, "abort")) MPI_Abort(MPI_COMM_WORLD, 42);
  }
  MPI_Barrier(MPI_COMM_WORLD); // meets
  MPI_Finalize();
  return rank == size - 1 && !strcmp(trouble, "late") ? 4 : 0;
}
