use dlpack_runtime::{Element, IntoDlpack, ManagedTensor};

#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Pair<T>(T, T);

fn export(pairs: Vec<Pair<u8>>) -> ManagedTensor {
    IntoDlpack::into_dlpack(pairs).unwrap()
}

fn main() {}

// advice: A generic struct must instead be `#[repr(transparent)]` around one array
// - Element)]
// - #[repr(C)]
// + Element, bytemuck::Pod, bytemuck::Zeroable)] #[repr(transparent)]
// - (T, T)
// + ([T; 2])
#[test]
fn mended() {
    exports::<u8>(export(vec![Pair([0, 1])]), &[1, 2]);
}
