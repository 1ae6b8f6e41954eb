#!/usr/bin/env bash
# Install a wheel with no extras, and use it in an empty folder, however it was installed.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir "$scratch/source" "$scratch/empty"
cp -r "$checkout"/{algorithms,lowerbounds,reports,verify,pyproject.toml,README.md} "$scratch/source"
python=$("${PYTHON:-python3}" -c "import sys; print(sys.executable)")
"$python" -m venv "$scratch/venv"
export PATH="$scratch/venv/bin:$PATH"
pip wheel --quiet --no-deps --wheel-dir "$scratch" "$scratch/source"
rm -r "$scratch/source"
pip install --quiet "$scratch"/clusterproof-*.whl
cd "$scratch/empty"

expect() {
    local code=0
    clusterproof "${@:2}" >output.txt 2>&1 || code=$?
    if [ "$code" != "$1" ] || grep -q Traceback output.txt; then
        cat output.txt
        echo "clusterproof ${*:2} exited with $code, not $1" >&2
        exit 1
    fi
}

# A user's own modules may have the names of our folders.
touch algorithms.py verify.py reports.py
cat >mine.py <<'END'
from clusterproof.algorithms import split_rule

peel = split_rule(lambda cluster: (cluster[:1], cluster[1:]))
END

expect 1 worst-case mine.py:peel intervals m=2..6 k=2 --bound m --plot a.png --save a.json
expect 0 recheck a.json --code mine.py:peel
expect 0 optimal parities n=3 --max-clusters 3
expect 0 axioms single-linkage k=2 --points 3 --only consistency
expect 0 check disjunctions/theorem-2 --save proof.json --report site
test -s site/index.html
expect 3 recheck proof.json
expect 2 axioms sklearn.cluster:DBSCAN
expect 2 worst-case singletons intervals m=3 k=2 --scheduler tcp://127.0.0.1:1
grep -q "dask extra" output.txt

# The same packages, moved to where other kinds of install put them.
searches() {
    expect 1 worst-case mine.py:peel intervals m=5 k=2 --bound m
    expect 0 axioms single-linkage k=2 --points 3 --only consistency --oracle sampling
}
site() { "$1" -c "import sysconfig; print(sysconfig.get_path('purelib'))"; }
packages=$(site python)

# Behind a .pth file, as with uv run --with.
"$python" -m venv --without-pip "$scratch/overlay"
echo "$packages" >"$(site "$scratch/overlay/bin/python")/overlay.pth"
clusterproof() { "$scratch/overlay/bin/python" "$scratch/venv/bin/clusterproof" "$@"; }
searches

# In the user's site. Only an environment that sees the system's packages has one.
"$python" -m venv --without-pip --system-site-packages "$scratch/system"
export PYTHONUSERBASE="$scratch/user"
user_site=$("$scratch/system/bin/python" -c "import site; print(site.getusersitepackages())")
pip uninstall --quiet --yes clusterproof
mkdir -p "$(dirname "$user_site")"
mv "$packages" "$user_site"
"$scratch/system/bin/python" -m pip install --quiet --no-warn-script-location --user "$scratch"/clusterproof-*.whl
clusterproof() { "$PYTHONUSERBASE/bin/clusterproof" "$@"; }
searches

# In a plain folder, as with pip install --target.
mv "$user_site" "$scratch/target"
export PYTHONPATH="$scratch/target"
searches

test ! -e .hypothesis
echo "The wheel works."
