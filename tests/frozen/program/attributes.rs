//! Every derive, and every attribute in each of its forms.

use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::sync::Arc;

use dlpack_frozen::{Samples, Table, TableBuilder};
use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, DataType, Device, Element, ErrorKind, FromDlpack, IntoDlpack,
};

use crate::support::{Outcome, ramp, refusal, values};

#[test]
fn every_role_of_a_field() -> Outcome {
    #[derive(IntoDlpack, FromDlpack)]
    struct Any {
        #[dlpack(data)]
        bytes: Buffer<u8>,
        #[dlpack(shape)]
        shape: Vec<u32>,
        #[dlpack(strides)]
        strides: Box<[isize]>,
        #[dlpack(offset)]
        offset: usize,
        #[dlpack(dtype)]
        dtype: DataType,
        #[dlpack(device)]
        device: Device,
        #[dlpack(default)]
        name: String,
        #[dlpack(default = 1 + 1)]
        scale: u8,
        #[cfg(any())]
        absent: Missing,
        marker: PhantomData<fn()>,
    }

    let reversed = vec![1_i16, 2, 3].into_builder().shape([3]).strides([-1]).offset(2).build()?;
    let any = Any::from_dlpack(reversed)?;
    assert_eq!(
        (any.bytes.len(), &*any.shape, &*any.strides, any.offset),
        (6, &[3][..], &[-1][..], 2)
    );
    assert_eq!((any.dtype, any.device, &*any.name, any.scale), (DataType::I16, Device::CPU, "", 2));
    assert_eq!(values::<i16>(&any.into_dlpack()?), [3, 2, 1]);
    Ok(())
}

#[test]
fn strides_and_offsets_in_bytes() -> Outcome {
    #[derive(IntoDlpack, FromDlpack)]
    struct OnFields(
        #[dlpack(data)] Buffer<u16>,
        #[dlpack(shape)] [NonZeroUsize; 1],
        #[dlpack(strides, bytes)] [i64; 1],
        #[dlpack(offset, bytes)] u8,
    );

    #[derive(IntoDlpack)]
    #[dlpack(shape = [2, 2], strides = [pitch, _], offset = self.start, bytes)]
    struct OnType {
        #[dlpack(data)]
        samples: Vec<u16>,
        pitch: u32,
        start: usize,
    }

    let two = NonZeroUsize::new(2).unwrap();
    let tensor = OnFields((0..6).collect(), [two], [4], 2).into_dlpack()?;
    assert_eq!(values::<u16>(&tensor), [1, 3]);
    assert_eq!(OnFields::from_dlpack(tensor)?.2, [4]);
    let plane = OnType { samples: (0..6).collect(), pitch: 6, start: 2 };
    assert_eq!(values::<u16>(&plane), [1, 2, 4, 5]);
    Ok(())
}

#[test]
fn every_entry_of_a_list() -> Outcome {
    trait Format {
        const CHANNELS: usize;
    }
    impl Format for () {
        const CHANNELS: usize = 3;
    }
    const ONE: usize = 1;
    #[allow(non_upper_case_globals)]
    const two: usize = 2;

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [n, self.n, 1, ONE, N, F::CHANNELS, { two }, _])]
    struct Listed<F: Format, const N: usize> {
        #[dlpack(data)]
        data: Buffer<u8>,
        n: u8,
        format: PhantomData<F>,
    }

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [self.1, 2], strides = [self.2, 1])]
    struct Tuple(#[dlpack(data)] Buffer<u8>, usize, usize);

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [])]
    struct Scalar(#[dlpack(data, copy)] [u8; 1]);

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_, 2])]
    struct Constrained(#[dlpack(data)] Buffer<u8>, #[dlpack(shape)] Vec<usize>);

    let shape = [2, 2, 1, 1, 4, 3, 2, 2];
    let listed = Listed::<(), 4>::from_dlpack(ramp::<u8>(&shape))?;
    assert_eq!(listed.n, 2);
    assert_eq!(listed.into_dlpack()?.shape(), shape.map(|size| size as i64));
    let unequal = ramp::<u8>(&[2, 1, 1, 1, 4, 3, 2, 2]);
    assert_eq!(refusal(Listed::<(), 4>::from_dlpack(unequal)), ErrorKind::Shape);

    let tuple = Tuple::from_dlpack(Tuple((0..6).collect(), 2, 4).into_dlpack()?)?;
    assert_eq!((tuple.1, tuple.2, values::<u8>(&tuple)), (2, 4, vec![0, 1, 4, 5]));
    assert_eq!(Scalar::from_dlpack(Scalar([7]).into_dlpack()?)?.0, [7]);
    assert_eq!(refusal(Scalar::from_dlpack(ramp::<u8>(&[1]))), ErrorKind::Rank);
    assert_eq!(Constrained::from_dlpack(ramp::<u8>(&[3, 2]))?.1, [3, 2]);
    assert_eq!(refusal(Constrained::from_dlpack(ramp::<u8>(&[2, 3]))), ErrorKind::Shape);
    Ok(())
}

