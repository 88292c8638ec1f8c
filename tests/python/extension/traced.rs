//! Functions that show what XLA passes to Rust, and our copy of XLA's C types.

use std::mem::offset_of;
use std::thread::sleep;
use std::time::Duration;

use dlpack_runtime::{DataType, DeviceSlice, FromDlpack, dlpack_function};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

#[path = "../../../dlpack-runtime/src/python/function/jax/abi.rs"]
mod abi;

fn spell(text: &str, out: &mut [u8]) {
    out[..text.len()].copy_from_slice(text.as_bytes());
}

/// Spells out its scalars. JAX's own lowering has a parameter named `ctx`.
#[dlpack_function(python)]
#[expect(clippy::too_many_arguments, reason = "it takes one of each kind")]
fn spell_scalars(
    #[dlpack(shape = [..])] _like: &[f32],
    #[dlpack(default = 0)] ctx: u64,
    #[dlpack(default = -1)] signed: i64,
    #[dlpack(default = 0.0)] double: f64,
    #[dlpack(default = 0.0)] single: f32,
    #[dlpack(default = false)] flag: bool,
    #[dlpack(default = "")] target: &str,
    #[dlpack(default = [0, 0])] pair: [usize; 2],
    #[dlpack(shape = [200], output)] out: &mut [u8],
) {
    spell(&format!("{:?}", (ctx, signed, double, single, flag, target, pair)), out);
}

#[derive(FromDlpack)]
#[dlpack(shape = [..])]
struct Untyped<'a> {
    #[dlpack(data)]
    bytes: &'a [u8],
    #[dlpack(dtype)]
    dtype: DataType,
}

/// Spells out the dtype and the address of a tensor of any kind.
#[dlpack_function(python)]
fn spell_tensor(
    #[dlpack(shape = [..])] x: Untyped<'_>,
    #[dlpack(shape = [64], output)] out: &mut [u8],
) {
    spell(&format!("{} {}", x.dtype, x.bytes.as_ptr().addr()), out);
}

#[dlpack_function(python)]
fn scale_and_shift(
    #[dlpack(shape = [n])] scale: Option<&[f32]>,
    #[dlpack(shape = [n])] x: &[f32],
    #[dlpack(shape = [n])] bias: Option<&[f32]>,
    #[dlpack(shape = [n], output)] out: &mut [f32],
) {
    for (k, out) in out.iter_mut().enumerate() {
        *out = scale.map_or(1.0, |scale| scale[k]) * x[k] + bias.map_or(0.0, |bias| bias[k]);
    }
}

/// Its factor is a tensor, so JAX can trace it.
#[dlpack_function(python)]
fn scale_by(
    #[dlpack(shape = [n])] x: &[f32],
    #[dlpack(shape = [])] factor: &[f32],
    #[dlpack(shape = [n], output)] out: &mut [f32],
) {
    out.iter_mut().zip(x).for_each(|(out, x)| *out = x * factor[0]);
}

/// Sums each pair of neighbouring segments, and writes nothing to `unset`.
#[dlpack_function(python)]
fn pair_sums(
    #[dlpack(shape = [rows + 1])] offsets: &[i32],
    #[dlpack(shape = [rows * 2, 3])] _corners: Option<&[[i32; 3]]>,
    #[dlpack(shape = [rows / 2], output)] sums: &mut [i32],
    #[dlpack(shape = [rows - 1], output)] unset: &mut [bool],
) {
    let _ = unset;
    for (k, sum) in sums.iter_mut().enumerate() {
        *sum = offsets[2 * k + 2] - offsets[2 * k];
    }
}

