"""The x86-64-v3 build is made only by a compiler that can, and run only by a CPU that can."""

import platform
import runpy
import subprocess

import pytest

from support import ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="other CPUs have one build"),
]

# By the x86-64 psABI: the leaf of cpuid, its register, and each feature's bit.
FEATURES = {
    (1, "c"): {"sse3": 0, "ssse3": 9, "fma": 12, "cx16": 13, "sse4.1": 19, "sse4.2": 20}
    | {"movbe": 22, "popcnt": 23, "osxsave": 27, "avx": 28, "f16c": 29},
    (7, "b"): {"bmi1": 3, "avx2": 5, "bmi2": 8},
    (0x80000001, "c"): {"lahf": 0, "lzcnt": 5},
}
CPU_WITHOUT = """
#include <cpuid.h>
#include <stdlib.h>
static char **lacking;
static int answer(unsigned leaf, unsigned *b, unsigned *c) {
    *b = *c = ~0u;
    if (leaf == strtoul(lacking[1], 0, 10)) *(*lacking[2] == 'b' ? b : c) ^= 1u << atoi(lacking[3]);
    return 1;
}
#define __get_cpuid_count(leaf, subleaf, a, b, c, d) answer(leaf, b, c)
#define __builtin_cpu_supports(feature) 1
#include "moveorder_engines/intrinsics.h"
int main(int count, char **arguments) { lacking = arguments; return mo_runs_x86_64_v3(); }
"""


def test_a_cpu_that_lacks_any_feature_gets_the_portable_build(tmp_path):
    compiling = ["cc", "-I", ROOT / "engines", "-x", "c", "-", "-o", tmp_path / "cpu"]
    subprocess.run(compiling, input=CPU_WITHOUT, text=True, check=True)

    def runs_without(*feature):
        return subprocess.run([tmp_path / "cpu", *map(str, feature)]).returncode

    assert runs_without(0, "b", 0)
    assert not [
        name
        for place, bits in FEATURES.items()
        for name, bit in bits.items()
        if runs_without(*place, bit)
    ]


def test_a_compiler_without_the_flag_builds_the_portable_path(tmp_path, monkeypatch):
    def flags_with(script):
        (tmp_path / "cc").write_text(script)
        monkeypatch.setenv("CC", f"sh {tmp_path / 'cc'}")
        modules = runpy.run_path(str(ROOT / "setup.py"))["extensions"]()
        assert "moveorder_engines.search.alpha_beta" in [module.name for module in modules]
        return {flag for module in modules for flag in module.extra_compile_args}

    monkeypatch.chdir(tmp_path)
    (tmp_path / "engines").symlink_to(ROOT / "engines")
    dropped = flags_with("exit 0") - flags_with('case "$*" in *x86-64-v3*) exit 1;; esac')
    assert dropped == {"-march=x86-64-v3", *runpy.run_path(str(ROOT / "setup.py"))["INLINING"]}
