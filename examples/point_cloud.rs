//! Centres and rotates a point cloud with ndarray, which sees a `Vec` of structs as a matrix.

#![forbid(unsafe_code)]

use bytemuck::{Pod, Zeroable};
use dlpack_runtime::{Buffer, Element, Error, FromDlpack, IntoDlpack};
use ndarray::{ArrayViewMut2, Axis, array};

/// `Element` makes the four fields the tensor's last axis.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Element)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
    z: f32,
    intensity: f32,
}

#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, 4], check = Self::is_finite)]
struct Cloud {
    #[dlpack(data)]
    points: Buffer<Point>,
}

impl Cloud {
    /// An import calls no constructor, so this guards what the rest of a program relies on.
    fn is_finite(&self) -> Result<(), String> {
        match self.points.iter().position(|point| !(point.x + point.y + point.z).is_finite()) {
            Some(index) => Err(format!("point {index} is not finite")),
            None => Ok(()),
        }
    }
}

/// Moves the centroid to the origin, and then turns a quarter about the z axis.
fn align(points: ArrayViewMut2<'_, f32>) {
    let (mut positions, _intensities) = points.split_at(Axis(1), 3);
    let Some(centroid) = positions.mean_axis(Axis(0)) else { return };
    let rotation = array![[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    let aligned = (&positions - &centroid).dot(&rotation);
    positions.assign(&aligned);
}

fn main() -> Result<(), Error> {
    let corners = [(10.0, 5.0), (14.0, 5.0), (14.0, 7.0), (10.0, 7.0)];
    let points = corners.into_iter().map(|(x, y)| Point { x, y, z: 1.0, intensity: 0.5 });
    let cloud = Cloud { points: points.collect() };
    let address = cloud.points.as_ptr();

    let mut tensor = cloud.into_dlpack()?;
    println!("the cloud is {}{:?}", tensor.dtype(), tensor.shape());
    align(ArrayViewMut2::from_dlpack(tensor.view_mut()?)?);

    let cloud = Cloud::from_dlpack(tensor)?;
    cloud.points.iter().for_each(|point| println!("{point:?}"));
    assert_eq!(cloud.points.as_ptr(), address);
    assert_eq!(cloud.points[0], Point { x: 1.0, y: -2.0, z: 0.0, intensity: 0.5 });

    let dropout = array![[1.0, 2.0, 3.0, 0.5], [f32::NAN, 0.0, 0.0, 0.0]];
    let rejected = Cloud::from_dlpack(dropout.into_dlpack()?).unwrap_err();
    println!("{rejected}");
    assert_eq!(rejected.to_string(), "cannot import Cloud: point 1 is not finite");
    Ok(())
}
