use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(device)]
    device: String,
}

fn main() {}

// advice: use `Device`
// - String
// + Device
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).device, Device::CPU);
}

// advice: implement `Clone` and `TryInto<Device>` for an export, and `TryFrom<Device>` for an import
// + #[derive(Clone)] struct Name(String);
// + impl From<Device> for Name { fn from(device: Device) -> Self { Self(device.to_string()) } }
// + impl TryFrom<Name> for Device {
// + type Error = Error;
// + fn try_from(name: Name) -> Result<Self, Error> { name.0.parse() }
// + }
// - device: String
// + device: Name
#[test]
fn mended_2() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).device.0, Device::CPU.to_string());
}
