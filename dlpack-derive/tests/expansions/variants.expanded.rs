// #[derive(IntoDlpack)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __variant_0 = __dlpack::Checked<
        {
            __dlpack::check::storage(
                __dlpack::Probe::<Buffer<u8>>::STORAGE,
                __dlpack::Probe::<Buffer<u8>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<u8>>::SLICE,
                __dlpack::Probe::<Buffer<u8>>::SLICE_OF_ELEMENTS,
                false,
                false,
            );
            true
        },
    >;
    type __variant_1 = __dlpack::Checked<
        {
            __dlpack::check::storage(
                __dlpack::Probe::<Buffer<f32>>::STORAGE,
                __dlpack::Probe::<Buffer<f32>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<f32>>::SLICE,
                __dlpack::Probe::<Buffer<f32>>::SLICE_OF_ELEMENTS,
                false,
                false,
            );
            true
        },
    >;
    #[automatically_derived]
    impl __dlpack::Storage for Samples {
        const SIGNATURE: &'static __dlpack::Signature = {
            &__dlpack::Signature::one_of(&[
                ("Bytes", <<__variant_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Storage>::SIGNATURE),
                ("Floats", <<__variant_1 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Storage>::SIGNATURE),
            ])
        };
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn lend<'__loan>(&'__loan self, __outer: &__dlpack::Metadata<'_>) -> __dlpack::Result<__dlpack::Loan<'__loan>> {
            let __around = __outer.for_variants(<Self as __dlpack::Storage>::SIGNATURE);
            __dlpack::constrain(
                __outer,
                match self {
                    Self::Bytes { 0: __tensor } => {
                        <<__variant_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Storage>::lend(__tensor, &__around)
                    }
                    Self::Floats { 0: __tensor } => {
                        <<__variant_1 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Storage>::lend(__tensor, &__around)
                    }
                },
            )
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn lend_mut<'__loan>(&'__loan mut self, __outer: &__dlpack::Metadata<'_>) -> __dlpack::Result<__dlpack::Loan<'__loan>> {
            let __around = __outer.for_variants(<Self as __dlpack::Storage>::SIGNATURE);
            __dlpack::constrain(
                __outer,
                match self {
                    Self::Bytes { 0: __tensor } => {
                        <<__variant_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Storage>::lend_mut(__tensor, &__around)
                    }
                    Self::Floats { 0: __tensor } => {
                        <<__variant_1 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Storage>::lend_mut(__tensor, &__around)
                    }
                },
            )
        }
    }
    #[automatically_derived]
    impl __dlpack::AsDlpack for Samples {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn as_dlpack(&self) -> __dlpack::Result<__dlpack::TensorView<'_>> {
            __dlpack::as_dlpack(__dlpack::Storage::lend(self, &__dlpack::Metadata::NONE), "Samples")
        }
    }
    #[automatically_derived]
    impl __dlpack::IntoDlpack for Samples
    where
        for<'__any> Self: __dlpack::Send + 'static,
    {
        const __SIGNATURE: &'static __dlpack::Signature = __dlpack::storage_signature::<Self>();
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn into_dlpack(self) -> __dlpack::Exported<Self> {
            __dlpack::into_dlpack(self, __dlpack::None, "Samples")
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn __into_dlpack_with(self, __overrides: &__dlpack::Overrides) -> __dlpack::Exported<Self> {
            __dlpack::into_dlpack(self, __dlpack::Some(__overrides), "Samples")
        }
    }
    const _: () = __dlpack::check::is_send(
        __dlpack::Probe::<Samples>::SEND,
        __dlpack::Probe::<<__variant_0 as __dlpack::Admits<Buffer<u8>>>::Type>::SEND,
    );
    const _: () = __dlpack::check::is_send(
        __dlpack::Probe::<Samples>::SEND,
        __dlpack::Probe::<<__variant_1 as __dlpack::Admits<Buffer<f32>>>::Type>::SEND,
    );
};

