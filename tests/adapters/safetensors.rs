use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use dlpack_runtime::safetensors::Checkpoint;
use dlpack_runtime::{Buffer, DataType, ErrorKind};
use dlpack_test_support::inputs::{address, ramp, values};
use dlpack_test_support::{Drops, Token, assert_refused};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

/// A checkpoint as the real library writes it.
fn written() -> Buffer<u8> {
    let weights = ramp(6);
    let tensors = [
        ("weights", TensorView::new(Dtype::F32, vec![2, 3], bytemuck::cast_slice(&weights))),
        ("step", TensorView::new(Dtype::I64, vec![], bytemuck::bytes_of(&7_i64))),
        ("none", TensorView::new(Dtype::F16, vec![0, 4], &[])),
        ("mask", TensorView::new(Dtype::BOOL, vec![2], &[1, 0])),
    ];
    let metadata = [("format".into(), "pt".into())].into();
    let tensors = tensors.map(|(name, view)| (name, view.unwrap()));
    Buffer::copy_of(&safetensors::serialize(tensors, Some(metadata)).unwrap())
}

/// A checkpoint with any header, whose data starts at an address aligned to 8.
fn with_header(json: &str, data: &[u8]) -> Buffer<u8> {
    let json = format!("{json:width$}", width = json.len().next_multiple_of(8));
    Buffer::copy_of(&[&(json.len() as u64).to_le_bytes(), json.as_bytes(), data].concat())
}

