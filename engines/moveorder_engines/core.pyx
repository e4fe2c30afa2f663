"""Memory and errors for every member, and the core's constants for Python."""

from libc.stdlib cimport calloc, free
from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap

from moveorder_engines.bits cimport runs_x86_64_v3


cdef extern from *:
    """
    static _Thread_local int64_t mo_python_work;
    #if defined(__SANITIZE_ADDRESS__) /* which watches only what calloc gives */
    #define MO_LARGE_BLOCK SIZE_MAX
    #else
    #define MO_LARGE_BLOCK (1 << 20)
    #endif
    """
    const size_t LARGE_BLOCK "MO_LARGE_BLOCK"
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
    """A large one is mapped, so that it costs only the pages in use: calloc may clear them all."""

    cdef void* start
    cdef size_t size

    def __cinit__(self, size_t size):
        self.size = size
        if size < LARGE_BLOCK:
            self.start = calloc(max(size, <size_t>1), 1)
        else:
            self.start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
        if self.start == NULL or self.start == MAP_FAILED:
            raise MemoryError(f"cannot allocate {size:,} bytes")

    def __dealloc__(self):
        if self.size < LARGE_BLOCK:
            free(self.start)
        elif self.start != MAP_FAILED:
            munmap(self.start, self.size)


cdef class Member:
    def __cinit__(self):
        self.blocks = []

    cdef void* allocate(self, size_t size) except NULL:
        cdef Block block = Block(size)
        self.blocks.append(block)
        return block.start

    cdef int raise_error(self) except -1:
        error, self.error = self.error, None
        if error is not None:
            raise error
        return 0
