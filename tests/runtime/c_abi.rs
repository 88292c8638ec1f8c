//! Our C types against what a C compiler makes of the official header.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::mem::offset_of;

use dlpack_runtime::ffi::*;
use dlpack_tests as _;

#[repr(C)]
struct Fact {
    name: *const c_char,
    value: u64,
}

unsafe extern "C" {
    safe fn abi_facts(count: &mut usize) -> *const Fact;
}

fn theirs() -> BTreeMap<String, u64> {
    let mut count = 0;
    let first = abi_facts(&mut count);
    // SAFETY: C returned a static table of that length.
    let facts = unsafe { std::slice::from_raw_parts(first, count) };
    // SAFETY: each name is a C string literal.
    facts
        .iter()
        .map(|fact| (unsafe { CStr::from_ptr(fact.name) }.to_string_lossy().into(), fact.value))
        .collect()
}

fn ours() -> BTreeMap<String, u64> {
    fn field_size<T, F>(_: fn(&T) -> &F) -> usize {
        size_of::<F>()
    }
    let mut facts = BTreeMap::new();
    macro_rules! values {
        ($($name:ident)*; $($code:ident)*) => {
            $(facts.insert(stringify!($name).to_owned(), u64::from($name));)*
            $(facts.insert(stringify!($code).to_owned(), $code.0 as u64);)*
        };
    }
    macro_rules! types {
        ($($type:ident { $($field:ident)* })*) => {$(
            let name = stringify!($type);
            facts.insert(format!("sizeof {name}"), size_of::<$type>() as u64);
            facts.insert(format!("alignof {name}"), align_of::<$type>() as u64);
            $(
                let field = format!("{name}.{}", stringify!($field));
                facts.insert(format!("sizeof {field}"), field_size(|value: &$type| &value.$field) as u64);
                facts.insert(field, offset_of!($type, $field) as u64);
            )*
        )*};
    }
    values! {
        DLPACK_MAJOR_VERSION DLPACK_MINOR_VERSION DLPACK_FLAG_BITMASK_READ_ONLY
        DLPACK_FLAG_BITMASK_IS_COPIED DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED;
        kDLCPU kDLCUDA kDLCUDAHost kDLOpenCL kDLVulkan kDLMetal kDLVPI kDLROCM kDLROCMHost kDLExtDev
        kDLCUDAManaged kDLOneAPI kDLWebGPU kDLHexagon kDLMAIA kDLTrn kDLTPU kDLTPUHost kDLAscend
        kDLInt kDLUInt kDLFloat kDLOpaqueHandle kDLBfloat kDLComplex kDLBool kDLFloat8_e3m4
        kDLFloat8_e4m3 kDLFloat8_e4m3b11fnuz kDLFloat8_e4m3fn kDLFloat8_e4m3fnuz kDLFloat8_e5m2
        kDLFloat8_e5m2fnuz kDLFloat8_e8m0fnu kDLFloat6_e2m3fn kDLFloat6_e3m2fn kDLFloat4_e2m1fn
        kDLBcomplex
    }
    types! {
        DLPackVersion { major minor }
        DLDevice { device_type device_id }
        DLDataType { code bits lanes }
        DLTensor { data device ndim dtype shape strides byte_offset }
        DLManagedTensor { dl_tensor manager_ctx deleter }
        DLManagedTensorVersioned { version manager_ctx deleter flags dl_tensor }
        DLPackExchangeAPIHeader { version prev_api }
        DLPackExchangeAPI {
            header managed_tensor_allocator managed_tensor_from_py_object_no_sync
            managed_tensor_to_py_object_no_sync dltensor_from_py_object_no_sync current_work_stream
        }
    }
    facts
}

#[test]
fn every_size_offset_and_constant_matches() {
    assert_eq!(ours(), theirs());
}

#[test]
fn the_header_has_no_code_or_flag_that_we_lack() {
    let words =
        include_str!(env!("DLPACK_HEADER")).split(|c: char| !c.is_alphanumeric() && c != '_');
    let named: Vec<_> = words
        .filter(|word| word.starts_with("kDL") || word.starts_with("DLPACK_FLAG_BITMASK_"))
        .collect();
    let ours = ours();
    assert!(named.len() >= 41);
    assert_eq!(
        named.iter().filter(|name| !ours.contains_key(**name)).collect::<Vec<_>>(),
        [&""; 0]
    );
}
