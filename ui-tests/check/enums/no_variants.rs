use dlpack_runtime::FromDlpack;

#[derive(FromDlpack)]
enum Frame {}

fn main() {}
