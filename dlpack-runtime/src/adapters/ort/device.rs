//! `Device` to and from `MemoryInfo`.

use alloc::string::ToString;

use ort::memory::{AllocationDevice, AllocatorType, MemoryInfo, MemoryType};

use crate::error::{Remedy, error};
use crate::ffi::{self, DLDeviceType};
use crate::{Device, Error};

/// The first entry of a kind is the one that a `Device` becomes.
const DEVICES: [(DLDeviceType, &str, MemoryType); 9] = [
    (ffi::kDLCPU, "Cpu", MemoryType::Default),
    (ffi::kDLCPU, "OpenVINO_CPU", MemoryType::Default),
    (ffi::kDLCUDA, "Cuda", MemoryType::Default),
    (ffi::kDLCUDAHost, "CudaPinned", MemoryType::CPUOutput),
    (ffi::kDLROCM, "Hip", MemoryType::Default),
    (ffi::kDLROCMHost, "HipPinned", MemoryType::CPUOutput),
    (ffi::kDLAscend, "Cann", MemoryType::Default),
    (ffi::kDLWebGPU, "WebGPU_Buffer", MemoryType::Default),
    // ONNX Runtime 1.32 takes the name above, and reports this one.
    (ffi::kDLWebGPU, "WebGPU_Buf", MemoryType::Default),
];

impl TryFrom<&MemoryInfo<'_>> for Device {
    type Error = Error;

    /// Refuses an allocation device that has no DLPack code, such as DirectML.
    fn try_from(info: &MemoryInfo<'_>) -> Result<Self, Error> {
        let name = info.allocation_device();
        match DEVICES.into_iter().find(|(_, known, _)| name == **known) {
            Some((ffi::kDLCPU, ..)) => Ok(Self::CPU),
            // DLPack gives pinned memory the id 0, whichever device pinned it.
            Some((kind @ (ffi::kDLCUDAHost | ffi::kDLROCMHost), ..)) => Ok(Self::new(kind, 0)),
            Some((kind, ..)) => Ok(Self::new(kind, info.device_id())),
            None => {
                let name = name.as_str().to_string();
                Err(error!(
                    Device,
                    remedy = Remedy::in_rust("copy the value to the CPU"),
                    "expected a device that has a DLPack code, got ort's {name}"
                ))
            }
        }
    }
}

impl TryFrom<MemoryInfo<'_>> for Device {
    type Error = Error;

    fn try_from(info: MemoryInfo<'_>) -> Result<Self, Error> {
        Self::try_from(&info)
    }
}

impl TryFrom<Device> for MemoryInfo<'static> {
    type Error = Error;

    /// Refuses a device that ONNX Runtime does not take, such as Metal or Ascend.
    fn try_from(device: Device) -> Result<Self, Error> {
        // ONNX Runtime reports the name `Cann`, but makes no `MemoryInfo` from it.
        let known = DEVICES
            .into_iter()
            .find(|(kind, ..)| *kind == device.kind() && *kind != ffi::kDLAscend);
        // ONNX Runtime keeps a device's number in 16 bits.
        let Some((_, name, memory)) = known.filter(|_| i16::try_from(device.id()).is_ok()) else {
            return Err(error!(
                Device,
                "expected a device that ONNX Runtime takes, got {device}: move the tensor to the CPU"
            ));
        };
        Self::new(AllocationDevice::new(name), device.id(), AllocatorType::Device, memory)
            .map_err(|cause| error!(Device, "ONNX Runtime refused the device {device}: {cause}"))
    }
}
