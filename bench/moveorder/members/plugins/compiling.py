"""Compiles a plug-in written in Cython, once for each source and each build of the core."""

import importlib.util
import os
import platform
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from types import ModuleType

import moveorder_engines
from moveorder.errors import InputError, import_extra
from moveorder.members.plugins.revision import digest

CORE = Path(moveorder_engines.__file__).parent
SUFFIX = sysconfig.get_config_var("EXT_SUFFIX")

_SETUP = """
import sys
from Cython.Build import cythonize
from setuptools import Extension, setup

name, source, root = sys.argv[1:]
flags = ["-O3", "-g0", "-fno-strict-aliasing", "-Wno-psabi"]
extension = Extension(name, [source], include_dirs=[root], extra_compile_args=flags)
directives = {
    "language_level": 3, "auto_pickle": False, "boundscheck": False, "wraparound": False,
    "cdivision": True,
}
modules = cythonize([extension], include_path=[root], compiler_directives=directives, quiet=True)
setup(ext_modules=modules, script_args=["-q", "build_ext", "--inplace"])
"""


def import_cython(path: Path, content: bytes) -> ModuleType:
    contracts = [file.read_bytes() for file in sorted(CORE.rglob("*.pxd"))]
    name = f"moveorder_plugin_{digest(content, platform.machine(), *contracts)}"
    if name not in sys.modules:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "moveorder"
        library = cache / f"{name}{SUFFIX}"
        if not library.exists():
            _compile(path, content, name, library)
        found = importlib.util.spec_from_file_location(name, library)
        assert found is not None and found.loader is not None
        module = importlib.util.module_from_spec(found)
        found.loader.exec_module(module)
        vars(module)["__source_digest__"] = digest(content)
        sys.modules[name] = module
    return sys.modules[name]


def _compile(path: Path, content: bytes, name: str, library: Path) -> None:
    for tool in ("Cython", "setuptools"):
        import_extra(tool, "cython", f"The plug-in {path.name}")
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=library.parent) as folder:
        Path(folder, "plugin.pyx").write_bytes(content)
        command = [sys.executable, "-c", _SETUP, name, "plugin.pyx", str(CORE.parent)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            said = done.stderr.split("Traceback (most recent")[0].strip() or done.stderr
            raise InputError(f"{path} does not compile:\n{said.replace('plugin.pyx', path.name)}")
        Path(folder, library.name).replace(library)
