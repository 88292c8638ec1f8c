// #[derive(IntoDlpack)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __field_0 = __dlpack::Checked<
        {
            __dlpack::check::is_fit(
                __dlpack::Probe::<Buffer<u8>>::REMEDY,
                __dlpack::Probe::<Buffer<u8>>::ELEMENT,
                __dlpack::Probe::<Buffer<u8>>::STORAGE,
                "pixels",
            );
            __dlpack::check::storage(
                __dlpack::Probe::<Buffer<u8>>::STORAGE,
                __dlpack::Probe::<Buffer<u8>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<u8>>::SLICE,
                __dlpack::Probe::<Buffer<u8>>::SLICE_OF_ELEMENTS,
                false,
                true,
            );
            true
        },
    >;
    #[automatically_derived]
    impl __dlpack::Storage for Image {
        const SIGNATURE: &'static __dlpack::Signature = {
            &__dlpack::Signature::around(<<__field_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Storage>::SIGNATURE).shape_list(
                const { &[__dlpack::Axis::Name("height", 0usize), __dlpack::Axis::Name("width", 1usize), __dlpack::Axis::Fixed(3i64)] },
            )
        };
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn lend<'__loan>(&'__loan self, __outer: &__dlpack::Metadata<'_>) -> __dlpack::Result<__dlpack::Loan<'__loan>> {
            let __metadata = __dlpack::Metadata {
                names: &[
                    __dlpack::Some(match __dlpack::integer::<usize>(&self.height, "height") {
                        __dlpack::Ok(__value) => __value,
                        __dlpack::Err(__error) => return __dlpack::Err(__error),
                    }),
                    __dlpack::Some(match __dlpack::integer::<usize>(&self.width, "width") {
                        __dlpack::Ok(__value) => __value,
                        __dlpack::Err(__error) => return __dlpack::Err(__error),
                    }),
                ],
                ..__outer.inner(<Self as __dlpack::Storage>::SIGNATURE)
            };
            __dlpack::constrain(
                __outer,
                <<__field_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Storage>::lend(&self.pixels, &__metadata),
            )
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn lend_mut<'__loan>(&'__loan mut self, __outer: &__dlpack::Metadata<'_>) -> __dlpack::Result<__dlpack::Loan<'__loan>> {
            let __metadata = __dlpack::Metadata {
                names: &[
                    __dlpack::Some(match __dlpack::integer::<usize>(&self.height, "height") {
                        __dlpack::Ok(__value) => __value,
                        __dlpack::Err(__error) => return __dlpack::Err(__error),
                    }),
                    __dlpack::Some(match __dlpack::integer::<usize>(&self.width, "width") {
                        __dlpack::Ok(__value) => __value,
                        __dlpack::Err(__error) => return __dlpack::Err(__error),
                    }),
                ],
                ..__outer.inner(<Self as __dlpack::Storage>::SIGNATURE)
            };
            __dlpack::constrain(
                __outer,
                <<__field_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Storage>::lend_mut(&mut self.pixels, &__metadata),
            )
        }
    }
    #[automatically_derived]
    impl __dlpack::AsDlpack for Image {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn as_dlpack(&self) -> __dlpack::Result<__dlpack::TensorView<'_>> {
            __dlpack::as_dlpack(__dlpack::Storage::lend(self, &__dlpack::Metadata::NONE), "Image")
        }
    }
    #[automatically_derived]
    impl __dlpack::IntoDlpack for Image
    where
        for<'__any> Self: __dlpack::Send + 'static,
    {
        const __SIGNATURE: &'static __dlpack::Signature = __dlpack::storage_signature::<Self>();
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn into_dlpack(self) -> __dlpack::Exported<Self> {
            __dlpack::into_dlpack(self, __dlpack::None, "Image")
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn __into_dlpack_with(self, __overrides: &__dlpack::Overrides) -> __dlpack::Exported<Self> {
            __dlpack::into_dlpack(self, __dlpack::Some(__overrides), "Image")
        }
    }
    const _: () = __dlpack::check::is_send(
        __dlpack::Probe::<Image>::SEND,
        __dlpack::Probe::<<__field_0 as __dlpack::Admits<Buffer<u8>>>::Type>::SEND,
    );
    const _: () = __dlpack::check::shape_list(
        <<__field_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Storage>::SIGNATURE,
        &[__dlpack::Axis::Name("height", 0usize), __dlpack::Axis::Name("width", 1usize), __dlpack::Axis::Fixed(3i64)],
        __dlpack::None,
        &[],
        true,
        true,
    );
};