fn entry(name: &str, dtype: &str, shape: &[u64], offsets: [u64; 2]) -> String {
    format!(r#""{name}":{{"dtype":"{dtype}","shape":{shape:?},"data_offsets":{offsets:?}}}"#)
}

fn temporary(name: &str, bytes: &[u8]) -> PathBuf {
    let path =
        PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", std::process::id()));
    fs::write(&path, bytes).unwrap();
    path
}

#[test]
fn every_tensor_is_where_the_library_finds_it() {
    let file = written();
    let theirs = SafeTensors::deserialize(&file).unwrap();
    let expected = ["step", "weights", "none", "mask"].map(|name| {
        let view = theirs.tensor(name).unwrap();
        let first = if view.data().is_empty() { 0 } else { address(view.data()) };
        (name, first, Vec::from_iter(view.shape().iter().map(|&size| size as i64)), true)
    });

    let checkpoint = Checkpoint::new(file).unwrap();
    let ours = checkpoint.tensors().map(|(name, tensor)| {
        let tensor = tensor.unwrap();
        (name, address(tensor.data_ptr()), tensor.shape().to_vec(), tensor.is_read_only())
    });
    assert_eq!(Vec::from_iter(ours), expected);
    assert_eq!(values::<f32>(&checkpoint.tensor("weights").unwrap().view()), ramp(6));
    assert_eq!(values::<bool>(&checkpoint.tensor("mask").unwrap().view()), [true, false]);
    assert_eq!(checkpoint.metadata().unwrap()["format"], "pt");
    assert_refused(checkpoint.tensor("bias"), ErrorKind::Unsupported, "\"bias\"");
}

#[test]
fn every_dtype_has_its_dlpack_name() {
    let names = "BOOL bool, U8 uint8, I8 int8, U16 uint16, I16 int16, U32 uint32, I32 int32, \
        U64 uint64, I64 int64, F16 float16, BF16 bfloat16, F32 float32, F64 float64, C64 complex64, \
        F8_E4M3 float8_e4m3fn, F8_E4M3FNUZ float8_e4m3fnuz, F8_E5M2 float8_e5m2, \
        F8_E5M2FNUZ float8_e5m2fnuz, F8_E8M0 float8_e8m0fnu, F6_E2M3 float6_e2m3fn, \
        F6_E3M2 float6_e3m2fn, F4 float4_e2m1fn";
    for (theirs, ours) in names.split(", ").map(|pair| pair.split_once(' ').unwrap()) {
        let dtype: DataType = ours.parse().unwrap();
        let bytes = dtype.size_of(4).unwrap();
        let header = format!("{{{}}}", entry("x", theirs, &[4], [0, bytes as u64]));
        let checkpoint = Checkpoint::new(with_header(&header, &vec![0; bytes])).unwrap();
        assert_eq!(checkpoint.tensor("x").unwrap().dtype(), dtype);
    }
}

/// Gives its bytes only the first time that it is asked.
struct Fickle(
    Buffer<u8>,
    AtomicUsize,
    #[expect(dead_code, reason = "it is held to be dropped")] Token,
);

impl AsRef<[u8]> for Fickle {
    fn as_ref(&self) -> &[u8] {
        if self.1.fetch_add(1, Ordering::SeqCst) == 0 { &self.0 } else { &[] }
    }
}

#[test]
fn the_owner_is_asked_once_and_dropped_with_the_last_tensor() {
    let drops = Drops::default();
    let checkpoint = Checkpoint::new(Fickle(written(), 0.into(), drops.token())).unwrap();
    let [weights, step] = ["weights", "step"].map(|name| checkpoint.tensor(name).unwrap());
    drop((checkpoint, weights));
    assert_eq!((values::<i64>(&step.view()), drops.count()), (vec![7], 0));
    drop(step);
    assert_eq!(drops.count(), 1);
}

#[test]
fn an_owner_may_hold_its_bytes_inline() {
    let file = with_header(&format!("{{{}}}", entry("x", "U8", &[2], [0, 2])), &[4, 5]);
    let inline: [u8; 66] = file[..].try_into().unwrap();
    let tensor = Checkpoint::new(inline).unwrap().tensor("x").unwrap();
    assert_eq!(values::<u8>(&tensor.view()), [4, 5]);
}

#[test]
fn a_misaligned_tensor_fails_alone_and_can_be_copied() {
    let header =
        format!("{{{},{}}}", entry("flag", "U8", &[1], [0, 1]), entry("odd", "F32", &[2], [1, 9]));
    let data = [&[1][..], bytemuck::cast_slice(&[1.5_f32, 2.5])].concat();
    let checkpoint = Checkpoint::new(with_header(&header, &data)).unwrap();
    let results = Vec::from_iter(checkpoint.tensors().map(|(name, tensor)| (name, tensor.is_ok())));
    assert_eq!(results, [("flag", true), ("odd", false)]);
    assert_refused(
        checkpoint.tensor("odd"),
        ErrorKind::Alignment,
        "\"odd\", float32[2], aligned to 4",
    );
    let copy = checkpoint.copy("odd").unwrap();
    assert_eq!(
        (copy.view().as_slice().unwrap(), copy.is_read_only()),
        (&[1.5_f32, 2.5][..], false)
    );
}

#[test]
fn every_truncation_is_named_and_the_bytes_come_back() {
    let file = written();
    for len in 0..file.len() {
        let (error, bytes) = Checkpoint::new(file[..len].to_vec()).unwrap_err().into_parts();
        assert_refused(Err::<(), _>(error), ErrorKind::Malformed, "the file is truncated");
        assert_eq!(bytes, file[..len]);
    }
}

#[test]
fn a_corrupt_header_is_named() {
    let one = |dtype, shape: &[u64], offsets| format!("{{{}}}", entry("x", dtype, shape, offsets));
    // Its offsets end just below 2⁶⁴, where adding the header's length overflows.
    let size = (1 << 61) - 1;
    let vast = (0..8).map(|k| entry(&format!("x{k}"), "U8", &[size], [k * size, (k + 1) * size]));
    let headers = [
        ("{\"x\":".into(), "corrupt"),
        (one("F128", &[1], [0, 4]), "unknown variant `F128`"),
        (one("F32", &[2], [0, 4]), "invalid shape"),
        (one("U8", &[3], [1, 4]), "invalid offset for tensor `x`"),
        (one("U8", &[1 << 40, 1 << 40], [0, 4]), "overflow"),
        (one("U8", &[3], [0, 3]), "trailing bytes"),
        (format!("{{{}}}", Vec::from_iter(vast).join(",")), "truncated"),
    ];
    for (header, words) in headers {
        assert_refused(Checkpoint::new(with_header(&header, &[0; 4])), ErrorKind::Malformed, words);
    }
    assert_refused(Checkpoint::new(*b"PK\x03\x04 a zip"), ErrorKind::Malformed, "not safetensors");

    let vast = Checkpoint::new(with_header(&one("U8", &[0, u64::MAX], [0, 0]), &[])).unwrap();
    assert_refused(vast.tensor("x"), ErrorKind::Malformed, "overflow");
}

#[test]
fn whatever_one_changed_byte_lets_through_lies_inside_the_file() {
    let (file, mut accepted) = (written(), 0);
    for (position, byte) in
        (0..file.len()).flat_map(|at| [0, b'1', b'9', 255].map(|byte| (at, byte)))
    {
        let mut bytes = file.to_vec();
        bytes[position] = byte;
        let bytes = Buffer::copy_of(&bytes);
        let range = address(&bytes[0])..=address(&bytes[0]) + bytes.len();
        let Ok(checkpoint) = Checkpoint::new(bytes) else { continue };
        for tensor in checkpoint.tensors().filter_map(|(_, tensor)| tensor.ok()) {
            let size =
                tensor.dtype().size_of(tensor.shape().iter().product::<i64>() as usize).unwrap();
            let first = address(tensor.data_ptr());
            assert!(size == 0 || (range.contains(&first) && range.contains(&(first + size))));
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}

#[test]
fn a_write_to_a_mapped_tensor_neither_crashes_nor_alters_the_file() {
    let path = temporary("mapped", &written());
    // SAFETY: nothing else uses this file.
    let checkpoint = unsafe { Checkpoint::map(&File::open(&path).unwrap()) }.unwrap();
    let weights = checkpoint.tensor("weights").unwrap();
    drop(checkpoint);
    assert!(weights.is_read_only());
    // SAFETY: this is what PyTorch does. The map is writable, and Rust holds no borrow of it.
    unsafe { weights.data_ptr().cast::<f32>().write(9.0) };
    assert_eq!(values::<f32>(&weights.view())[..2], [9.0, 1.0]);
    drop(weights);
    assert_eq!(fs::read(&path).unwrap(), written()[..]);
    fs::remove_file(path).unwrap();
}

#[test]
fn a_file_that_cannot_be_mapped_or_is_truncated_is_refused() {
    for len in [0, written().len() - 1] {
        let path = temporary("truncated", &written()[..len]);
        // SAFETY: nothing else uses this file.
        let checkpoint = unsafe { Checkpoint::map(&File::open(&path).unwrap()) };
        assert_refused(checkpoint, ErrorKind::Malformed, "truncated");
        fs::remove_file(path).unwrap();
    }
    let path = temporary("write-only", &written());
    let file = File::options().write(true).open(&path).unwrap();
    // SAFETY: nothing writes to this file.
    assert_refused(unsafe { Checkpoint::map(&file) }, ErrorKind::Unsupported, "cannot map");
    fs::remove_file(path).unwrap();
}
