"""Spawns two of itself, and sums the ranks of parents and children. Argument: a file to wait for."""
import os
import sys
import time

from mpi4py import MPI

world = MPI.COMM_WORLD
other = MPI.Comm.Get_parent()
is_child = other != MPI.COMM_NULL
if not is_child:
    sharing = world.Split_type(MPI.COMM_TYPE_SHARED).size
    if world.rank == 0:
        library = MPI.Get_library_version().split(".")[0].replace(" v", " ")
        print("%s sharing %d" % (library, sharing), flush=True)
    while sys.argv[1:] and not os.path.exists(sys.argv[1]):
        time.sleep(0.1)
    other = world.Spawn(sys.executable, [__file__], maxprocs=2)
family = other.Merge(is_child)
total = family.allreduce(family.rank)
if family.rank == 0:
    print("size %d sum %d" % (family.size, total))
family.Free()
other.Disconnect()
