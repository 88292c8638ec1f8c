//! How the cost of a round trip grows with the size of the data and with the rank.

use std::hint::black_box;

use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack, ManagedTensor};

use crate::round_trip;
use crate::routes::{Data, Derived};
use crate::timing::{Route, medians, route};

#[derive(IntoDlpack)]
struct Outgoing<const N: usize>(#[dlpack(data)] Data, #[dlpack(shape)] [usize; N]);

#[derive(FromDlpack)]
struct Incoming<const N: usize>(#[dlpack(data)] Buffer<f32>, #[dlpack(shape)] [usize; N]);

fn of_rank<const N: usize>() -> Route<'static> {
    let shape = std::array::from_fn(|k| if k < 8 { 2 } else { 1 });
    let data = Data::new(vec![0.0; shape.iter().product()]);
    route(move || {
        let pointer =
            Outgoing::<N>(data.clone(), black_box(shape)).into_dlpack().unwrap().into_raw();
        // SAFETY: the export is new.
        let tensor = unsafe { ManagedTensor::from_raw(black_box(pointer)) }.unwrap();
        let Incoming::<N>(values, shape) = Incoming::from_dlpack(tensor).unwrap();
        black_box((&*values, shape));
    })
}

pub fn print() {
    let shapes = [[4, 8, 8], [256, 1024, 1024]];
    let data = shapes.map(|shape| Data::new(vec![0.0; shape.iter().product()]));
    let [small, large] = medians([0, 1].map(|k| round_trip::<Derived>(&data[k], shapes[k])));
    let ranks = medians([
        of_rank::<1>(),
        of_rank::<2>(),
        of_rank::<4>(),
        of_rank::<8>(),
        of_rank::<16>(),
        of_rank::<64>(),
    ]);

    println!("| round trip, in ns | 1 KB | 1 GB | rank 1 | 2 | 4 | 8 | 16 | 64 |");
    println!("| --- | --- | --- | --- | --- | --- | --- | --- | --- |");
    println!(
        "| ours | {small:.1} | {large:.1} | {} |",
        ranks.map(|time| format!("{time:.1}")).join(" | ")
    );
}
