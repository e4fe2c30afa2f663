"""Memory and errors for every member, and the core's constants for Python."""

from libc.stdlib cimport calloc, free

from moveorder_engines.bits cimport runs_x86_64_v3


cdef extern from *:
    """
    static _Thread_local int64_t mo_python_work;
    """
    int64_t mo_python_work
    const char* compiler_version "__VERSION__"


DEEPEST = MAX_DEPTH
LARGEST_EVALUATION = MAX_EVALUATION
WIN_VALUE = WIN
WINDOW_END = INFINITE
DRAWN = DRAW
PASS_IDENTITY = IDENTITY_MASK
COMPILER = compiler_version.decode()


def cpu_has_x86_64_v3():
    return runs_x86_64_v3()


cdef int64_t* python_work() noexcept nogil:
    return &mo_python_work


cdef class Block:
    cdef void* start

    def __dealloc__(self):
        free(self.start)


cdef class Member:
    def __cinit__(self):
        self.blocks = []

    cdef void* allocate(self, size_t size) except NULL:
        cdef Block block = Block()
        block.start = calloc(max(size, <size_t>1), 1)
        if block.start == NULL:
            raise MemoryError(f"cannot allocate {size:,} bytes")
        self.blocks.append(block)
        return block.start

    cdef int raise_error(self) except -1:
        error, self.error = self.error, None
        if error is not None:
            raise error
        return 0
