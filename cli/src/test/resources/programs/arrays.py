"""mpi4py's objects, buffers and callbacks, beside Python's own handler of faults."""
import ctypes
import faulthandler
import subprocess
import sys
from array import array

from mpi4py import MPI

faulthandler.enable()
world = MPI.COMM_WORLD


def multiply(source, target, datatype):
    memoryview(target).cast("d")[0] *= memoryview(source).cast("d")[0]


product = array("d", [world.rank + 2])
world.Allreduce(MPI.IN_PLACE, product, MPI.Op.Create(multiply, commute=True))
names = world.gather({"rank": world.rank})
try:
    world.send(1, dest=world.size)
except MPI.Exception as error:
    refused = error.Get_error_class() == MPI.ERR_RANK
child = subprocess.check_output(["echo", "child"], text=True).strip()
if world.rank == 0:
    print(MPI.Get_library_version().split()[0], product[0], names, refused, child, flush=True)
    if sys.argv[1:] == ["crash"]:
        ctypes.string_at(8)
