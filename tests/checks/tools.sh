# Sourced by the checkers. Tools that rustup may lack come from conda-forge, into target/envs.

# conda NAME ARGUMENT...   Installs packages into target/envs/NAME, unless they are there.
conda() {
    [ -d "target/envs/$1/conda-meta" ] && return
    command -v micromamba >/dev/null || { echo "this check needs micromamba on PATH" >&2; exit 1; }
    micromamba create --quiet --yes --channel conda-forge --prefix "$PWD/target/envs/$1" "${@:2}"
}

# Lets `-Zbuild-std` work on this compiler, with its own copy of the library's source if it has one.
allow_build_std() {
    export RUSTC_BOOTSTRAP=1
    [ -d "$(rustc --print sysroot)/lib/rustlib/src/rust/library" ] && return
    local version
    version=$(rustc --version | cut -d ' ' -f 2)
    conda "rust-src-$version" --no-deps "rust-src=$version"
    export __CARGO_TESTS_ONLY_SRC_ROOT="$PWD/target/envs/rust-src-$version/lib/rustlib/src/rust/library"
}

say() { printf '\n--- %s (%d s)\n' "$1" "$SECONDS"; }
