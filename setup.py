"""Finds the packages and compiles the Cython core. Everything else is in pyproject.toml."""

import os
import platform
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

ROOT = Path("engines")
PACKAGE = ROOT / "moveorder_engines"
SANITIZE = os.environ.get("MOVEORDER_SANITIZE") == "1"
BUILD = Path("build/sanitize" if SANITIZE else "build/release")
CORES = os.cpu_count() or 1

# Compiled a second time for x86-64-v3. Nothing may cimport these: there are two of each.
HOT_MODULES = [
    "evaluations/*_features.pyx",
    "evaluations/future_mobility.pyx",
    "games/*.pyx",
    "search/alpha_beta.pyx",
]

FLAGS = ["-O3", "-g0", "-fno-strict-aliasing", "-fvisibility=hidden", "-Wno-psabi"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
if SANITIZE:
    FLAGS += ["-O1", "-g1", "-UNDEBUG", *SANITIZERS]

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "binding": False,
    "boundscheck": SANITIZE,
    "cdivision": True,
    "wraparound": False,
}


def extension(name: str, source: Path, *flags: str) -> Extension:
    return Extension(
        name,
        [str(source)],
        include_dirs=[str(ROOT)],
        depends=[str(PACKAGE / "intrinsics.h")],
        extra_compile_args=[*FLAGS, *flags],
        extra_link_args=SANITIZERS if SANITIZE else [],
    )


def x86_64_v3_twin(source: Path) -> Extension:
    name = "_".join(source.relative_to(PACKAGE).with_suffix("").parts)
    stub = BUILD / "twins" / f"{name}.pyx"
    if not stub.exists():
        stub.parent.mkdir(parents=True, exist_ok=True)
        stub.write_text(f'include "{source.relative_to(ROOT).as_posix()}"\n')
    return extension(f"moveorder_engines.x86_64_v3.{name}", stub, "-march=x86-64-v3")


def extensions() -> list[Extension]:
    found = [
        extension(".".join(source.relative_to(ROOT).with_suffix("").parts), source)
        for source in sorted(PACKAGE.rglob("*.pyx"))
    ]
    if platform.machine() == "x86_64" and "universal" not in sysconfig.get_platform():
        hot = [source for pattern in HOT_MODULES for source in sorted(PACKAGE.glob(pattern))]
        found += [x86_64_v3_twin(source) for source in hot]
    return found


if __name__ == "__main__":
    setup(
        packages=[*find_packages("bench"), *find_packages("engines"), "moveorder.shipped"],
        ext_modules=cythonize(
            extensions(),
            include_path=[str(ROOT)],
            build_dir=str(BUILD / "c"),
            compiler_directives=DIRECTIVES,
            nthreads=CORES,
        ),
        options={"build": {"build_base": str(BUILD)}, "build_ext": {"parallel": CORES}},
    )
