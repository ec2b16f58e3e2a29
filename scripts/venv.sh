# Shared by scripts/run and scripts/test. On Windows they run in Git Bash.
root=$(cd "$(dirname "$0")/.." && pwd)

case $(uname) in
MINGW* | MSYS* | CYGWIN*) python=${PYTHON:-python} programs=Scripts ;;
*) python=${PYTHON:-python3} programs=bin ;;
esac

# make_venv FOLDER EXTRAS [PACKAGE]: sets $bin, and installs only when pyproject.toml or $PYTHON has changed.
# PACKAGE is installed without its dependencies.
make_venv() {
    bin="$root/$1/$programs"
    stamp="$root/$1/installed-from"
    wanted="$root $(cksum <"$root/pyproject.toml")${PYTHON:+ $PYTHON}"
    [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    if ! command -v "$python" >/dev/null; then
        echo "$python was not found; install Python 3.11 to 3.14, or name it in the PYTHON variable." >&2
        exit 1
    fi
    "$python" "$root/scripts/check_python.py" || exit 1
    echo "Setting up $1; this happens once." >&2
    "$python" -m venv --clear "$root/$1" >&2
    pip_install --prefer-binary --editable ".$2"
    [ -z "${3:-}" ] || pip_install --no-deps "$3"
    echo "$wanted" >"$stamp"
}

pip_install() {
    (cd "$root" && "$bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2)
}
