! Fortran's types, constants and callbacks, through the library's own libmpifort.
subroutine multiply(from, to, length, type)
  integer :: length, type, from(length), to(length)
  to = to * from
end subroutine

program kinds
  implicit none
  include 'mpif.h'
  external multiply
  integer :: error, rank, size, op, product, status(MPI_STATUS_SIZE), count
  integer(MPI_ADDRESS_KIND) :: tags
  logical :: found
  complex(8) :: z(1)
  character(5) :: word

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, size, error)
  z = cmplx(1, rank, 8)
  call MPI_Allreduce(MPI_IN_PLACE, z, 1, MPI_DOUBLE_COMPLEX, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Op_create(multiply, .true., op, error)
  call MPI_Reduce(rank + 2, product, 1, MPI_INTEGER, op, 0, MPI_COMM_WORLD, error)
  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, tags, found, error)
  if (rank == size - 1) call MPI_Send('hello', 5, MPI_CHARACTER, 0, 9, MPI_COMM_WORLD, error)
  if (rank == 0) then
    call MPI_Recv(word, 5, MPI_CHARACTER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, status, error)
    call MPI_Get_count(status, MPI_CHARACTER, count, error)
    print '(2F4.1, I2, L2, 1X, A, 3I2)', z, product, found .and. tags >= 32767, word, &
      status(MPI_SOURCE), status(MPI_TAG), count
  end if
  call MPI_Finalize(error)
end program
