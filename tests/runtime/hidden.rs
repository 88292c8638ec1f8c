//! Wrong uses of the hidden API that need a host or a device, and so some `unsafe` to set up. The others
//! are in `tests/derive/hidden`.

use std::ffi::CStr;
use std::sync::Mutex;

use dlpack_runtime::__private::{
    self as hidden, Adopt, Arguments, Axis, CallError, Fill, Function, Importable, Incoming,
    Position, Runner, Signature, Sizes, TensorParameter, c,
};
use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Device, DeviceSliceMut, Error, Stream, TensorViewMut, ffi,
};
use ndarray::ArrayViewMut1;

#[test]
fn host_memory_does_not_free_a_view_whose_handle_is_the_same_number() {
    fn is_lent_again<'a>(
        source: &mut Incoming<TensorViewMut<'a>>,
        fill: Fill,
    ) -> Result<[bool; 2], Error> {
        let mut own = DeviceSliceMut::<u8>::adopt(source, fill)?;
        let start = own.as_mut_ptr();
        // SAFETY: the handle is also the address of four host bytes, which outlive the view. Nothing
        // else uses them, and each slice is given up before the next is made.
        let host = || -> &'a mut [u8] { unsafe { std::slice::from_raw_parts_mut(start, 4) } };
        host().give_back(source);
        let for_a_slice = DeviceSliceMut::<u8>::adopt(source, fill).is_ok();
        ArrayViewMut1::from(host()).give_back(source);
        Ok([for_a_slice, DeviceSliceMut::<u8>::adopt(source, fill).is_ok()])
    }
    let (mut bytes, device) = ([0_u8; 4], Device::new(ffi::kDLVulkan, 0));
    // SAFETY: a handle may be any number, and nothing works on this device.
    let mut slice = unsafe {
        DeviceSliceMut::from_raw_parts(bytes.as_mut_ptr(), 4, device, Stream::LEGACY_DEFAULT)
    };
    let view = slice.as_dlpack_mut().unwrap();
    let lent = hidden::from_dlpack(view, "", &Signature::UNKNOWN, is_lent_again);
    assert_eq!(lent.unwrap(), [false, false]);
}

const ANY_SHAPE: &Signature =
    &Signature::around(<&[u8] as Importable>::SIGNATURE).shape_list(&[Axis::Rest("")]);

const fn read(is_output: bool) -> TensorParameter {
    TensorParameter::new::<&[u8], _>("read", ANY_SHAPE, is_output)
}

const fn written(is_output: bool) -> TensorParameter {
    TensorParameter::new::<&mut [u8], _>("written", ANY_SHAPE, is_output)
}

/// The address of each slice that the last call was lent, and whether it could write to it.
static LENT: Mutex<Vec<(usize, bool)>> = Mutex::new(Vec::new());

fn any_steps(mut arguments: Arguments<'_>) -> Result<(), CallError> {
    for _ in 0..5 {
        let lent = match fastrand::u8(..4) {
            0 => arguments.take::<&[u8], _>().map(|x| Some((x.as_ptr().addr(), false))),
            1 => arguments.take::<&mut [u8], _>().map(|x| Some((x.as_ptr().addr(), true))),
            2 => arguments.check_output::<&mut [u8]>(fastrand::usize(..3)).map(|()| None),
            _ => arguments.zero_outputs().map(|()| None),
        };
        LENT.lock().unwrap().extend(lent.ok().flatten());
    }
    Ok(())
}

#[test]
fn a_hand_written_function_writes_only_what_its_header_says_and_nothing_that_overlaps() {
    // The header is that of the first instance, in which the first tensor is constant.
    const INSTANCES: [&[&[TensorParameter]]; 5] = [
        &[&[read(false), written(true)]],
        &[&[read(true), written(false), written(true)]],
        &[&[read(false), written(true)], &[written(true), read(true)]],
        &[&[read(false), written(true)], &[read(true)]],
        &[&[read(false)]],
    ];
    thread_local!(static ERROR: c::LastError = c::LastError::default());
    let mut writes = 0;
    for seed in 0..2000 {
        fastrand::seed(seed);
        let function = Function {
            name: "liar",
            type_parameters: [&[][..], &[("T", 0)], &[("T", 2)]][fastrand::usize(..3)],
            instances: INSTANCES[fastrand::usize(..INSTANCES.len())],
            doc: &[],
            help: "",
            passed: &[
                Position::Tensor { index: 0, is_optional: false },
                Position::Tensor { index: 1, is_optional: false },
            ],
            scalars: &[],
            runner: Ok(Runner {
                sizes: |_| Ok(Sizes::new("")),
                body: |_, arguments| any_steps(arguments),
            }),
        };
        let (mut memory, overlap) = ([7_u8; 8], fastrand::bool());
        let header = memory[..4].as_dlpack().unwrap().with_raw(|raw| *raw);
        let (mut shape, start) = ([4], memory.as_mut_ptr());
        let headers = [0, if overlap { 3 } else { 4 }].map(|offset| ffi::DLTensor {
            data: start.wrapping_add(offset).cast(),
            shape: shape.as_mut_ptr(),
            strides: std::ptr::null_mut(),
            ..header
        });
        let values = headers.each_ref().map(|header| std::ptr::from_ref(header).into());
        // SAFETY: both headers describe parts of `memory`, which nothing else uses meanwhile.
        let status = unsafe { c::call(&function, &values, &ERROR, hidden::around) };
        // SAFETY: the message is a C string, and stays until the next failure.
        let message = unsafe { CStr::from_ptr(c::last_error(&ERROR)) };
        assert!(status == 0 || !message.is_empty(), "seed {seed}");

        let lent = std::mem::take(&mut *LENT.lock().unwrap());
        let mutable = Vec::from_iter(lent.iter().filter(|lent| lent.1).map(|lent| lent.0));
        assert!(mutable.is_empty() || (!overlap && mutable == [start.addr() + 4]), "seed {seed}");
        assert_eq!(memory[..4], [7; 4], "seed {seed}");
        writes += mutable.len();
    }
    assert!(writes > 20, "{writes}");
}
