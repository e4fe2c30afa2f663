#!/usr/bin/env bash
# Run with the oldest version of each library that pyproject.toml allows. Usage: lowest.sh PYTHON
set -euo pipefail

python=$(realpath --no-symlinks "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$python" - > "$scratch/lowest.txt" << 'END'
import tomllib

with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
extras = project["optional-dependencies"]
for needs in project["dependencies"], *(extras[name] for name in extras.keys() - {"dev", "docs", "speed", "wheel"}):
    print(*(need.replace(">=", "==") for need in needs), sep="\n")
END

# The core is taken from build/, so nothing is compiled.
"$python" -m pip wheel -qq --no-build-isolation --no-deps --wheel-dir "$scratch" .
"$python" -m venv "$scratch/venv"
"$scratch/venv/bin/pip" install -qq --disable-pip-version-check --no-compile \
    "$scratch"/*.whl -r "$scratch/lowest.txt" httpx hypothesis playwright pytest

"$scratch/venv/bin/moveorder" run quick --out "$scratch/old" > /dev/null
"$python" -m moveorder run quick --no-figures --out "$scratch/new" > /dev/null
diff "$scratch/old/tables.md" "$scratch/new/tables.md"
"$scratch/venv/bin/moveorder" search --help | grep -F ' [required]' # not escaped, as \[required]

"$scratch/venv/bin/pytest" -q tests/cli tests/config tests/jobs/test_{cluster,resuming}.py \
    tests/formats/test_writing.py tests/studies/learn/test_methods.py tests/web/test_server.py
