# Shared by scripts/run and scripts/test.
root=$(cd "$(dirname "$0")/.." && pwd)

# make_venv FOLDER EXTRAS [PACKAGE]: sets $bin, and installs only when pyproject.toml has changed.
# PACKAGE is installed without its dependencies.
make_venv() {
    bin="$root/$1/bin"
    stamp="$root/$1/installed-from"
    wanted="$root $(cksum <"$root/pyproject.toml")"
    [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "knuckle needs Python 3.11 or newer. Install it, or name it in the PYTHON variable." >&2
        exit 1
    fi
    echo "Setting up $1; this happens once." >&2
    "$python" -m venv --clear "$root/$1" >&2
    "$bin/python" -m pip install --quiet --disable-pip-version-check --prefer-binary --editable "$root$2" >&2
    [ -z "${3:-}" ] || "$bin/python" -m pip install --quiet --disable-pip-version-check --no-deps "$3" >&2
    echo "$wanted" >"$stamp"
}