/// Copies `x` after `delay` milliseconds, or ends as `how` says.
#[dlpack_function(python)]
fn copy_or_fail(
    #[dlpack(shape = [..axes])] x: &[f32],
    how: &str,
    #[dlpack(default = 0)] delay: u64,
    #[dlpack(shape = [..axes], output)] out: &mut [f32],
) -> PyResult<()> {
    sleep(Duration::from_millis(delay));
    out.copy_from_slice(x);
    match how {
        "exception" => Err(PyKeyError::new_err("its\0own")),
        "panic" => panic!("on purpose"),
        "attach" => Python::attach(|py| py.run(c"[0] * 100", None, None)),
        _ => Ok(()),
    }
}

#[dlpack_function(python)]
fn check_finite(#[dlpack(shape = [..])] x: &[f32]) -> Result<(), &'static str> {
    x.iter().all(|x| x.is_finite()).then_some(()).ok_or("a value is not finite")
}

#[dlpack_function(python)]
fn only_on_cuda(#[dlpack(shape = [_], device = "cuda")] _x: DeviceSlice<'_, f32>) {}

/// Python knows it by the same name as a function of `kernels`.
#[dlpack_function(python, name = "swiglu")]
fn namesake(#[dlpack(shape = [n])] x: &[f32], #[dlpack(shape = [n], output)] out: &mut [f32]) {
    out.iter_mut().zip(x).for_each(|(out, x)| *out = -x);
}

#[pyfunction]
fn other_swiglu(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    Ok(wrap_pyfunction!(namesake, py)?.into_any())
}

/// C expressions over XLA's header, each with the value that the runtime takes it to have.
#[pyfunction]
fn xla_facts() -> Vec<(String, usize)> {
    use abi::*;
    fn field_size<T, F>(_: fn(&T) -> &F) -> usize {
        size_of::<F>()
    }
    let mut facts = Vec::new();
    macro_rules! list {
        ($($constant:ident)*; $($type:ident { $($field:ident)* })*) => {
            $(facts.push((stringify!($constant).into(), $constant as usize));)*
            $(
                // The pattern compiles only if no field is left out.
                let _ = |$type { $($field: _),* }: $type| ();
                $(
                    let (name, field) = (stringify!($type), stringify!($field).trim_start_matches("r#"));
                    facts.push((format!("offsetof({name}, {field})"), offset_of!($type, $field)));
                    let size = field_size(|value: &$type| &value.$field);
                    facts.push((format!("sizeof((({name} *)0)->{field})"), size));
                )*
            )*
        };
    }
    list! {
        XLA_FFI_API_MAJOR XLA_FFI_Extension_Metadata XLA_FFI_ExecutionStage_EXECUTE
        XLA_FFI_ArgType_BUFFER XLA_FFI_RetType_BUFFER XLA_FFI_AttrType_STRING
        XLA_FFI_Error_Code_INVALID_ARGUMENT XLA_FFI_Error_Code_RESOURCE_EXHAUSTED
        XLA_FFI_Error_Code_INTERNAL;
        XLA_FFI_Extension_Base { struct_size r#type next }
        XLA_FFI_Metadata_Extension { extension_base metadata }
        XLA_FFI_Metadata { struct_size api_version traits }
        XLA_FFI_Api_Version { struct_size extension_start major_version minor_version }
        XLA_FFI_Api { struct_size extension_start api_version internal_api XLA_FFI_Error_Create }
        XLA_FFI_Error_Create_Args { struct_size extension_start message errc }
        XLA_FFI_CallFrame { struct_size extension_start api ctx stage args rets attrs }
        XLA_FFI_Args { struct_size extension_start size types args }
        XLA_FFI_Rets { struct_size extension_start size types rets }
        XLA_FFI_Attrs { struct_size extension_start size types names attrs }
        XLA_FFI_ByteSpan { ptr len }
        XLA_FFI_Buffer { struct_size extension_start dtype data rank dims }
    }
    facts.extend(DTYPES.map(|(code, name)| (name.into(), code as usize)));
    facts
}

crate::register!(
    spell_scalars,
    spell_tensor,
    scale_and_shift,
    scale_by,
    pair_sums,
    copy_or_fail,
    check_finite,
    only_on_cuda,
    other_swiglu,
    xla_facts
);
