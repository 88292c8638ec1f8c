//! nalgebra's matrices and views. A type with one fixed column is a vector, of shape `[n]`.

mod export;
mod import;

use nalgebra::{Dim, U1};

fn is_vector<C: Dim>() -> bool {
    C::is::<U1>()
}
