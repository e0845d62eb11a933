/* For benchmarks/launch on a cluster. Each rank prints when its container started, and when MPI had
   started and finished in it, in seconds since the machine's boot. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
  unsigned long long ticks;
  struct timespec now;
  MPI_Init(&argc, &argv);
  MPI_Finalize();
  clock_gettime(CLOCK_BOOTTIME, &now);
  /* The start of a process is the 22nd field. */
  FILE *agent = fopen("/proc/1/stat", "r");
  const char *format = "%*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %llu";
  if (!agent || fscanf(agent, format, &ticks) != 1) return 1;
  printf("took %.2f %.3f\n", (double)ticks / sysconf(_SC_CLK_TCK), now.tv_sec + now.tv_nsec / 1e9);
  return 0;
}
