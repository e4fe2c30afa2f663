"""The one seeded generator: SplitMix64, the same on every machine and in every Python."""

from libc.stdint cimport uint64_t

from moveorder_engines.bits cimport mix


cdef class Dice:
    """Draws that depend only on the keys, and are the same on every machine."""

    cdef public uint64_t state

    def __init__(self, *keys):
        self.seed(*keys)

    def seed(self, *keys):
        self.state = 0
        for key in keys:
            self.state = mix(self.state ^ <uint64_t>(key & 0xFFFFFFFFFFFFFFFF))

    cpdef uint64_t draw(self):
        self.state += 0x9E3779B97F4A7C15ULL
        return mix(self.state)

    def below(self, bound):
        return <object>self.draw() * bound >> 64

    def uniform(self):
        return (self.draw() >> 11) / 9007199254740992.0

    def pick(self, options):
        if not options:
            raise IndexError("there is nothing to pick from")
        return options[self.draw() % <uint64_t>len(options)]
