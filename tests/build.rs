//! Compiles the C side of the tests against the official DLPack header.

fn main() {
    println!("cargo::rerun-if-changed=c");
    println!("cargo::rerun-if-env-changed=DLPACK_INCLUDE");
    #[cfg(feature = "c")]
    {
        let include = std::env::var("DLPACK_INCLUDE").expect(
            "set DLPACK_INCLUDE to the folder that holds dlpack/dlpack.h, as tests/run does",
        );
        println!("cargo::rustc-env=DLPACK_HEADER={include}/dlpack/dlpack.h");
        cc::Build::new()
            .files(["c/abi.c", "c/peer.c"])
            .include(include)
            .warnings_into_errors(true)
            .compile("peer");
    }
}
