"""The Cython core: games, evaluations, orderings and searches. Use it through `moveorder`."""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

PORTABLE = "portable"
X86_64_V3 = "x86-64-v3"


@cache
def builds() -> tuple[str, ...]:
    """The builds of the hot modules that run on this CPU, slowest first."""
    from moveorder_engines.core import cpu_has_x86_64_v3

    if cpu_has_x86_64_v3() and find_spec(f"{__name__}.x86_64_v3.search_alpha_beta"):
        return PORTABLE, X86_64_V3
    return (PORTABLE,)


def chosen_build() -> str:
    return PORTABLE if os.environ.get("MOVEORDER_CPU") == PORTABLE else builds()[-1]


@cache
def load(module: str, build: str | None = None) -> ModuleType:
    """Import a module of the core, such as `games.othello`, in the build for this CPU.

    For a module that setup.py has compiled together with its neighbours, this gives their bundle.
    """
    if (build or chosen_build()) == X86_64_V3:
        twin = f"{__name__}.x86_64_v3.{module.replace('.', '_')}"
        if find_spec(twin):
            return import_module(twin)
    name = f"{__name__}.{module}"
    return import_module(name if find_spec(name) else f"{name.rpartition('.')[0]}.bundle")
