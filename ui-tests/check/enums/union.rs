use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
union Samples {
    bytes: [u8; 4],
    float: f32,
}

fn main() {}
