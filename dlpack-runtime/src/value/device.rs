//! Where memory is, and what its kind of device allows.

use core::fmt;
use core::str::FromStr;

use crate::error::{Error, error};
use crate::ffi::{self, DLDevice, DLDeviceType};

const NAMES: [(DLDeviceType, &str); 19] = [
    (ffi::kDLCPU, "cpu"),
    (ffi::kDLCUDA, "cuda"),
    (ffi::kDLCUDAHost, "cuda_host"),
    (ffi::kDLOpenCL, "opencl"),
    (ffi::kDLVulkan, "vulkan"),
    (ffi::kDLMetal, "metal"),
    (ffi::kDLVPI, "vpi"),
    (ffi::kDLROCM, "rocm"),
    (ffi::kDLROCMHost, "rocm_host"),
    (ffi::kDLExtDev, "ext_dev"),
    (ffi::kDLCUDAManaged, "cuda_managed"),
    (ffi::kDLOneAPI, "oneapi"),
    (ffi::kDLWebGPU, "webgpu"),
    (ffi::kDLHexagon, "hexagon"),
    (ffi::kDLMAIA, "maia"),
    (ffi::kDLTrn, "trn"),
    (ffi::kDLTPU, "tpu"),
    (ffi::kDLTPUHost, "tpu_host"),
    (ffi::kDLAscend, "ascend"),
];

/// Where a tensor's memory is: a kind of device, and which one of that kind.
///
/// It prints and parses as `cpu` or `cuda:0`. A kind that is newer than this crate is `device42:0`.
///
/// ```
/// use dlpack_runtime::Device;
///
/// assert_eq!("cuda:1".parse::<Device>()?, Device::cuda(1));
/// assert_eq!(Device::CPU.to_string(), "cpu");
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Device(DLDevice);

impl Device {
    /// Ordinary host memory.
    pub const CPU: Self = Self::new(ffi::kDLCPU, 0);

    /// Any device, by its DLPack code.
    #[inline]
    pub const fn new(kind: DLDeviceType, id: i32) -> Self {
        Self(DLDevice { device_type: kind, device_id: id })
    }

    /// A CUDA device.
    pub const fn cuda(id: i32) -> Self {
        Self::new(ffi::kDLCUDA, id)
    }

    /// A ROCm device.
    pub const fn rocm(id: i32) -> Self {
        Self::new(ffi::kDLROCM, id)
    }

    /// The kind of device.
    #[inline]
    pub const fn kind(self) -> DLDeviceType {
        self.0.device_type
    }

    /// Which device of its kind this is.
    #[inline]
    pub const fn id(self) -> i32 {
        self.0.device_id
    }

    /// Whether this is ordinary or pinned host memory. Managed memory does not count.
    #[inline]
    pub const fn is_host(self) -> bool {
        matches!(self.kind(), ffi::kDLCPU | ffi::kDLCUDAHost | ffi::kDLROCMHost | ffi::kDLTPUHost)
    }

    #[inline]
    pub(crate) const fn is_managed(self) -> bool {
        matches!(self.kind(), ffi::kDLCUDAManaged)
    }

    /// Whether `data` is an address that can be offset. An unknown kind counts as an opaque handle.
    #[inline]
    pub(crate) const fn has_addresses(self) -> bool {
        self.is_host() || matches!(self.kind(), ffi::kDLCUDA | ffi::kDLCUDAManaged | ffi::kDLROCM)
    }

    /// Whether `data`, which is kept as a handle, is an address all the same. A view may then have a
    /// handle of its own inside another tensor's memory.
    #[inline]
    pub(crate) const fn handles_are_addresses(self) -> bool {
        matches!(self.kind(), ffi::kDLOneAPI)
    }

    /// Prints the kind without the id.
    pub(crate) fn kind_name(kind: DLDeviceType) -> impl fmt::Display {
        KindName(kind)
    }
}

struct KindName(DLDeviceType);

impl fmt::Display for KindName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMES.iter().find(|(kind, _)| *kind == self.0) {
            Some((_, name)) => f.write_str(name),
            None => write!(f, "device{}", self.0.0),
        }
    }
}

impl Default for Device {
    fn default() -> Self {
        Self::CPU
    }
}

impl From<DLDevice> for Device {
    #[inline]
    fn from(raw: DLDevice) -> Self {
        Self(raw)
    }
}

impl From<Device> for DLDevice {
    #[inline]
    fn from(device: Device) -> Self {
        device.0
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::CPU {
            f.pad("cpu")
        } else {
            f.pad(&alloc::format!("{}:{}", KindName(self.kind()), self.id()))
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, id) = text.split_once(':').unwrap_or((text, "0"));
        let known = NAMES.iter().find(|(_, known)| *known == name).map(|(kind, _)| *kind);
        let kind = known.or_else(|| name.strip_prefix("device")?.parse().ok().map(DLDeviceType));
        match (kind, id.parse()) {
            (Some(kind), Ok(id)) => Ok(Self::new(kind, id)),
            _ => Err(error!(Device, "expected a device such as `cpu` or `cuda:0`, got {text:?}")),
        }
    }
}
