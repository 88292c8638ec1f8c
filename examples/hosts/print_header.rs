//! Prints kernels.h.

fn main() {
    print!("{}", kernels::c_header());
}
