#!/usr/bin/env bash
# Install the last commit as users do, and run it away from the checkout. Usage: install.sh PYTHON
set -euo pipefail

python=$(realpath --no-symlinks "$1")
checkout=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone --quiet "$checkout" source
"$python" -m build --outdir dist source > build.log 2>&1 || { cat build.log; exit 1; }

number=0
for package in dist/*.whl "git+file://$checkout"; do
    environment=venv-$((++number))
    "$python" -m venv "$environment"
    "$environment/bin/pip" install -qq --disable-pip-version-check "$package"
    "$environment/bin/moveorder" run quick --out "quick-$number" | tail -n 2
    test -s "quick-$number/report.html"
done
cmp quick-1/trials.csv quick-2/trials.csv

# Without extras, chess still works from FEN, and what needs one says how to get it.
venv-1/bin/moveorder perft chess --depth 3 | grep -x 8902
if venv-1/bin/moveorder run quick --scheduler tcp://127.0.0.1:1 2> refusal.txt; then exit 1; fi
grep -F 'moveorder[cluster]' refusal.txt

# A Cython plug-in compiles against the installed contracts.
venv-1/bin/pip install -qq --disable-pip-version-check "$(echo dist/*.whl)[cython]"
venv-1/bin/moveorder new ordering compiled --cython
XDG_CACHE_HOME=$scratch venv-1/bin/moveorder search othello --depth 4 --plugin compiled.pyx --ordering compiled --json