#[test]
fn expressions_stand_in_for_fields() -> Outcome {
    #[derive(IntoDlpack)]
    #[dlpack(shape = self.sizes, strides = self.steps(), offset = self.skip + 1, dtype = DataType::I8)]
    #[dlpack(data = self.blob.get(..self.end).ok_or("outside the blob")?)]
    struct Weight {
        blob: Arc<[u8]>,
        sizes: Vec<u64>,
        skip: usize,
        end: usize,
    }
    impl Weight {
        fn steps(&self) -> [i32; 1] {
            [2]
        }
    }

    #[derive(IntoDlpack, AsDlpackMut)]
    #[dlpack(shape = [self.0[..].len() / 2, 2], data = &self.0[..], data_mut = &mut self.0[..])]
    struct Pairs(Vec<u8>);

    #[derive(IntoDlpack)]
    #[dlpack(shape = [_], data_mut = &mut self.0)]
    struct OnlyMutable(Vec<u8>);

    let weight = |end| Weight { blob: (0..6).collect(), sizes: vec![2], skip: 1, end };
    let tensor = weight(6).into_dlpack()?;
    assert_eq!((values::<i8>(&tensor), tensor.is_read_only()), (vec![2, 4], true));
    let rejected = weight(7).into_dlpack().unwrap_err();
    assert!(rejected.to_string().contains("outside the blob"));
    assert_eq!((rejected.error().kind(), rejected.into_inner().end), (ErrorKind::Check, 7));

    let mut pairs = Pairs(vec![0; 6]);
    pairs.as_dlpack_mut()?.into_slice::<u8>()?[5] = 1;
    assert_eq!((pairs.as_dlpack()?.shape(), pairs.0[5]), (&[3, 2][..], 1));
    assert!(!OnlyMutable(vec![0]).into_dlpack()?.is_read_only());
    Ok(())
}

#[test]
fn order_read_only_and_copy() -> Outcome {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [2, 3], order = "F", read_only)]
    struct Columns(#[dlpack(data, copy)] Buffer<u8>);

    #[derive(FromDlpack)]
    #[dlpack(shape = [2, 3], order = "C")]
    struct Rows(#[dlpack(data)] Buffer<u8>);

    let columns = Columns::from_dlpack(ramp::<u8>(&[2, 3]))?;
    assert_eq!(*columns.0, [0, 3, 1, 4, 2, 5]);
    let tensor = columns.into_dlpack()?;
    assert_eq!((tensor.strides(), tensor.is_read_only()), (&[1, 2][..], true));
    assert_eq!(refusal(Rows::from_dlpack(tensor)), ErrorKind::Layout);
    assert_eq!(Rows::from_dlpack(ramp::<u8>(&[2, 3]))?.0[1], 1);
    // A copy never casts.
    assert_eq!(refusal(Columns::from_dlpack(ramp::<u16>(&[2, 3]))), ErrorKind::DataType);
    Ok(())
}

#[test]
fn from_and_check() -> Outcome {
    #[derive(Debug, IntoDlpack, FromDlpack)]
    #[dlpack(shape = [self.degree + 1], from = Raw, check = Self::validate)]
    struct Polynomial {
        #[dlpack(data)]
        terms: Buffer<f64>,
        degree: usize,
    }

    #[derive(FromDlpack)]
    #[dlpack(shape = [len])]
    struct Raw {
        #[dlpack(data)]
        terms: Buffer<f64>,
        len: NonZeroUsize,
    }

    impl From<Raw> for Polynomial {
        fn from(raw: Raw) -> Self {
            Self { terms: raw.terms, degree: raw.len.get() - 1 }
        }
    }

    impl Polynomial {
        // The error is `Display`, and is neither `Send` nor an `Error`.
        fn validate(&self) -> Result<(), std::rc::Rc<str>> {
            if self.terms[self.degree] == 0.0 { Err("it leads with zero".into()) } else { Ok(()) }
        }
    }

    assert_eq!(Polynomial::from_dlpack(ramp::<f64>(&[3]))?.as_dlpack()?.shape(), [3]);
    let (error, tensor) =
        Polynomial::from_dlpack(vec![1.0, 0.0].into_dlpack()?).unwrap_err().into_parts();
    assert!(error.to_string().contains("it leads with zero"));
    assert_eq!((error.kind(), values::<f64>(&tensor)), (ErrorKind::Check, vec![1.0, 0.0]));
    Ok(())
}

#[test]
fn a_builder_with_a_bound_and_a_default() -> Outcome {
    /// It has no trait at all, so neither the type nor its builder may ask for one.
    struct Tag(u8);

    #[derive(IntoDlpack)]
    #[dlpack(shape = [rows, _], builder, bound = "T: Element", check = has_rows)]
    struct Matrix<T> {
        #[dlpack(data)]
        cells: Vec<T>,
        rows: usize,
        tag: Tag,
        #[dlpack(default = Tag(5))]
        spare: Tag,
    }

    fn has_rows<T>(matrix: &Matrix<T>) -> Result<(), &'static str> {
        if matrix.rows > 1 { Ok(()) } else { Err("too few rows") }
    }

    let start = || {
        let empty: MatrixBuilder<f32> = Matrix::builder();
        empty.tag(Tag(4)).cells(vec![0.0; 6])
    };
    let matrix = start().rows(2).build()?;
    assert_eq!((matrix.tag.0, matrix.spare.0, matrix.as_dlpack()?.shape()), (4, 5, &[2, 3][..]));
    assert_eq!(start().spare(Tag(6)).rows(3).build()?.spare.0, 6);
    assert_eq!(refusal(start().rows(4).build()), ErrorKind::Shape);
    assert_eq!(refusal(start().rows(1).build()), ErrorKind::Check);
    Ok(())
}

