use dlpack_runtime::FromDlpack;

struct Raw;

#[derive(FromDlpack)]
#[dlpack(from = Raw)]
struct Image {}

impl From<Raw> for Image {
    fn from(_: Raw) -> Self {
        Self {}
    }
}

fn main() {}
