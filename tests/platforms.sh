#!/usr/bin/env bash
# Build for another platform, and check the counts there. Usage: platforms.sh PYTHON TARGET
# The other Pythons come from conda-forge, through micromamba. README.md lists the other tools.
set -euo pipefail

python=$(realpath --no-symlinks "$1")
export MOVEORDER_TARGET=$2
work=$PWD/build/platforms/$2
prefix=$work/python
version=$("$python" -c 'import sysconfig; print(sysconfig.get_python_version())')
pip=("$python" -m pip --disable-pip-version-check -qq)
own_path=${PYTHONPATH-}
wheels=()
linking=()

get_python() {
    test -d "$prefix" || micromamba create -qy -p "$prefix" -c conda-forge "$@"
}

case $2 in
clang)
    export CC=clang LDSHARED="clang -shared"
    run=("$python")
    ;;
newest-python)
    get_python python pip
    python=$prefix/bin/python
    pip=("$python" -m pip --disable-pip-version-check -qq)
    "${pip[@]}" install Cython setuptools
    run=("$python")
    ;;
arm64)
    get_python --platform linux-aarch64 "python=$version"
    export CC=aarch64-linux-gnu-gcc LDSHARED="aarch64-linux-gnu-gcc -shared"
    export CPPFLAGS="-I$prefix/include/python$version" SETUPTOOLS_EXT_SUFFIX=.so
    wheels=(--platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64)
    run=(qemu-aarch64 -L /usr/aarch64-linux-gnu "$prefix/bin/python")
    ;;
windows)
    get_python --platform win-64 "python=$version"
    export CC=x86_64-w64-mingw32-gcc CXX=x86_64-w64-mingw32-g++
    export LDSHARED="$CXX -shared -static" LDCXXSHARED="$CXX -shared -static"
    export CPPFLAGS="-I$prefix/include -DMS_WIN64" SETUPTOOLS_EXT_SUFFIX=.pyd
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEPATH=$prefix/Library/bin
    # Wine 8 lacks parts of the C runtime that NumPy needs, and one function that pydantic needs.
    export WINEDLLOVERRIDES=ucrtbase=n,b
    echo 'char SystemFunction036(void *, int); int ProcessPrng(void *to, long long size) { return SystemFunction036(to, size); }' |
        $CC -shared -x c - -o "$prefix/bcryptprimitives.dll"
    wine winecfg -v win10
    linking=(--link-objects "$prefix/python${version/./}.dll")
    wheels=(--platform win_amd64)
    # Under Wine, Python starts only if its three streams are pipes.
    in_wine() { true | wine "$@" 2>&1 | cat; }
    run=(in_wine "$prefix/python.exe")
    ;;
*)
    echo "unknown target: $2" >&2
    exit 2
    ;;
esac

site=$work/site
if ! test -d "$site"; then
    # pip judges a library's conditions by this system, so what Windows adds is named here.
    "$python" -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' |
        "${pip[@]}" install --no-compile --only-binary :all: "${wheels[@]}" --target "$site" \
            -r /dev/stdin pytest colorama tzdata
fi
rm -rf "$site"/moveorder*
"$python" setup.py -q build_py --build-lib "$site" build_ext --build-lib "$site" "${linking[@]}" \
    egg_info --egg-base "$site"

export PYTHONPATH=$site
"${run[@]}" -c 'import sys, moveorder_engines.core as core; print(sys.version, core.COMPILER, core.__file__)'
"${run[@]}" -m pytest -q -p no:cacheprovider tests/core/test_{reference,signatures}.py -m "not slow"

[[ $2 == arm64 ]] && exit # qemu cannot start the workers that an experiment needs

rm -rf "$work"/{there,here}
"${run[@]}" -m moveorder run quick --out "build/platforms/$2/there" | tail -n 2
PYTHONPATH=$own_path "$1" -m moveorder run quick --no-figures --out "$work/here" > /dev/null
cmp "$work"/{there,here}/trials.csv