#[test]
fn a_library_without_std_derives_through_a_renamed_crate() -> Outcome {
    let builder: TableBuilder = Table::builder();
    let table = builder.cells(vec![0; 6].into()).rows(2).r#type(3).build()?;
    let samples = Samples::from_dlpack(table.into_dlpack()?)?;
    assert!(matches!(samples, Samples::Table(Table { rows: 2, r#type: 3, .. })));
    let samples = Samples::from_dlpack(ramp::<i16>(&[2]))?;
    assert!(matches!(&samples, Samples::Column(column) if column.0 == [0, 1]));
    assert_eq!(samples.into_dlpack()?.shape(), [2]);
    Ok(())
}

#[test]
fn an_enum_takes_the_first_variant_that_fits() -> Outcome {
    #[derive(IntoDlpack, AsDlpackMut, FromDlpack)]
    enum Audio {
        Pcm(Buffer<i16>),
        Float { samples: Buffer<f32> },
        Later(Buffer<f32>),
    }

    assert!(matches!(Audio::from_dlpack(ramp::<f32>(&[1]))?, Audio::Float { .. }));
    assert!(Audio::from_dlpack(ramp::<u8>(&[1])).is_err());
    assert_eq!(Audio::Pcm(Buffer::zeroed(2)).as_dlpack_mut()?.dtype(), DataType::I16);
    Ok(())
}

#[test]
fn a_dtype_and_a_device_of_the_users_own() -> Outcome {
    #[derive(Clone)]
    struct Kind(bool);
    #[derive(Clone)]
    struct Host;
    /// It is not `Display`, or even `Debug`.
    struct Unknown;

    impl TryFrom<Kind> for DataType {
        type Error = Unknown;
        fn try_from(kind: Kind) -> Result<Self, Unknown> {
            if kind.0 { Ok(Self::I8) } else { Err(Unknown) }
        }
    }
    impl TryFrom<DataType> for Kind {
        type Error = Unknown;
        fn try_from(dtype: DataType) -> Result<Self, Unknown> {
            if dtype == DataType::I8 { Ok(Self(true)) } else { Err(Unknown) }
        }
    }
    impl TryFrom<Host> for Device {
        type Error = Unknown;
        fn try_from(_: Host) -> Result<Self, Unknown> {
            Ok(Self::CPU)
        }
    }
    impl TryFrom<Device> for Host {
        type Error = Unknown;
        fn try_from(device: Device) -> Result<Self, Unknown> {
            if device.is_host() { Ok(Self) } else { Err(Unknown) }
        }
    }

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Own(#[dlpack(data)] Buffer<u8>, #[dlpack(dtype)] Kind, #[dlpack(device)] Host);

    let tensor = Own(Buffer::zeroed(2), Kind(true), Host).into_dlpack()?;
    assert_eq!(Own::from_dlpack(tensor)?.as_dlpack()?.dtype(), DataType::I8);
    assert_eq!(
        refusal(Own(Buffer::zeroed(2), Kind(false), Host).into_dlpack()),
        ErrorKind::DataType
    );
    assert_eq!(refusal(Own::from_dlpack(ramp::<f32>(&[1]))), ErrorKind::DataType);
    Ok(())
}

#[test]
fn a_struct_of_equal_fields_is_an_element() -> Outcome {
    use crate::elements::{Pair, Rgb};

    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_, 3])]
    struct Listed(#[dlpack(data)] Buffer<Rgb>);

    #[derive(IntoDlpack, FromDlpack)]
    struct Counted<T>(#[dlpack(data)] Buffer<T>, #[dlpack(shape)] [usize; 1]);

    let pixel = Listed::from_dlpack(ramp::<u8>(&[2, 3]))?.0[1];
    assert_eq!([pixel.r, pixel.g, pixel.b], [3, 4, 5]);
    let pairs = Counted::<Pair<Rgb>>::from_dlpack(ramp::<u8>(&[4, 2, 3]))?;
    assert_eq!((pairs.1, pairs.0[0].0.r, pairs.0[0].1.r), ([4], 0, 3));
    assert_eq!(pairs.into_dlpack()?.shape(), [4, 2, 3]);
    Ok(())
}
