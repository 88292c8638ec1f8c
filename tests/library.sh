# What the test scripts share. A bash script sources it from the root of the checkout, which installs
# nothing: each `need_` function puts what is missing under target/envs.

envs=$PWD/target/envs

# cudarc asks nvcc for the CUDA version, and panics at one that it does not know. It loads each function
# when that is first called, so this version also serves an older driver.
if command -v nvcc >/dev/null; then export CUDARC_CUDA_VERSION=${CUDARC_CUDA_VERSION:-13040}; fi

# step TITLE
step() { printf '\n=== %s (%d s)\n' "$1" "$SECONDS"; }

# fail MESSAGE
fail() {
    echo "$0: $*" >&2
    exit 1
}

# usage ARGUMENTS   Refuses the command line.
usage() {
    echo "usage: $0 $*" >&2
    exit 2
}

# cargo_test ARGUMENT...   `cargo test`, which here fails if it runs or lists no test. One filter that
# matches hides another that does not, so give each a call of its own. The same goes for pytest's paths.
cargo_test() (
    log=$(mktemp)
    trap 'rm -f "$log"' EXIT
    set -o pipefail
    cargo test "$@" | tee "$log" || exit
    grep -Eq '^test result: .* [1-9][0-9]* passed|: test$' "$log" || fail "no test matches: cargo test $*"
)

# together FIRST SECOND   Runs two commands at once, since most steps keep only one core busy. What the
# second prints comes after what the first does. It fails if either does, once both have ended.
together() {
    local log first second failed=()
    log=$(mktemp)
    "$1" &
    first=$!
    "$2" >"$log" 2>&1 &
    second=$!
    # A script's background jobs ignore Ctrl-C.
    trap 'kill 0' INT
    wait $first || failed+=("$1")
    wait $second || failed+=("$2")
    trap - INT
    step "Meanwhile: $2"
    cat "$log"
    rm "$log"
    ((${#failed[@]} == 0)) || fail "this failed: ${failed[*]}"
}

# Sets UV, and sets PYTHON and PYO3_PYTHON to an environment that may have no packages yet.
need_python() {
    export UV=$envs/uv/bin/uv PYTHON=$envs/main/bin/python PYO3_PYTHON=$envs/main/bin/python
    if [ ! -x "$UV" ]; then
        python3 -m venv "$envs/uv"
        "$envs/uv/bin/pip" install --quiet --disable-pip-version-check uv
    fi
    [ -x "$PYTHON" ] || "$UV" venv --quiet --python python3 "$envs/main"
}

# need_packages NAME...   Installs them for PYTHON, in the versions that tests/requirements.txt allows.
need_packages() {
    need_python
    "$UV" pip install --quiet --python "$PYTHON" --constraint tests/requirements.txt "$@"
}

# About 6 GB.
need_all_packages() { need_packages --requirement tests/requirements.txt; }

# Sets DLPACK_INCLUDE to a folder with the official header, unless it is set.
need_header() {
    [ -z "${DLPACK_INCLUDE:-}" ] || return 0
    need_packages apache-tvm-ffi
    DLPACK_INCLUDE=$("$PYTHON" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')/tvm_ffi/include
    export DLPACK_INCLUDE
}

# python_target INTERPRETER   Prints the target folder of its ABI. With one for all, PyO3 would be rebuilt
# on every switch.
python_target() {
    echo "$PWD/target/python/$("$1" -c 'import sysconfig; print(sysconfig.get_config_var("SOABI"))')"
}

# for_python INTERPRETER COMMAND...   Runs a command that builds an extension module, in that folder.
for_python() {
    PYO3_PYTHON=$("$1" -c 'import os, sys; print(os.path.realpath(sys.executable))') \
    PYO3_BUILD_EXTENSION_MODULE=1 CARGO_TARGET_DIR=$(python_target "$1") "${@:2}"
}

# need_conda NAME ARGUMENT...   Installs packages from conda-forge into target/envs/NAME.
need_conda() {
    [ ! -d "$envs/$1/conda-meta" ] || return 0
    command -v micromamba >/dev/null || fail "micromamba is needed to install $1: install it, and put it on PATH"
    micromamba create --quiet --yes --channel conda-forge --prefix "$envs/$1" "${@:2}"
}

# Lets `-Zbuild-std` work on this compiler, with its own copy of the library's source if it has one.
need_std_source() {
    export RUSTC_BOOTSTRAP=1
    [ ! -d "$(rustc --print sysroot)/lib/rustlib/src/rust/library" ] || return 0
    local version
    version=$(rustc --version | cut -d ' ' -f 2)
    need_conda "rust-src-$version" --no-deps "rust-src=$version"
    export __CARGO_TESTS_ONLY_SRC_ROOT=$envs/rust-src-$version/lib/rustlib/src/rust/library
}
