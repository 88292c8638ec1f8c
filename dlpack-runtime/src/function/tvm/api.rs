//! The functions of the TVM FFI that is calling. They are looked up in the process, and never linked.

use std::sync::OnceLock;

use libloading::Library;

use super::abi;

#[derive(Clone, Copy)]
pub(super) struct Api {
    pub(super) raise: abi::ErrorSetRaisedFromCStr,
    pub(super) string: abi::StringFromByteArray,
    pub(super) stream: abi::EnvGetStream,
}

impl Api {
    /// With no TVM there is nothing to raise an error through, so this prints one.
    pub(super) fn get() -> Option<Self> {
        static FOUND: OnceLock<Api> = OnceLock::new();
        if let Some(api) = FOUND.get() {
            return Some(*api);
        }
        let Some(api) = loaded().into_iter().flatten().find_map(Self::find) else {
            use std::io::Write;
            let message =
                "a TVM FFI function was called, but libtvm_ffi is not loaded: load it first";
            let _ = writeln!(std::io::stderr(), "{message}");
            return None;
        };
        Some(*FOUND.get_or_init(|| api))
    }

    fn find(library: Library) -> Option<Self> {
        let api = Self {
            // SAFETY: this is the symbol's type in TVM's header.
            raise: *unsafe { library.get(b"TVMFFIErrorSetRaisedFromCStr\0") }.ok()?,
            // SAFETY: likewise.
            string: *unsafe { library.get(b"TVMFFIStringFromByteArray\0") }.ok()?,
            // SAFETY: likewise.
            stream: *unsafe { library.get(b"TVMFFIEnvGetStream\0") }.ok()?,
        };
        // The handle keeps the functions loaded.
        core::mem::forget(library);
        Some(api)
    }
}

/// TVM's own library if it is loaded, and then the program, which may have it built in.
#[cfg(unix)]
fn loaded() -> [Option<Library>; 2] {
    use libloading::os::unix;

    let name = libloading::library_filename("tvm_ffi");
    // SAFETY: with `RTLD_NOLOAD` nothing new is loaded, so no initialiser runs.
    let own = unsafe { unix::Library::open(Some(&name), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
    [own.ok().map(Into::into), Some(unix::Library::this().into())]
}

#[cfg(windows)]
fn loaded() -> [Option<Library>; 2] {
    use libloading::os::windows;

    let own = windows::Library::open_already_loaded("tvm_ffi.dll");
    [own.ok().map(Into::into), windows::Library::this().ok().map(Into::into)]
}
