# Sourced by the scripts that need Python. Makes the environment under target/ if it is missing or
# out of date, and sets UV, PYTHON, PYO3_PYTHON and DLPACK_INCLUDE.

envs="$PWD/target/envs"
export UV="$envs/uv/bin/uv" PYTHON="$envs/main/bin/python"

if [ ! -x "$UV" ]; then
    python3 -m venv "$envs/uv"
    "$envs/uv/bin/pip" install --quiet --disable-pip-version-check uv
fi
[ -x "$PYTHON" ] || "$UV" venv --quiet --python python3 "$envs/main"
"$UV" pip install --quiet --python "$PYTHON" -r tests/requirements.txt

export PYO3_PYTHON="$PYTHON"
DLPACK_INCLUDE="$("$PYTHON" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')/tvm_ffi/include"
export DLPACK_INCLUDE

step() { printf '\n=== %s (%d s)\n' "$1" "$SECONDS"; }
