// #[derive(IntoDlpack)]
#[doc = "Builds a `Signal` field by field. Made by `Signal::builder()`."]
#[must_use = "a builder does nothing until `build()` is called"]
#[allow(deprecated)]
struct SignalBuilder<__F0 = ::dlpack_runtime::__private::Missing, __F1 = ::dlpack_runtime::__private::Missing> {
    samples: __F0,
    len: __F1,
    rate: ::core::option::Option<u32>,
    __target: ::core::marker::PhantomData<fn() -> Signal>,
}
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __field_0 = __dlpack::Checked<
        {
            __dlpack::check::is_fit(
                __dlpack::Probe::<Buffer<f32>>::REMEDY,
                __dlpack::Probe::<Buffer<f32>>::ELEMENT,
                __dlpack::Probe::<Buffer<f32>>::STORAGE,
                "samples",
            );
            __dlpack::check::storage(
                __dlpack::Probe::<Buffer<f32>>::STORAGE,
                __dlpack::Probe::<Buffer<f32>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<f32>>::SLICE,
                __dlpack::Probe::<Buffer<f32>>::SLICE_OF_ELEMENTS,
                false,
                true,
            );
            true
        },
    >;
    #[automatically_derived]
    impl __dlpack::Storage for Signal {
        const SIGNATURE: &'static __dlpack::Signature = {
            &__dlpack::Signature::around(<<__field_0 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Storage>::SIGNATURE)
                .shape_list(const { &[__dlpack::Axis::Name("len", 0usize)] })
        };
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn lend<'__loan>(&'__loan self, __outer: &__dlpack::Metadata<'_>) -> __dlpack::Result<__dlpack::Loan<'__loan>> {
            let __metadata = __dlpack::Metadata {
                names: &[__dlpack::Some(match __dlpack::integer::<usize>(&self.len, "len") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                })],
                ..__outer.inner(<Self as __dlpack::Storage>::SIGNATURE)
            };
            __dlpack::constrain(
                __outer,
                <<__field_0 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Storage>::lend(&self.samples, &__metadata),
            )
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn lend_mut<'__loan>(&'__loan mut self, __outer: &__dlpack::Metadata<'_>) -> __dlpack::Result<__dlpack::Loan<'__loan>> {
            let __metadata = __dlpack::Metadata {
                names: &[__dlpack::Some(match __dlpack::integer::<usize>(&self.len, "len") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                })],
                ..__outer.inner(<Self as __dlpack::Storage>::SIGNATURE)
            };
            __dlpack::constrain(
                __outer,
                <<__field_0 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Storage>::lend_mut(&mut self.samples, &__metadata),
            )
        }
    }
    #[automatically_derived]
    impl __dlpack::AsDlpack for Signal {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn as_dlpack(&self) -> __dlpack::Result<__dlpack::TensorView<'_>> {
            __dlpack::as_dlpack(__dlpack::Storage::lend(self, &__dlpack::Metadata::NONE), "Signal")
        }
    }
    #[automatically_derived]
    impl __dlpack::IntoDlpack for Signal
    where
        for<'__any> Self: __dlpack::Send + 'static,
    {
        const __SIGNATURE: &'static __dlpack::Signature = __dlpack::storage_signature::<Self>();
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn into_dlpack(self) -> __dlpack::Exported<Self> {
            __dlpack::into_dlpack(self, __dlpack::None, "Signal")
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn __into_dlpack_with(self, __overrides: &__dlpack::Overrides) -> __dlpack::Exported<Self> {
            __dlpack::into_dlpack(self, __dlpack::Some(__overrides), "Signal")
        }
    }
    __dlpack::impl_into_py! { [] [Signal] [for < '__any > Self : __dlpack :: Send + 'static ,] }
    impl Signal {
        #[doc = r" Starts a builder, which has a setter for each field."]
        fn builder() -> SignalBuilder {
            SignalBuilder {
                samples: __dlpack::Missing,
                len: __dlpack::Missing,
                rate: __dlpack::None,
                __target: ::core::marker::PhantomData,
            }
        }
    }
    #[allow(non_camel_case_types)]
    pub mod __field {
        pub enum samples {}
        pub enum len {}
    }
    impl<__F0, __F1> SignalBuilder<__F0, __F1> {
        #[doc = "Sets `samples`."]
        #[inline]
        fn samples(self, samples: Buffer<f32>) -> SignalBuilder<__dlpack::Given<Buffer<f32>>, __F1> {
            SignalBuilder { samples: __dlpack::Given(samples), len: self.len, rate: self.rate, __target: self.__target }
        }
        #[doc = "Sets `len`."]
        #[inline]
        fn len(self, len: usize) -> SignalBuilder<__F0, __dlpack::Given<usize>> {
            SignalBuilder { len: __dlpack::Given(len), samples: self.samples, rate: self.rate, __target: self.__target }
        }
        #[doc = "Sets `rate`, in place of its default."]
        #[inline]
        fn rate(self, rate: u32) -> SignalBuilder<__F0, __F1> {
            SignalBuilder { rate: __dlpack::Some(rate), samples: self.samples, len: self.len, __target: self.__target }
        }
        #[doc = r" Makes the value."]
        #[doc = r""]
        #[doc = r" # Errors"]
        #[doc = r""]
        #[doc = r" Fails if the layout does not fit the data, or if the type's `check` refuses."]
        fn build(self) -> __dlpack::Result<Signal>
        where
            __F0: __dlpack::IsGiven<Buffer<f32>, __field::samples>,
            __F1: __dlpack::IsGiven<usize, __field::len>,
        {
            let __value: Signal = Signal {
                samples: __dlpack::IsGiven::<Buffer<f32>, __field::samples>::get(self.samples),
                len: __dlpack::IsGiven::<usize, __field::len>::get(self.len),
                rate: match self.rate {
                    __dlpack::Some(__given) => __given,
                    __dlpack::None => 48_000,
                },
            };
            __dlpack::build(__value, "Signal", true, |_| __dlpack::Ok(()))
        }
    }
    const _: () = __dlpack::check::has_python_feature();
    const _: () = __dlpack::check::is_send(
        __dlpack::Probe::<Signal>::SEND,
        __dlpack::Probe::<<__field_0 as __dlpack::Admits<Buffer<f32>>>::Type>::SEND,
    );
    const _: () = __dlpack::check::is_send(__dlpack::Probe::<Signal>::SEND, __dlpack::Probe::<u32>::SEND);
    const _: () = __dlpack::check::shape_list(
        <<__field_0 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Storage>::SIGNATURE,
        &[__dlpack::Axis::Name("len", 0usize)],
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
                __dlpack::Probe::<Buffer<f32>>::REMEDY,
                __dlpack::Probe::<Buffer<f32>>::ELEMENT,
                __dlpack::Probe::<Buffer<f32>>::STORAGE,
                "samples",
            );
            __dlpack::check::storage(
                __dlpack::Probe::<Buffer<f32>>::STORAGE,
                __dlpack::Probe::<Buffer<f32>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<f32>>::SLICE,
                __dlpack::Probe::<Buffer<f32>>::SLICE_OF_ELEMENTS,
                true,
                true,
            );
            __dlpack::check::can_adopt(
                __dlpack::Probe::<Buffer<f32>>::ADOPTS,
                __dlpack::Probe::<Buffer<f32>>::BORROWS,
                __dlpack::Probe::<Buffer<f32>>::BORROWS_MUT,
                true,
            );
            true
        },
    >;
    #[automatically_derived]
    impl __dlpack::Importable for Signal {
        const SIGNATURE: &'static __dlpack::Signature = {
            &__dlpack::Signature::around(<<__field_0 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Importable>::SIGNATURE)
                .shape_list(const { &[__dlpack::Axis::Name("len", 0usize)] })
        };
    }
    #[automatically_derived]
    impl<__S: __dlpack::Source> __dlpack::Adopt<__S> for Signal
    where
        <__field_0 as __dlpack::Admits<Buffer<f32>>>::Type: __dlpack::Adopt<__S>,
    {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn adopt(__source: &mut __dlpack::Incoming<__S>, __fill: __dlpack::Fill) -> __dlpack::Result<Self> {
            let __names = &mut [__dlpack::None; 1usize];
            let __plan = match __source.check(<Self as __dlpack::Importable>::SIGNATURE, __dlpack::Fill::SHARE, __names) {
                __dlpack::Ok(__value) => __value,
                __dlpack::Err(__error) => return __dlpack::Err(__error),
            };
            let __fill = __plan.fill();
            __dlpack::Ok(Self {
                len: match __plan.named::<usize>(0usize, "len") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                },
                samples: match <<__field_0 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Adopt<__S>>::adopt(__source, __fill) {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                },
                rate: 48_000,
            })
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn give_back(&mut self, __source: &mut __dlpack::Incoming<__S>) {
            <<__field_0 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Adopt<__S>>::give_back(&mut self.samples, __source);
        }
    }
    #[automatically_derived]
    impl<__S: __dlpack::Source> __dlpack::FromDlpack<__S> for Signal
    where
        <__field_0 as __dlpack::Admits<Buffer<f32>>>::Type: __dlpack::Adopt<__S>,
    {
        const __SIGNATURE: &'static __dlpack::Signature = <Self as __dlpack::Importable>::SIGNATURE;
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn from_dlpack(__source: __S) -> __dlpack::Imported<Self, __S> {
            __dlpack::from_dlpack(__source, "Signal", <Self as __dlpack::Importable>::SIGNATURE, <Self as __dlpack::Adopt<__S>>::adopt)
        }
    }
    __dlpack::impl_from_py! { [] [Signal] [] }
    const _: () = __dlpack::check::has_builder(__dlpack::Probe::<Signal>::STORAGE);
    const _: () = __dlpack::check::has_python_feature();
    const _: () = __dlpack::check::shape_list(
        <<__field_0 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Importable>::SIGNATURE,
        &[__dlpack::Axis::Name("len", 0usize)],
        __dlpack::None,
        &[],
        true,
        true,
    );
};
