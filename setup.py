"""Finds the packages and compiles the Cython core. Everything else is in pyproject.toml."""

import gc
import os
import platform
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

ROOT = Path("engines")
PACKAGE = ROOT / "moveorder_engines"
SANITIZE = os.environ.get("MOVEORDER_SANITIZE") == "1"
BUILD = Path("build/sanitize" if SANITIZE else "build/release")
CORES = os.cpu_count() or 1
# Names a build for another compiler or system, which shares only the generated C with this one.
TARGET = os.environ.get("MOVEORDER_TARGET", "")
# Microsoft's compiler lacks the GNU extensions, and MinGW misaligns their vectors on the stack.
STANDARD_CPP = sys.platform == "win32" or TARGET == "windows"

# Compiled a second time for x86-64-v3. Nothing may cimport these: there are two of each.
HOT_MODULES = [
    "evaluations/*_features.pyx",
    "evaluations/future_mobility.pyx",
    "evaluations/patterns.pyx",
    "games/*.pyx",
    "search/alpha_beta.pyx",
]
X86_64_V3 = "-march=x86-64-v3"
# A node is quickest as one function, which is slow to compile. Clang ignores these limits.
INLINING = ["--param=max-inline-insns-single=2000", "--param=inline-unit-growth=300"]
INLINING += ["--param=large-function-growth=1000", "-Wno-unused-command-line-argument"]

# Every extension repeats Cython's boilerplate, so the modules of each of these folders are
# compiled as one, and share a namespace. One with a .pxd or .pyi is imported by name, so stays out.
BUNDLED_FOLDERS = ["adapters", "orderings", "search", "selectivities"]

FLAGS = ["-O3", "-g0", "-fno-strict-aliasing", "-fvisibility=hidden", "-fno-wrapv"]
FLAGS += ["-Wno-psabi", "-Wno-unused-function"]  # Cython writes each variant of a fused function
FLAGS += ["-Wno-bitwise-instead-of-logical"]  # the core joins tests so, to save branches
FLAGS += ['-DMO_GLUE=__attribute__((optimize("Og")))', "-Wno-attributes"]  # Clang ignores it
# Neighbouring fields that are written as one vector are slow to read back one by one.
FLAGS += ["-fno-tree-slp-vectorize"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
if SANITIZE:
    FLAGS += ["-O1", "-g1", "-UNDEBUG", *SANITIZERS]
    INLINING = []
if STANDARD_CPP:
    FLAGS += ["-std=c++20", "-DMO_STANDARD_CPP", "-Wno-deprecated-enum-float-conversion"]
MSVC_FLAGS = ["/O2", "/std:c++20", "/utf-8", "/bigobj", "/DMO_GLUE="]

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "binding": False,
    "boundscheck": SANITIZE,
    "cdivision": True,
    "wraparound": False,
}

# Most of the C is glue, which spends its time inside Python: what returns an object, the `def`s,
# types and imports, and Cython's helpers. Optimising it fully would double the build.
GLUE = re.compile(
    r"^static (?!CYTHON_INLINE|MO_GLUE)"
    r"(?=PyObject \*\w+\(|[\w *]*\b(?:__pyx_(?:pf|pw|tp|pymod)|__Pyx)_\w+\()",
    re.MULTILINE,
)
HOT_GLUE = ["adapters.bundle", "dice", "game"]  # these run for each move of a plug-in or a match


def extension(name: str, source: Path, *flags: str) -> Extension:
    return Extension(
        f"{PACKAGE.name}.{name}",
        [str(source)],
        language="c++" if STANDARD_CPP else "c",
        include_dirs=[str(ROOT)],
        depends=[str(header) for header in PACKAGE.glob("*.h")],
        extra_compile_args=[*FLAGS, *flags],
        extra_link_args=SANITIZERS if SANITIZE else [],
    )


def including(name: str, sources: list[Path], *flags: str) -> Extension:
    """An extension whose source only includes others."""
    stub = BUILD / "stubs" / f"{name.replace('.', '_')}.pyx"
    text = "".join(f'include "{source.relative_to(ROOT).as_posix()}"\n' for source in sources)
    if not stub.exists() or stub.read_text() != text:
        stub.parent.mkdir(parents=True, exist_ok=True)
        stub.write_text(text)
    return extension(name, stub, *flags)


def name_of(source: Path, separator: str = ".") -> str:
    return separator.join(source.relative_to(PACKAGE).with_suffix("").parts)


def compiles_for_x86_64_v3() -> bool:
    """GCC knows the flag from version 11, and Clang from 12."""
    if STANDARD_CPP or platform.machine() != "x86_64" or "universal" in sysconfig.get_platform():
        return False
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC")
    trial = f"{compiler} {X86_64_V3} -E -x c {os.devnull}"
    return subprocess.run(trial, shell=True, capture_output=True).returncode == 0


def extensions() -> list[Extension]:
    hot = [source for pattern in HOT_MODULES for source in sorted(PACKAGE.glob(pattern))]
    alone = sorted(PACKAGE.rglob("*.pyx"))
    found = []
    for folder in BUNDLED_FOLDERS:
        bundled = [
            source
            for source in sorted(PACKAGE.glob(f"{folder}/*.pyx"))
            if source not in hot
            and not any(source.with_suffix(suffix).exists() for suffix in (".pxd", ".pyi"))
        ]
        alone = [source for source in alone if source not in bundled]
        found.append(including(f"{folder}.bundle", bundled))
    if compiles_for_x86_64_v3():
        found += [
            including(f"x86_64_v3.{name_of(one, '_')}", [one], X86_64_V3, *INLINING) for one in hot
        ]
    return found + [extension(name_of(source), source) for source in alone]


def mark_glue(source: Path) -> None:
    marked, count = GLUE.subn("static MO_GLUE ", source.read_text(encoding="utf-8"))
    if count:
        source.write_text(marked, encoding="utf-8")


class BuildCore(build_ext):
    def build_extensions(self) -> None:
        from Cython.Build import cythonize  # slow to import, and pip runs this file several times

        gc.set_threshold(100_000)  # Cython makes many objects and little garbage: a third quicker
        translated = cythonize(
            self.extensions,
            include_path=[str(ROOT)],
            build_dir=str(BUILD / "c"),
            compiler_directives=DIRECTIVES,
            nthreads=CORES,
            quiet=True,
        )
        for module, in_c in zip(self.extensions, translated, strict=True):
            module.sources = in_c.sources
            if self.compiler.compiler_type == "msvc":
                module.extra_compile_args = MSVC_FLAGS
            if module.name.partition(".")[2] not in HOT_GLUE:
                mark_glue(Path(*in_c.sources))

        # An editable install builds in a new folder each time, where nothing would be up to date.
        wanted, self.build_lib = self.build_lib, str(BUILD / TARGET / "extensions")
        super().build_extensions()
        kept, self.build_lib = self.build_lib, wanted
        for module in self.extensions:
            file = self.get_ext_filename(module.name)
            Path(wanted, file).parent.mkdir(parents=True, exist_ok=True)
            self.copy_file(str(Path(kept, file)), str(Path(wanted, file)))


if __name__ == "__main__":
    setup(
        packages=[*find_packages("bench"), *find_packages("engines"), "moveorder.shipped"],
        ext_modules=extensions(),
        cmdclass={"build_ext": BuildCore},
        options={"build": {"build_base": str(BUILD / TARGET)}, "build_ext": {"parallel": CORES}},
    )
