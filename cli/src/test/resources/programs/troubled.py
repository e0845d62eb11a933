"""An MPI program that gets into the trouble that its argument names. The last rank is the odd one."""
import ctypes
import sys
import threading

from mpi4py import MPI

libc = ctypes.CDLL(None)
world = MPI.COMM_WORLD


def exchange():
    world.Recv(bytearray(1), source=0)  # receives


def wait_delicately():
    """Any stop of the thread would make this call fail, with EINTR."""
    libc.epoll_wait(libc.epoll_create1(0), ctypes.create_string_buffer(16), 1, -1)  # sleeps
    sys.exit("disturbed")


trouble = sys.argv[1]
if trouble == "hide" and world.rank == world.size - 1:
    PR_SET_DUMPABLE = 4
    libc.prctl(PR_SET_DUMPABLE, 0)
world.Barrier()
print(f"rank {world.rank} is ready", flush=True)
if trouble == "error":
    if world.rank == world.size - 1:
        raise ValueError("the mesh is tangled")
elif world.rank == 0:
    wait_delicately()
else:
    thread = threading.Thread(target=exchange)
    thread.start()
    thread.join()
