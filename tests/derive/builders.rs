//! `into_builder()` and `#[dlpack(builder)]`.

use std::marker::PhantomData;

use dlpack_runtime::{Buffer, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::*;

#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [rows, columns], builder, check = Self::validate)]
struct Table {
    #[dlpack(data)]
    cells: Buffer<i32>,
    rows: usize,
    columns: usize,
    #[dlpack(default = "untitled")]
    title: &'static str,
}

impl Table {
    fn validate(&self) -> Result<(), &'static str> {
        if self.title.is_empty() { Err("no title") } else { Ok(()) }
    }
}

fn table() -> Table {
    Table::builder().columns(3).cells(ramp(6).into()).rows(2).build().unwrap()
}

#[test]
fn an_export_builder_starts_from_the_annotations() {
    let table = table();
    let start = table.cells.as_ptr().addr();
    let output = table.into_builder().build().unwrap();
    assert_eq!((address(&output), output.shape()), (start, &[2, 3][..]));
    assert!(!output.is_read_only());
    assert!(self::table().into_builder().read_only().build().unwrap().is_read_only());
}

#[test]
fn an_export_builder_gives_another_view_of_the_same_storage() {
    let reshaped = table().into_builder().shape([3, 1, 2]).build().unwrap();
    assert_eq!((reshaped.shape(), values::<i32>(reshaped.view())), (&[3, 1, 2][..], ramp(6)));

    let restrided = table().into_builder().strides([1, 2]).build().unwrap();
    assert_eq!(values::<i32>(restrided.view()), [0, 2, 4, 1, 3, 5]);

    let table = table();
    let last = (&raw const table.cells[5]).addr();
    let column = table.into_builder().shape([2]).strides([-3]).offset(5).build().unwrap();
    assert_eq!((address(&column), values::<i32>(column.view())), (last, vec![5, 2]));
}

#[test]
fn an_export_builder_hands_the_value_back() {
    let cases = [
        (table().into_builder().shape([4]), ErrorKind::Shape, "length 4 for int32[4], got 6"),
        (table().into_builder().offset(1), ErrorKind::Layout, "covers bytes 4 to 28"),
        (table().into_builder().strides([1]), ErrorKind::Rank, "each of 2 axes, got 1"),
        (table().into_builder().offset(u64::MAX), ErrorKind::Shape, "`offset` to fit"),
    ];
    for (builder, kind, text) in cases {
        let (error, table) = builder.build().unwrap_err().into_parts();
        says(&error, kind, text);
        assert_eq!((table.cells.to_vec(), table.rows), (ramp(6), 2));
    }
}

#[test]
fn an_export_builder_holds_the_value_and_reaches_nested_storage() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_, 3])]
    struct Outer {
        #[dlpack(data)]
        table: Table,
        _token: Token,
    }
    let drops = Drops::default();
    let builder = || Outer { table: table(), _token: drops.token() }.into_builder().shape([2]);
    let unbuilt = builder();
    let output = builder().offset(4).build().unwrap();
    assert_eq!((values::<i32>(output.view()), drops.count()), (vec![4, 5], 0));
    drop((unbuilt, output));
    assert_eq!(drops.count(), 2);
}

#[test]
fn an_export_builder_counts_whole_elements() {
    let pairs = vec![[0, 1], [2, 3], [4, 5_u8]];
    let output = pairs.into_builder().shape([2]).strides([-2]).offset(2).build().unwrap();
    assert_eq!((output.shape(), values::<u8>(output.view())), (&[2, 2][..], vec![4, 5, 0, 1]));
}

#[test]
fn a_derived_builder_takes_fields_in_any_order_and_fills_defaults() {
    let table = table();
    assert_eq!((table.rows, table.columns, table.title), (2, 3, "untitled"));
    let start: TableBuilder = Table::builder();
    let titled = start.title("one").rows(1).columns(1).cells(ramp(1).into()).build().unwrap();
    assert_eq!(titled.title, "one");
}

#[test]
fn a_derived_builder_checks_the_layout_and_the_invariants() {
    let builder = || Table::builder().cells(ramp(6).into()).rows(2);
    says(&builder().columns(4).build().unwrap_err(), ErrorKind::Shape, "length 8 for int32[2, 4]");
    says(&builder().columns(3).title("").build().unwrap_err(), ErrorKind::Check, "no title");
}

#[test]
fn a_derived_builder_serves_generic_and_borrowing_types() {
    #[derive(dlpack_runtime::AsDlpack)]
    #[dlpack(shape = [_, N], builder)]
    struct Rows<'a, T, Unit, const N: usize> {
        #[dlpack(data)]
        data: &'a [T],
        unit: PhantomData<Unit>,
    }
    let data = ramp::<f32>(6);
    assert_eq!(Rows::<_, (), 3>::builder().data(&data).build().unwrap().data, data);
    let error = Rows::<_, (), 4>::builder().data(&data).build().err().unwrap();
    says(&error, ErrorKind::Shape, "float32[_, 4]");
}
