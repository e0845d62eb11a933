/* Collectives in each form, groups, and the communicators that they run on. */
#include "check.h"

#define WORLD MPI_COMM_WORLD
#define CHECK_INTS(actual, ...) CHECK(!memcmp(actual, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__})))

static const int ones[RANKS] = {1, 1, 1, 1}, backwards[RANKS] = {3, 2, 1, 0};
static int rank;

static void forms(void) {
  int sum, value = rank;
  MPI_Request request;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, WORLD);
  CHECK(value == 6);
  MPI_Iscan_c(&value, &sum, 1, MPI_INT, MPI_SUM, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(sum == 6 * (rank + 1));
  MPI_Bcast_init(&value, 1, MPI_INT, 2, WORLD, MPI_INFO_NULL, &request);
  for (int round = 0; round < 2; round++) {
    value = 10 * round + rank;
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(value == 10 * round + 2);
  }
  MPI_Request_free(&request);
}

static void arguments_that_only_the_root_has(void) {
  int all[RANKS] = {0, 0, 1, 0}, mine = -1;
  if (rank == 1) {
    MPI_Gatherv(MPI_IN_PLACE, -1, MPI_DATATYPE_NULL, all, ones, backwards, MPI_INT, 1, WORLD);
    CHECK_INTS(all, 3, 2, 1, 0);
    MPI_Scatter(all, 1, MPI_INT, &mine, 1, MPI_INT, 1, WORLD);
  } else {
    MPI_Gatherv(&rank, 1, MPI_INT, NULL, NULL, NULL, 12345, 1, WORLD);
    MPI_Scatter(NULL, -1, MPI_DATATYPE_NULL, &mine, 1, MPI_INT, 1, WORLD);
  }
  CHECK(mine == 3 - rank);
}

static void arrays(void) {
  int all[RANKS] = {rank, rank, rank, rank}, got[RANKS], mine;
  MPI_Count counts[RANKS] = {1, 1, 1, 1};
  MPI_Aint before[RANKS] = {0, -4, -8, -12}, after[RANKS] = {0, 4, 8, 12};
  MPI_Datatype types[RANKS] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
  MPI_Alltoallw_c(all, counts, after, types, &got[3], counts, before, types, WORLD);
  CHECK_INTS(got, 3, 2, 1, 0);
  MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, all, ones, backwards, MPI_INT, WORLD);
  CHECK_INTS(all, 3, 2, 1, 0);
  MPI_Reduce_scatter(all, &mine, ones, MPI_INT, MPI_SUM, WORLD);
  CHECK(mine == RANKS * (3 - rank));
}

static void neighbours(void) {
  int got[2] = {-1, -1};
  MPI_Comm line;
  MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){0}, 0, &line);
  MPI_Neighbor_allgatherv(&rank, 1, MPI_INT, got, ones, (int[]){1, 0}, MPI_INT, line);
  CHECK_INTS(got, rank == RANKS - 1 ? -1 : rank + 1, rank - 1);
  MPI_Comm_free(&line);
}

static void groups(void) {
  int ranks[3], result;
  MPI_Group world, even, none;
  MPI_Comm comm;
  MPI_Comm_group(WORLD, &world);
  MPI_Group_range_incl(world, 1, (int[][3]){{2, 0, -2}}, &even);
  MPI_Group_translate_ranks(world, 3, (int[]){0, 1, MPI_PROC_NULL}, even, ranks);
  CHECK_INTS(ranks, 1, MPI_UNDEFINED, MPI_PROC_NULL);
  MPI_Group_difference(even, world, &none);
  CHECK(none == MPI_GROUP_EMPTY);
  MPI_Comm_create(WORLD, even, &comm);
  CHECK((comm == MPI_COMM_NULL) == rank % 2);
  if (comm != MPI_COMM_NULL) {
    MPI_Comm_compare(WORLD, comm, &result);
    CHECK(result == MPI_UNEQUAL);
    MPI_Comm_free(&comm);
  }
  MPI_Group_free(&none);
  MPI_Group_free(&even);
  MPI_Group_free(&world);
  CHECK(none == MPI_GROUP_NULL && comm == MPI_COMM_NULL);
}

static void intercommunicators(void) {
  int odd = rank % 2, got[2] = {-1, -1}, merged_rank, length;
  char name[MPI_MAX_OBJECT_NAME];
  MPI_Comm half, inter, copy, merged;
  MPI_Request request;
  MPI_Comm_split(WORLD, odd, rank, &half);
  MPI_Intercomm_create(half, 0, rank < 2 ? WORLD : MPI_COMM_NULL, !odd, 9, &inter);
  MPI_Comm_idup(inter, &copy, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  int root = odd ? 1 : rank == 2 ? MPI_ROOT : MPI_PROC_NULL;
  MPI_Gatherv(&rank, 1, MPI_INT, got, ones, (int[]){1, 0}, MPI_INT, root, copy);
  CHECK_INTS(got, rank == 2 ? 3 : -1, rank == 2 ? 1 : -1);
  MPI_Intercomm_merge(inter, odd, &merged);
  MPI_Comm_rank(MPI_Comm_f2c(MPI_Comm_c2f(merged)), &merged_rank);
  CHECK(merged_rank == 2 * odd + rank / 2);
  MPI_Comm_set_name(merged, "größe");
  MPI_Comm_get_name(merged, name, &length);
  CHECK(!strcmp(name, "größe") && length == 7);
}

/* Both buffers have one address, and yet no byte is in both. */
static void buffers_that_start_together(void) {
  int all[RANKS + 1], none[RANKS] = {0}, ones[RANKS] = {1, 1, 1, 1}, places[RANKS] = {0, 1, 2, 3};
  MPI_Datatype last;
  MPI_Type_create_indexed_block(1, 1, (int[]){RANKS}, MPI_INT, &last);
  MPI_Type_commit(&last);
  for (int call = 0; call < 4; call++) {
    memset(all, 0, sizeof all);
    all[RANKS] = rank;
    if (call == 0) MPI_Gather(all, 1, last, all, 1, MPI_INT, 0, WORLD);
    if (call == 1) MPI_Gatherv(all, 1, last, all, ones, places, MPI_INT, 0, WORLD);
    if (call == 2) MPI_Allgather(all, 1, last, all, 1, MPI_INT, WORLD);
    if (call == 3) MPI_Allgatherv(all, 1, last, all, ones, places, MPI_INT, WORLD);
    CHECK(rank > 0 || memcmp(all, places, sizeof places) == 0);
  }
  all[RANKS] = -1;
  MPI_Scatter(all, 1, MPI_INT, all, 1, last, 0, WORLD);
  CHECK(all[RANKS] == rank);
  all[RANKS] = -1;
  MPI_Scatterv(all, ones, places, MPI_INT, all, 1, last, 0, WORLD);
  CHECK(all[RANKS] == rank);
  MPI_Alltoallv(all, none, none, MPI_INT, all, none, none, MPI_INT, WORLD);
  MPI_Type_free(&last);
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  forms();
  arguments_that_only_the_root_has();
  arrays();
  buffers_that_start_together();
  neighbours();
  groups();
  intercommunicators();
  return MPI_Finalize();
}
