/* Each kind of window and of epoch. */
#include <stdint.h>
#include "check.h"

static int rank, next, previous;

static void created(void) {
  MPI_Info info;
  MPI_Win win;
  MPI_Group all, origins, targets;
  int *memory, got;
  MPI_Info_create(&info);
  MPI_Info_set(info, "mpi_minimum_memory_alignment", "4096");
  MPI_Alloc_mem(2 * sizeof(int), info, &memory);
  MPI_Info_free(&info);
  CHECK((uintptr_t) memory % 4096 == 0);
  memory[0] = rank;
  MPI_Win_create(memory, 2 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(MPI_MODE_NOPRECEDE | MPI_MODE_NOPUT, win);
  MPI_Get(&got, 1, MPI_INT, next, 0, 1, MPI_INT, win);
  MPI_Put(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, win);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
  CHECK(got == next);

  MPI_Win_get_group(win, &all);
  MPI_Group_incl(all, 1, &previous, &origins);
  MPI_Group_incl(all, 1, &next, &targets);
  MPI_Win_post(origins, MPI_MODE_NOSTORE, win);
  MPI_Win_start(targets, 0, win);
  MPI_Put_c(&rank, 1, MPI_INT, next, 1, 1, MPI_INT, win);
  MPI_Win_complete(win);
  MPI_Win_wait(win);
  CHECK(memory[1] == previous);

  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  CHECK_ERROR(MPI_ERR_LOCKTYPE, MPI_Win_lock(1, next, 0, win));
  CHECK_ERROR(MPI_ERR_RMA_SYNC, MPI_Put(&rank, 1, MPI_INT, next, 0, 1, MPI_INT, win));
  MPI_Win_free(&win);
  CHECK(win == MPI_WIN_NULL);
  MPI_Free_mem(memory);
}

static void shared(void) {
  MPI_Win win;
  MPI_Aint size;
  uint64_t *mine, *first, one = 1, zero = 0, found;
  int unit;
  MPI_Win_allocate_shared(8, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &mine, &win);
  MPI_Win_shared_query(win, MPI_PROC_NULL, &size, &unit, &first);
  CHECK(size == 8 && unit == 8 && mine == first + rank);
  *mine = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
  MPI_Fetch_and_op(&one, &found, MPI_UINT64_T, 0, 0, MPI_SUM, win);
  MPI_Win_flush_all(win);
  CHECK(found < RANKS);
  MPI_Compare_and_swap(&one, &zero, &found, MPI_UINT64_T, 1, 0, win);
  MPI_Win_unlock_all(win);
  MPI_Allreduce(MPI_IN_PLACE, &found, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  CHECK(found == RANKS - 1 && first[0] == RANKS && first[1] == 1);
  MPI_Win_free(&win);
}

static void dynamic(void) {
  MPI_Win win;
  MPI_Request request;
  MPI_Aint address, addresses[RANKS];
  long double totals[2] = {0, 0.25L}, half = 0.5L, found;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_attach(win, totals, sizeof totals);
  MPI_Get_address(totals, &address);
  MPI_Allgather(&address, 1, MPI_AINT, addresses, 1, MPI_AINT, MPI_COMM_WORLD);
  address = MPI_Aint_add(addresses[next], sizeof half);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, win);
  MPI_Accumulate(&half, 1, MPI_LONG_DOUBLE, next, address, 1, MPI_LONG_DOUBLE, MPI_SUM, win);
  MPI_Rget_accumulate(NULL, 0, MPI_DATATYPE_NULL, &found, 1, MPI_LONG_DOUBLE, next, address, 1, MPI_LONG_DOUBLE,
                      MPI_NO_OP, win, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Win_unlock(next, win);
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(found == 0.75L && totals[1] == 0.75L);
  MPI_Win_detach(win, totals);
  MPI_Win_free(&win);
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  next = (rank + 1) % RANKS;
  previous = (rank + RANKS - 1) % RANKS;
  created();
  shared();
  dynamic();
  return MPI_Finalize();
}
