// #[derive(IntoDlpack)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    impl Stereo {
        const __IntoDlpack_DATA: &'static __dlpack::Signature = &{
            const fn __data_is_elements<V, T: __dlpack::Element>(__shown: __dlpack::ShowsElement<V, T>) -> __dlpack::Signature {
                __dlpack::signature_of(__dlpack::Access::ReadOnly, true, __shown)
            }
            __data_is_elements(|__self: &mut Self| {
                __dlpack::Ok(__dlpack::element_of({
                    let __data: &[_] = __self.samples();
                    __data
                }))
            })
        };
    }
    #[automatically_derived]
    impl __dlpack::Storage for Stereo {
        const SIGNATURE: &'static __dlpack::Signature = {
            &__dlpack::Signature::around(Self::__IntoDlpack_DATA)
                .shape_list(const { &[__dlpack::Axis::Name("self . frames () ?", 0usize), __dlpack::Axis::Fixed(2i64)] })
        };
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn lend<'__loan>(&'__loan self, __outer: &__dlpack::Metadata<'_>) -> __dlpack::Result<__dlpack::Loan<'__loan>> {
            let __metadata = __dlpack::Metadata {
                names: &[__dlpack::Some(__dlpack::attempt(|| {
                    __dlpack::Ok(__dlpack::Integer::read(&(self.frames()?), "self . frames () ?"))
                })??)],
                ..__outer.inner(<Self as __dlpack::Storage>::SIGNATURE)
            };
            __dlpack::constrain(
                __outer,
                __metadata.lay_out({
                    #[inline]
                    fn __data_is_elements<T: __dlpack::Element>(__slice: &[T]) -> __dlpack::Region<'_> {
                        __dlpack::Region::shared(__slice)
                    }
                    __data_is_elements({
                        let __data: &[_] = self.samples();
                        __data
                    })
                }),
            )
        }
    }
    #[automatically_derived]
    impl __dlpack::AsDlpack for Stereo {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn as_dlpack(&self) -> __dlpack::Result<__dlpack::TensorView<'_>> {
            __dlpack::as_dlpack(__dlpack::Storage::lend(self, &__dlpack::Metadata::NONE), "Stereo")
        }
    }
    #[automatically_derived]
    impl __dlpack::IntoDlpack for Stereo
    where
        for<'__any> Self: __dlpack::Send + 'static,
    {
        const __SIGNATURE: &'static __dlpack::Signature = __dlpack::storage_signature::<Self>();
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn into_dlpack(self) -> __dlpack::Exported<Self> {
            __dlpack::into_dlpack(self, __dlpack::None, "Stereo")
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn __into_dlpack_with(self, __overrides: &__dlpack::Overrides) -> __dlpack::Exported<Self> {
            __dlpack::into_dlpack(self, __dlpack::Some(__overrides), "Stereo")
        }
    }
    const _: () = __dlpack::check::is_send(__dlpack::Probe::<Stereo>::SEND, __dlpack::Probe::<Track>::SEND);
    const _: () = __dlpack::check::shape_list(
        Stereo::__IntoDlpack_DATA,
        &[__dlpack::Axis::Name("self . frames () ?", 0usize), __dlpack::Axis::Fixed(2i64)],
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
    type __from = __dlpack::Checked<
        {
            __dlpack::check::storage(
                __dlpack::Probe::<Raw>::STORAGE,
                __dlpack::Probe::<Raw>::IMPORTABLE,
                __dlpack::Probe::<Raw>::SLICE,
                __dlpack::Probe::<Raw>::SLICE_OF_ELEMENTS,
                true,
                false,
            );
            __dlpack::check::can_adopt(
                __dlpack::Probe::<Raw>::ADOPTS,
                __dlpack::Probe::<Raw>::BORROWS,
                __dlpack::Probe::<Raw>::BORROWS_MUT,
                false,
            );
            true
        },
    >;
    #[automatically_derived]
    impl __dlpack::Importable for Stereo {
        const SIGNATURE: &'static __dlpack::Signature =
            { &__dlpack::Signature::around(<<__from as __dlpack::Admits<Raw>>::Type as __dlpack::Importable>::SIGNATURE).converted() };
    }
    #[automatically_derived]
    impl<__S: __dlpack::Source> __dlpack::Adopt<__S> for Stereo
    where
        <__from as __dlpack::Admits<Raw>>::Type: __dlpack::Adopt<__S>,
    {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn adopt(__source: &mut __dlpack::Incoming<__S>, __fill: __dlpack::Fill) -> __dlpack::Result<Self> {
            let __give_back = <Self as __dlpack::Adopt<__S>>::give_back;
            __source.checked::<Self>(
                <Self as __dlpack::Importable>::SIGNATURE,
                |__source| {
                    __dlpack::Ok(<Self as __dlpack::From<Raw>>::from(
                        __dlpack::adopt_whole::<<__from as __dlpack::Admits<Raw>>::Type, __S>(
                            __source,
                            <Self as __dlpack::Importable>::SIGNATURE,
                        )?,
                    ))
                },
                |__checked| __dlpack::Verdict::into_result((Self::validate)(__checked)),
                __give_back,
            )
        }
    }
    #[automatically_derived]
    impl<__S: __dlpack::Source> __dlpack::FromDlpack<__S> for Stereo
    where
        <__from as __dlpack::Admits<Raw>>::Type: __dlpack::Adopt<__S>,
    {
        const __SIGNATURE: &'static __dlpack::Signature = <Self as __dlpack::Importable>::SIGNATURE;
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn from_dlpack(__source: __S) -> __dlpack::Imported<Self, __S> {
            __dlpack::from_dlpack(__source, "Stereo", <Self as __dlpack::Importable>::SIGNATURE, <Self as __dlpack::Adopt<__S>>::adopt)
        }
    }
};
