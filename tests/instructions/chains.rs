//! Makes and drops a chain of some length, for `chains` to count under callgrind.

use dlpack_runtime::ndarray::ArrayHandleMut;
use dlpack_runtime::{BufferMut, DeviceBuffer, FromDlpack, IntoDlpack, ManagedTensor};

fn through<T: FromDlpack + IntoDlpack>(tensor: ManagedTensor) -> ManagedTensor {
    T::from_dlpack(tensor).unwrap().into_dlpack().unwrap()
}

#[derive(IntoDlpack, FromDlpack)]
struct Whole(#[dlpack(data)] ManagedTensor);

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(from = ManagedTensor, check = accept)]
struct Checked(#[dlpack(data)] ManagedTensor);

impl From<ManagedTensor> for Checked {
    fn from(tensor: ManagedTensor) -> Self {
        Self(tensor)
    }
}

fn accept(_: &Checked) -> Result<(), String> {
    Ok(())
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [kind, rounds] = &arguments[..] else {
        panic!("expected `KIND ROUNDS`, got {arguments:?}")
    };
    let link = match &kind[..] {
        "buffer" => through::<BufferMut<f32>>,
        "device" => through::<DeviceBuffer<f32>>,
        "handle" => through::<ArrayHandleMut<f32, ndarray::Ix1>>,
        "whole" => through::<Whole>,
        "checked" => through::<Checked>,
        _ => panic!("no chain is called {kind}"),
    };
    let mut tensor = vec![0.0_f32; 4].into_dlpack().unwrap();
    for _ in 0..rounds.parse().expect("a number of rounds") {
        tensor = link(tensor);
        // This looks for the claim, at the far end of the chain.
        tensor.view_mut().unwrap();
    }
}
