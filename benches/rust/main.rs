//! Prints the Rust rows of the benchmark table, and how their cost grows.

mod growth;
mod routes;
mod timing;

use std::hint::black_box;

use routes::{Data, Derived, Dlpark, Floor, Library, Pointer};
use timing::{Route, medians, route};

const SHAPE: [usize; 3] = [4, 8, 8];

/// # Safety
///
/// The caller gives up a valid tensor.
unsafe fn delete(pointer: Pointer) {
    // SAFETY: the caller vouches for the tensor.
    let deleter = unsafe { (*pointer).deleter }.unwrap();
    // SAFETY: this is the one call.
    unsafe { deleter(pointer) }
}

fn export_and_drop<L: Library>(data: &Data) -> Route<'_> {
    // SAFETY: the export is new.
    route(|| unsafe { delete(black_box(L::export(data.clone(), black_box(SHAPE)))) })
}

/// Imports one tensor over and over. Its deleter does nothing, so it is never used up.
fn import<L: Library>(data: &Data, has_strides: bool) -> Route<'_> {
    extern "C" fn keep(_: Pointer) {}
    let pointer = Floor::export(data.clone(), SHAPE);
    // SAFETY: the export is new.
    let header = unsafe { &mut *pointer };
    header.deleter = Some(keep);
    if !has_strides {
        header.dl_tensor.strides = std::ptr::null_mut();
    }
    // SAFETY: the tensor stays valid.
    route(move || unsafe { L::import(black_box(pointer)) })
}

fn round_trip<L: Library>(data: &Data, shape: [usize; 3]) -> Route<'_> {
    // SAFETY: the export is new.
    route(move || unsafe { L::import(black_box(L::export(data.clone(), black_box(shape)))) })
}

fn row(work: &str, target: f64, routes: [Route<'_>; 3]) {
    let [ours, dlpark, floor] = medians(routes);
    let ratios = format!("{:.2} | {target:.2} | {:.2}", ours / dlpark, ours / floor);
    println!("| {work} | {ours:.1} | {dlpark:.1} | {floor:.1} | {ratios} |");
}

fn main() {
    let data = &Data::new(vec![0.0; SHAPE.iter().product()]);
    println!("| work, in ns | ours | dlpark | by hand | ÷ dlpark | target | ÷ by hand |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    row(
        "export and drop",
        1.25,
        [export_and_drop::<Derived>, export_and_drop::<Dlpark>, export_and_drop::<Floor>]
            .map(|route| route(data)),
    );
    row(
        "import to a checked slice",
        0.25,
        [import::<Derived>, import::<Dlpark>, import::<Floor>].map(|route| route(data, true)),
    );
    row(
        "round trip",
        0.40,
        [round_trip::<Derived>, round_trip::<Dlpark>, round_trip::<Floor>]
            .map(|route| route(data, SHAPE)),
    );
    let [with, without] = medians([true, false].map(|strides| import::<Derived>(data, strides)));
    println!("\n| work, in ns | with strides | with null strides | ÷ | target |");
    println!("| --- | --- | --- | --- | --- |");
    println!("| import | {with:.1} | {without:.1} | {:.2} | 1.20 |\n", without / with);
    growth::print();
}
