/* Variables, and a callback, that programs and MPICH's Fortran bindings expect of the library. */
#pragma GCC visibility push(default)
#include "mpi.h"

/* The bindings set these as they start. */
MPI_Fint *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE;

/* Fortran 2008's MPI_STATUS_IGNORE and MPI_STATUSES_IGNORE are bound to these names. */
MPI_F08_status MPIR_F08_MPI_STATUS_IGNORE_OBJ, MPIR_F08_MPI_STATUSES_IGNORE_OBJ[1];
MPI_F08_status *MPI_F08_STATUS_IGNORE = &MPIR_F08_MPI_STATUS_IGNORE_OBJ;
MPI_F08_status *MPI_F08_STATUSES_IGNORE = MPIR_F08_MPI_STATUSES_IGNORE_OBJ;

int MPIR_fortran_true = 1, MPIR_fortran_false = 0;

int MPIR_Dup_fn(MPI_Comm comm, int key, void *state, void *in, void *out, int *flag) {
  (void) comm, (void) key, (void) state;
  *(void **) out = in;
  *flag = 1;
  return MPI_SUCCESS;
}
