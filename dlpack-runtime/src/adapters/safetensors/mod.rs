//! Every tensor of a safetensors checkpoint, read-only and with no copy.

mod header;

use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;
use core::ptr::NonNull;
use std::collections::HashMap;
use std::fs::File;

use memmap2::{MmapOptions, MmapRaw};

use self::header::Header;
use crate::error::{Remedy, error};
use crate::tensor::{Address, Descriptor, Link, Loan, export};
use crate::{Device, Error, ManagedTensor, Rejected};

/// A checkpoint whose header has been checked. Each tensor that it gives keeps all its bytes alive.
///
/// ```
/// use dlpack_runtime::safetensors::Checkpoint;
///
/// let header = br#"{"bias":{"dtype":"I8","shape":[2],"data_offsets":[0,2]}}"#;
/// let file = [&(header.len() as u64).to_le_bytes()[..], header, &[7, 9]].concat();
///
/// let bias = Checkpoint::new(file)?.tensor("bias")?;
/// assert_eq!(bias.view().as_slice::<i8>()?, [7, 9]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub struct Checkpoint {
    header: Header,
    /// The first byte of the file that `header` describes. It is frozen while `owner` lives.
    start: NonNull<u8>,
    owner: Arc<dyn Send + Sync>,
}

// SAFETY: the pointer is to frozen bytes, and every other field is `Send + Sync`.
unsafe impl Send for Checkpoint {}
// SAFETY: as for `Send`.
unsafe impl Sync for Checkpoint {}

impl Checkpoint {
    /// Takes an owner of a checkpoint's bytes, such as a `Vec<u8>` or `Bytes`.
    ///
    /// # Errors
    ///
    /// If the bytes are truncated, or the header is corrupt. The owner comes back.
    pub fn new<B: AsRef<[u8]> + Send + Sync + 'static>(bytes: B) -> Result<Self, Rejected<B>> {
        // It may answer differently each time, or hold its bytes inline, so it is asked once, at its
        // final address. It is not touched again until it is dropped, so that borrow stays good.
        let owner = Arc::new(bytes);
        let bytes = B::as_ref(&owner);
        match Header::read(bytes) {
            Ok(header) => Ok(Self { header, start: NonNull::from(bytes).cast(), owner }),
            Err(error) => {
                Err(Rejected::new(error, Arc::into_inner(owner).expect("it was never cloned")))
            }
        }
    }

    /// Maps a file, and reads only its header. The map outlives `file`.
    ///
    /// The map is copy-on-write, because PyTorch ignores the read-only flag: a write from there changes
    /// this process's copy of a page, and neither crashes nor alters the file.
    ///
    /// # Errors
    ///
    /// If the file cannot be mapped or is truncated, or the header is corrupt.
    ///
    /// # Safety
    ///
    /// Nothing writes to the file or truncates it while the checkpoint or any of its tensors lives.
    pub unsafe fn map(file: &File) -> Result<Self, Error> {
        // With swap reserved for every page, a checkpoint larger than memory could not be mapped.
        // SAFETY: the caller vouches for the file.
        let map = unsafe { MmapOptions::new().no_reserve_swap().map_copy(file) }
            .map_err(|cause| error!(Unsupported, "cannot map the checkpoint: {cause}"))?;
        let header = Header::read(&map)?;
        let map = MmapRaw::from(map);
        let start = NonNull::new(map.as_mut_ptr()).expect("a map is never null");
        Ok(Self { header, start, owner: Arc::new(map) })
    }

    /// The name of each tensor, in the order of the file.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.header.names.iter().map(String::as_str)
    }

    /// The header's free-form `__metadata__`.
    pub fn metadata(&self) -> Option<&HashMap<String, String>> {
        self.header.tensors.metadata().as_ref()
    }

    /// The named tensor, read-only and with no copy.
    ///
    /// # Errors
    ///
    /// If there is none of that name, or it is misaligned for its dtype. [`copy`](Self::copy) still
    /// reads a misaligned one.
    pub fn tensor(&self, name: &str) -> Result<ManagedTensor, Error> {
        let tensor = self.describe(name)?;
        let (first, align) = (tensor.first().base, tensor.dtype().alignment());
        if first.addr() % align != 0 {
            return Err(error!(
                Alignment,
                remedy = Remedy::in_rust("use `Checkpoint::copy`"),
                "expected the tensor {name:?}, {tensor}, aligned to {align} bytes, got the address {first:p}"
            ));
        }
        // SAFETY: the tensor lies inside the bytes, which the exported owner keeps alive and frozen.
        Ok(export(Arc::clone(&self.owner), |_| Ok(unsafe { Loan::new(tensor, Link::None) }))?)
    }

    /// A copy of the named tensor, which is writable and aligned to 256 bytes.
    ///
    /// # Errors
    ///
    /// If there is none of that name, or the copy is too large to allocate.
    pub fn copy(&self, name: &str) -> Result<ManagedTensor, Error> {
        let tensor = self.describe(name)?;
        // SAFETY: the tensor lies inside the bytes, which `self` keeps alive and frozen.
        unsafe { tensor.copy() }
    }

    /// Each name with its [`tensor`](Self::tensor), in the order of the file. One may fail alone.
    pub fn tensors(&self) -> impl ExactSizeIterator<Item = (&str, Result<ManagedTensor, Error>)> {
        self.names().map(|name| (name, self.tensor(name)))
    }

    /// A read-only tensor inside the bytes, which may be misaligned.
    fn describe(&self, name: &str) -> Result<Descriptor, Error> {
        let (offset, dtype, layout) = self.header.locate(name)?;
        let first = Address::at(self.start.as_ptr().wrapping_add(offset));
        Descriptor::new(first, Device::CPU, dtype, layout)
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("names", &self.header.names).finish_non_exhaustive()
    }
}
