#!/usr/bin/env bash
# Install as users do, and run away from the checkout. Usage: install.sh PYTHON WHEEL
set -euo pipefail

python=$(realpath --no-symlinks "$1")
wheel=$(realpath "$2")
checkout=$(git rev-parse --show-toplevel)
trials=${TRIALS:-2} # all 50 take minutes
install=(install -qq --disable-pip-version-check --no-compile)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

[[ $wheel == *manylinux* ]]
"$python" -m venv venv-1
CC=false venv-1/bin/pip "${install[@]}" --only-binary :all: "$wheel"

"$python" -m venv venv-2
venv-2/bin/pip "${install[@]}" "git+file://$checkout"

figures=()
for venv in venv-1 venv-2; do
    # The first trials of each case give the very rows that are shipped.
    CC=false $venv/bin/moveorder run paper --trials "$trials" --out $venv.paper "${figures[@]}" | tail -n 2
    test -s $venv.paper/report.html
    (($(wc -l < $venv.paper/trials.csv) == 1 + 48 * trials))
    if grep -vxFf "$checkout/results/paper/trials.csv" $venv.paper/trials.csv; then exit 1; fi

    $venv/bin/moveorder benchmark "killer(slots=3)" --track engine --game othello \
        --out $venv.benchmark --no-figures --json > $venv.json
    grep -qF 'moveorder-1-' $venv.json
    figures=(--no-figures) # drawing them once will do
done

# Without extras, chess still works from FEN, and what needs one says how to get it.
venv-1/bin/moveorder perft chess --depth 3 | grep -x 8902
if venv-1/bin/moveorder run quick --scheduler tcp://127.0.0.1:1 2> refusal.txt; then exit 1; fi
grep -F 'moveorder[cluster]' refusal.txt

# A Cython plug-in compiles against the installed contracts.
venv-1/bin/pip "${install[@]}" "$wheel[cython]"
venv-1/bin/moveorder new ordering compiled --cython
XDG_CACHE_HOME=$scratch venv-1/bin/moveorder search othello --depth 4 --plugin compiled.pyx --ordering compiled --json