// #[derive(FromDlpack)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __field_0 = __dlpack::Checked<
        {
            __dlpack::check::is_fit(
                __dlpack::Probe::<Buffer<u8>>::REMEDY,
                __dlpack::Probe::<Buffer<u8>>::ELEMENT,
                __dlpack::Probe::<Buffer<u8>>::STORAGE,
                "pixels",
            );
            __dlpack::check::storage(
                __dlpack::Probe::<Buffer<u8>>::STORAGE,
                __dlpack::Probe::<Buffer<u8>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<u8>>::SLICE,
                __dlpack::Probe::<Buffer<u8>>::SLICE_OF_ELEMENTS,
                true,
                true,
            );
            __dlpack::check::can_adopt(
                __dlpack::Probe::<Buffer<u8>>::ADOPTS,
                __dlpack::Probe::<Buffer<u8>>::BORROWS,
                __dlpack::Probe::<Buffer<u8>>::BORROWS_MUT,
                true,
            );
            true
        },
    >;
    #[automatically_derived]
    impl __dlpack::Importable for Image {
        const SIGNATURE: &'static __dlpack::Signature = {
            &__dlpack::Signature::around(<<__field_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Importable>::SIGNATURE).shape_list(
                const { &[__dlpack::Axis::Name("height", 0usize), __dlpack::Axis::Name("width", 1usize), __dlpack::Axis::Fixed(3i64)] },
            )
        };
    }
    #[automatically_derived]
    impl<__S: __dlpack::Source> __dlpack::Adopt<__S> for Image
    where
        <__field_0 as __dlpack::Admits<Buffer<u8>>>::Type: __dlpack::Adopt<__S>,
    {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn adopt(__source: &mut __dlpack::Incoming<__S>, __fill: __dlpack::Fill) -> __dlpack::Result<Self> {
            let __names = &mut [__dlpack::None; 2usize];
            let __plan = match __source.check(<Self as __dlpack::Importable>::SIGNATURE, __dlpack::Fill::SHARE, __names) {
                __dlpack::Ok(__value) => __value,
                __dlpack::Err(__error) => return __dlpack::Err(__error),
            };
            let __fill = __plan.fill();
            __dlpack::Ok(Self {
                height: match __plan.named::<usize>(0usize, "height") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                },
                width: match __plan.named::<usize>(1usize, "width") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                },
                pixels: match <<__field_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Adopt<__S>>::adopt(__source, __fill) {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                },
            })
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn give_back(&mut self, __source: &mut __dlpack::Incoming<__S>) {
            <<__field_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Adopt<__S>>::give_back(&mut self.pixels, __source);
        }
    }
    #[automatically_derived]
    impl<__S: __dlpack::Source> __dlpack::FromDlpack<__S> for Image
    where
        <__field_0 as __dlpack::Admits<Buffer<u8>>>::Type: __dlpack::Adopt<__S>,
    {
        const __SIGNATURE: &'static __dlpack::Signature = <Self as __dlpack::Importable>::SIGNATURE;
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn from_dlpack(__source: __S) -> __dlpack::Imported<Self, __S> {
            __dlpack::from_dlpack(__source, "Image", <Self as __dlpack::Importable>::SIGNATURE, <Self as __dlpack::Adopt<__S>>::adopt)
        }
    }
    const _: () = __dlpack::check::shape_list(
        <<__field_0 as __dlpack::Admits<Buffer<u8>>>::Type as __dlpack::Importable>::SIGNATURE,
        &[__dlpack::Axis::Name("height", 0usize), __dlpack::Axis::Name("width", 1usize), __dlpack::Axis::Fixed(3i64)],
        __dlpack::None,
        &[],
        true,
        true,
    );
};