// #[derive(FromDlpack)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __variant_0 = __dlpack::Checked<
        {
            __dlpack::check::storage(
                __dlpack::Probe::<Buffer<u8>>::STORAGE,
                __dlpack::Probe::<Buffer<u8>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<u8>>::SLICE,
                __dlpack::Probe::<Buffer<u8>>::SLICE_OF_ELEMENTS,
                true,
                false,
            );
            __dlpack::check::can_adopt(
                __dlpack::Probe::<Buffer<u8>>::ADOPTS,
                __dlpack::Probe::<Buffer<u8>>::BORROWS,
                __dlpack::Probe::<Buffer<u8>>::BORROWS_MUT,
                false,
            );
            true
        },
    >;
    type __variant_1 = __dlpack::Checked<
        {
            __dlpack::check::storage(
                __dlpack::Probe::<Buffer<f32>>::STORAGE,
                __dlpack::Probe::<Buffer<f32>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<f32>>::SLICE,
                __dlpack::Probe::<Buffer<f32>>::SLICE_OF_ELEMENTS,
                true,
                false,
            );
            __dlpack::check::can_adopt(
                __dlpack::Probe::<Buffer<f32>>::ADOPTS,
                __dlpack::Probe::<Buffer<f32>>::BORROWS,
                __dlpack::Probe::<Buffer<f32>>::BORROWS_MUT,
                false,
            );
            true
        },
    >;
    #[automatically_derived]
    impl __dlpack::Importable for Samples {
        const SIGNATURE: &'static __dlpack::Signature = {
            &__dlpack::Signature::one_of(&[
                ("Bytes", <<__variant_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Importable>::SIGNATURE),
                ("Floats", <<__variant_1 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Importable>::SIGNATURE),
            ])
        };
    }
    #[automatically_derived]
    impl<__S: __dlpack::Source> __dlpack::Adopt<__S> for Samples
    where
        <__variant_0 as __dlpack::Admits<Buffer<u8>>>::Type: __dlpack::Adopt<__S>,
        <__variant_1 as __dlpack::Admits<Buffer<f32>>>::Type: __dlpack::Adopt<__S>,
    {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn adopt(__source: &mut __dlpack::Incoming<__S>, __fill: __dlpack::Fill) -> __dlpack::Result<Self> {
            let mut __variants = __dlpack::Variants::<2usize>::new(<Self as __dlpack::Importable>::SIGNATURE, __fill);
            loop {
                if __variants.is_due(0usize, __source) {
                    match __dlpack::adopt_variant::<<__variant_0 as __dlpack::Admits<Buffer<u8>>>::Type, __S>(__source, __fill) {
                        __dlpack::Ok(__tensor) => return __dlpack::Ok(Self::Bytes { 0: __tensor }),
                        __dlpack::Err(__error) => __variants.refuse(0usize, __error),
                    }
                }
                if __variants.is_due(1usize, __source) {
                    match __dlpack::adopt_variant::<<__variant_1 as __dlpack::Admits<Buffer<f32>>>::Type, __S>(__source, __fill) {
                        __dlpack::Ok(__tensor) => return __dlpack::Ok(Self::Floats { 0: __tensor }),
                        __dlpack::Err(__error) => __variants.refuse(1usize, __error),
                    }
                }
                __variants.end_round(__source)?;
            }
        }
    }
    #[automatically_derived]
    impl<__S: __dlpack::Source> __dlpack::CopyIn<__S> for Samples
    where
        <__variant_0 as __dlpack::Admits<Buffer<u8>>>::Type: __dlpack::CopyIn<__S>,
        <__variant_1 as __dlpack::Admits<Buffer<f32>>>::Type: __dlpack::CopyIn<__S>,
    {
        fn copy_in(__source: &mut __dlpack::Incoming<__S>, __fill: __dlpack::Fill) -> __dlpack::Result<Self> {
            let mut __variants = __dlpack::Variants::<2usize>::new(<Self as __dlpack::Importable>::SIGNATURE, __fill);
            loop {
                if __variants.is_due(0usize, __source) {
                    match __dlpack::copy_variant::<<__variant_0 as __dlpack::Admits<Buffer<u8>>>::Type, __S>(__source, __fill) {
                        __dlpack::Ok(__tensor) => return __dlpack::Ok(Self::Bytes { 0: __tensor }),
                        __dlpack::Err(__error) => __variants.refuse(0usize, __error),
                    }
                }
                if __variants.is_due(1usize, __source) {
                    match __dlpack::copy_variant::<<__variant_1 as __dlpack::Admits<Buffer<f32>>>::Type, __S>(__source, __fill) {
                        __dlpack::Ok(__tensor) => return __dlpack::Ok(Self::Floats { 0: __tensor }),
                        __dlpack::Err(__error) => __variants.refuse(1usize, __error),
                    }
                }
                __variants.end_round(__source)?;
            }
        }
    }
    #[automatically_derived]
    impl<__S: __dlpack::Source> __dlpack::FromDlpack<__S> for Samples
    where
        <__variant_0 as __dlpack::Admits<Buffer<u8>>>::Type: __dlpack::Adopt<__S>,
        <__variant_1 as __dlpack::Admits<Buffer<f32>>>::Type: __dlpack::Adopt<__S>,
    {
        const __SIGNATURE: &'static __dlpack::Signature = <Self as __dlpack::Importable>::SIGNATURE;
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn from_dlpack(__source: __S) -> __dlpack::Imported<Self, __S> {
            __dlpack::from_dlpack(__source, "Samples", <Self as __dlpack::Importable>::SIGNATURE, <Self as __dlpack::Adopt<__S>>::adopt)
        }
    }
};
