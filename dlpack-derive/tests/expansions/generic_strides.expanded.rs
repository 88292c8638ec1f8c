// #[derive(IntoDlpack)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __field_0 = __dlpack::Checked<
        {
            struct __Any<T, const N: usize>(__dlpack::PhantomData<(T,)>);
            impl<T, const N: usize> __dlpack::Lacks for __Any<T, N> {}
            impl<T, const N: usize> __Any<T, N>
            where
                T: __dlpack::Parameter,
            {
                const NEVER_STORAGE: __dlpack::bool = __dlpack::check::never_storage(
                    !__dlpack::Probe::<Buffer<T>>::STRUCTURAL,
                    &[
                        __dlpack::Probe::<Buffer<T>>::PARAMETER,
                        __dlpack::Probe::<Buffer<T>>::STORAGE,
                        __dlpack::Probe::<Buffer<T>>::IMPORTABLE,
                        __dlpack::Probe::<Buffer<T>>::CONTAINER,
                        __dlpack::Probe::<Buffer<T>>::DERIVED_CONTAINER,
                        __dlpack::Probe::<Buffer<T>>::LENDING_CONTAINER,
                    ],
                );
                const ONLY_COPIES: __dlpack::bool = __dlpack::Probe::<Buffer<T>>::ONLY_COPIES;
            }
            __dlpack::check::may_be_storage(__Any::<__dlpack::f32, 1>::NEVER_STORAGE || __Any::<__dlpack::u8, 1>::NEVER_STORAGE, "values");
            true
        },
    >;
    #[automatically_derived]
    impl<T, const N: usize> __dlpack::Container<1u8> for Strided<T, N> {}
    #[automatically_derived]
    impl<T, const N: usize> __dlpack::Storage for Strided<T, N>
    where
        <__field_0 as __dlpack::Admits<Buffer<T>>>::Type: __dlpack::Storage,
        [usize; N]: __dlpack::Integers,
        [isize; N]: __dlpack::Integers,
    {
        const SIGNATURE: &'static __dlpack::Signature = {
            __dlpack::check::same_rank(
                "`strides`",
                <[isize; N] as __dlpack::Integers>::LEN,
                "`shape`",
                <[usize; N] as __dlpack::Integers>::LEN,
            );
            __dlpack::check::shape_field(
                <<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::SIGNATURE,
                "`shape`",
                <[usize; N] as __dlpack::Integers>::LEN,
            );
            __dlpack::check::is_flat(<<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::SIGNATURE, "strides");
            __dlpack::check::is_flat(<<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::SIGNATURE, "offset");
            &__dlpack::Signature::around(<<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::SIGNATURE)
                .shape_field(<[usize; N] as __dlpack::Integers>::LEN)
                .strides_field(<[isize; N] as __dlpack::Integers>::LEN)
                .offset_field(false)
                .copy()
        };
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn lend<'__loan>(&'__loan self, __outer: &__dlpack::Metadata<'_>) -> __dlpack::Result<__dlpack::Loan<'__loan>> {
            let __shape = match __dlpack::integers::<[usize; N]>(&self.shape, "shape") {
                __dlpack::Ok(__value) => __value,
                __dlpack::Err(__error) => return __dlpack::Err(__error),
            };
            let __strides = match __dlpack::integers::<[isize; N]>(&self.strides, "strides") {
                __dlpack::Ok(__value) => __value,
                __dlpack::Err(__error) => return __dlpack::Err(__error),
            };
            let __metadata = __dlpack::Metadata {
                shape: __dlpack::Some(__dlpack::AsRef::as_ref(&__shape)),
                strides: __dlpack::Some(__dlpack::AsRef::as_ref(&__strides)),
                offset: __dlpack::Some(match __dlpack::integer::<usize>(&self.offset, "offset") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                }),
                ..__outer.inner(<Self as __dlpack::Storage>::SIGNATURE)
            };
            __dlpack::constrain(
                __outer,
                <<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::lend(&self.values, &__metadata),
            )
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn lend_mut<'__loan>(&'__loan mut self, __outer: &__dlpack::Metadata<'_>) -> __dlpack::Result<__dlpack::Loan<'__loan>> {
            let __shape = match __dlpack::integers::<[usize; N]>(&self.shape, "shape") {
                __dlpack::Ok(__value) => __value,
                __dlpack::Err(__error) => return __dlpack::Err(__error),
            };
            let __strides = match __dlpack::integers::<[isize; N]>(&self.strides, "strides") {
                __dlpack::Ok(__value) => __value,
                __dlpack::Err(__error) => return __dlpack::Err(__error),
            };
            let __metadata = __dlpack::Metadata {
                shape: __dlpack::Some(__dlpack::AsRef::as_ref(&__shape)),
                strides: __dlpack::Some(__dlpack::AsRef::as_ref(&__strides)),
                offset: __dlpack::Some(match __dlpack::integer::<usize>(&self.offset, "offset") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                }),
                ..__outer.inner(<Self as __dlpack::Storage>::SIGNATURE)
            };
            __dlpack::constrain(
                __outer,
                <<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::lend_mut(&mut self.values, &__metadata),
            )
        }
    }
    #[automatically_derived]
    impl<T, const N: usize> __dlpack::AsDlpack for Strided<T, N>
    where
        <__field_0 as __dlpack::Admits<Buffer<T>>>::Type: __dlpack::Storage,
        [usize; N]: __dlpack::Integers,
        [isize; N]: __dlpack::Integers,
    {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn as_dlpack(&self) -> __dlpack::Result<__dlpack::TensorView<'_>> {
            let _ = <Self as __dlpack::Storage>::SIGNATURE;
            __dlpack::as_dlpack(__dlpack::Storage::lend(self, &__dlpack::Metadata::NONE), "Strided")
        }
    }
    #[automatically_derived]
    impl<T, const N: usize> __dlpack::IntoDlpack for Strided<T, N>
    where
        <__field_0 as __dlpack::Admits<Buffer<T>>>::Type: __dlpack::Storage,
        [usize; N]: __dlpack::Integers,
        [isize; N]: __dlpack::Integers,
        for<'__any> Self: __dlpack::Send + 'static,
    {
        const __SIGNATURE: &'static __dlpack::Signature = __dlpack::storage_signature::<Self>();
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn into_dlpack(self) -> __dlpack::Exported<Self> {
            let _ = <Self as __dlpack::Storage>::SIGNATURE;
            __dlpack::into_dlpack(self, __dlpack::None, "Strided")
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn __into_dlpack_with(self, __overrides: &__dlpack::Overrides) -> __dlpack::Exported<Self> {
            let _ = <Self as __dlpack::Storage>::SIGNATURE;
            __dlpack::into_dlpack(self, __dlpack::Some(__overrides), "Strided")
        }
    }
};

// #[derive(AsDlpackMut)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __field_0 = __dlpack::Checked<
        {
            struct __Any<T, const N: usize>(__dlpack::PhantomData<(T,)>);
            impl<T, const N: usize> __dlpack::Lacks for __Any<T, N> {}
            impl<T, const N: usize> __Any<T, N>
            where
                T: __dlpack::Parameter,
            {
                const NEVER_STORAGE: __dlpack::bool = __dlpack::check::never_storage(
                    !__dlpack::Probe::<Buffer<T>>::STRUCTURAL,
                    &[
                        __dlpack::Probe::<Buffer<T>>::PARAMETER,
                        __dlpack::Probe::<Buffer<T>>::STORAGE,
                        __dlpack::Probe::<Buffer<T>>::IMPORTABLE,
                        __dlpack::Probe::<Buffer<T>>::CONTAINER,
                        __dlpack::Probe::<Buffer<T>>::DERIVED_CONTAINER,
                        __dlpack::Probe::<Buffer<T>>::LENDING_CONTAINER,
                    ],
                );
                const ONLY_COPIES: __dlpack::bool = __dlpack::Probe::<Buffer<T>>::ONLY_COPIES;
            }
            __dlpack::check::may_be_storage(__Any::<__dlpack::f32, 1>::NEVER_STORAGE || __Any::<__dlpack::u8, 1>::NEVER_STORAGE, "values");
            true
        },
    >;
    impl<T, const N: usize> Strided<T, N>
    where
        <__field_0 as __dlpack::Admits<Buffer<T>>>::Type: __dlpack::Storage,
        [usize; N]: __dlpack::Integers,
        [isize; N]: __dlpack::Integers,
    {
        const __AsDlpackMut_SIGNATURE: &'static __dlpack::Signature = {
            __dlpack::check::same_rank(
                "`strides`",
                <[isize; N] as __dlpack::Integers>::LEN,
                "`shape`",
                <[usize; N] as __dlpack::Integers>::LEN,
            );
            __dlpack::check::shape_field(
                <<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::SIGNATURE,
                "`shape`",
                <[usize; N] as __dlpack::Integers>::LEN,
            );
            __dlpack::check::is_flat(<<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::SIGNATURE, "strides");
            __dlpack::check::is_flat(<<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::SIGNATURE, "offset");
            __dlpack::check::is_writable(<<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::SIGNATURE);
            &__dlpack::Signature::around(<<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::SIGNATURE)
                .shape_field(<[usize; N] as __dlpack::Integers>::LEN)
                .strides_field(<[isize; N] as __dlpack::Integers>::LEN)
                .offset_field(false)
                .copy()
        };
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn __AsDlpackMut_lend_mut<'__loan>(
            &'__loan mut self,
            __outer: &__dlpack::Metadata<'_>,
        ) -> __dlpack::Result<__dlpack::Loan<'__loan>> {
            let __shape = match __dlpack::integers::<[usize; N]>(&self.shape, "shape") {
                __dlpack::Ok(__value) => __value,
                __dlpack::Err(__error) => return __dlpack::Err(__error),
            };
            let __strides = match __dlpack::integers::<[isize; N]>(&self.strides, "strides") {
                __dlpack::Ok(__value) => __value,
                __dlpack::Err(__error) => return __dlpack::Err(__error),
            };
            let __metadata = __dlpack::Metadata {
                shape: __dlpack::Some(__dlpack::AsRef::as_ref(&__shape)),
                strides: __dlpack::Some(__dlpack::AsRef::as_ref(&__strides)),
                offset: __dlpack::Some(match __dlpack::integer::<usize>(&self.offset, "offset") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                }),
                ..__outer.inner(Self::__AsDlpackMut_SIGNATURE)
            };
            __dlpack::constrain(
                __outer,
                <<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Storage>::lend_mut(&mut self.values, &__metadata),
            )
        }
    }
    #[automatically_derived]
    impl<T, const N: usize> __dlpack::AsDlpackMut for Strided<T, N>
    where
        <__field_0 as __dlpack::Admits<Buffer<T>>>::Type: __dlpack::Storage,
        [usize; N]: __dlpack::Integers,
        [isize; N]: __dlpack::Integers,
    {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn as_dlpack_mut(&mut self) -> __dlpack::Result<__dlpack::TensorViewMut<'_>> {
            let _ = Self::__AsDlpackMut_SIGNATURE;
            __dlpack::as_dlpack_mut(Self::__AsDlpackMut_lend_mut(self, &__dlpack::Metadata::NONE), "Strided")
        }
    }
};

// #[derive(FromDlpack)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __field_0 = __dlpack::Checked<
        {
            struct __Any<T, const N: usize>(__dlpack::PhantomData<(T,)>);
            impl<T, const N: usize> __dlpack::Lacks for __Any<T, N> {}
            impl<T, const N: usize> __Any<T, N>
            where
                T: __dlpack::Parameter,
            {
                const NEVER_STORAGE: __dlpack::bool = __dlpack::check::never_storage(
                    !__dlpack::Probe::<Buffer<T>>::STRUCTURAL,
                    &[
                        __dlpack::Probe::<Buffer<T>>::PARAMETER,
                        __dlpack::Probe::<Buffer<T>>::STORAGE,
                        __dlpack::Probe::<Buffer<T>>::IMPORTABLE,
                        __dlpack::Probe::<Buffer<T>>::CONTAINER,
                        __dlpack::Probe::<Buffer<T>>::DERIVED_CONTAINER,
                        __dlpack::Probe::<Buffer<T>>::LENDING_CONTAINER,
                    ],
                );
                const ONLY_COPIES: __dlpack::bool = __dlpack::Probe::<Buffer<T>>::ONLY_COPIES;
            }
            __dlpack::check::may_be_storage(__Any::<__dlpack::f32, 1>::NEVER_STORAGE || __Any::<__dlpack::u8, 1>::NEVER_STORAGE, "values");
            true
        },
    >;
    #[automatically_derived]
    impl<T, const N: usize> __dlpack::Container<0u8> for Strided<T, N> {}
    #[automatically_derived]
    impl<T, const N: usize> __dlpack::Importable for Strided<T, N>
    where
        <__field_0 as __dlpack::Admits<Buffer<T>>>::Type: __dlpack::Importable,
        [usize; N]: __dlpack::FromIntegers,
        [isize; N]: __dlpack::FromIntegers,
    {
        const SIGNATURE: &'static __dlpack::Signature = {
            __dlpack::check::same_rank(
                "`strides`",
                <[isize; N] as __dlpack::Integers>::LEN,
                "`shape`",
                <[usize; N] as __dlpack::Integers>::LEN,
            );
            __dlpack::check::shape_field(
                <<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Importable>::SIGNATURE,
                "`shape`",
                <[usize; N] as __dlpack::Integers>::LEN,
            );
            __dlpack::check::is_flat(<<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Importable>::SIGNATURE, "strides");
            __dlpack::check::is_flat(<<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Importable>::SIGNATURE, "offset");
            &__dlpack::Signature::around(<<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::Importable>::SIGNATURE)
                .shape_field(<[usize; N] as __dlpack::Integers>::LEN)
                .strides_field(<[isize; N] as __dlpack::Integers>::LEN)
                .offset_field(true & <[isize; N] as __dlpack::Integers>::SIGNED)
                .copy()
        };
    }
    #[automatically_derived]
    impl<T, const N: usize, __S: __dlpack::Source> __dlpack::Adopt<__S> for Strided<T, N>
    where
        <__field_0 as __dlpack::Admits<Buffer<T>>>::Type: __dlpack::Importable,
        [usize; N]: __dlpack::FromIntegers,
        [isize; N]: __dlpack::FromIntegers,
        <__field_0 as __dlpack::Admits<Buffer<T>>>::Type: __dlpack::CopyIn<__S>,
    {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn adopt(__source: &mut __dlpack::Incoming<__S>, __fill: __dlpack::Fill) -> __dlpack::Result<Self> {
            let __names = &mut [__dlpack::None; 0usize];
            let __plan = match __source.check(<Self as __dlpack::Importable>::SIGNATURE, __dlpack::Fill::COPY, __names) {
                __dlpack::Ok(__value) => __value,
                __dlpack::Err(__error) => return __dlpack::Err(__error),
            };
            let __fill = __plan.fill();
            __dlpack::Ok(Self {
                shape: match __plan.shape::<[usize; N]>("shape") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                },
                strides: match __plan.strides::<[isize; N]>("strides") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                },
                offset: match __plan.offset::<usize>("offset") {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                },
                values: match <<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::CopyIn<__S>>::copy_in(__source, __fill) {
                    __dlpack::Ok(__value) => __value,
                    __dlpack::Err(__error) => return __dlpack::Err(__error),
                },
            })
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn give_back(&mut self, __source: &mut __dlpack::Incoming<__S>) {
            <<__field_0 as __dlpack::Admits<Buffer<T>>>::Type as __dlpack::CopyIn<__S>>::give_back(&mut self.values, __source);
        }
    }
    #[automatically_derived]
    impl<T, const N: usize, __S: __dlpack::Source> __dlpack::FromDlpack<__S> for Strided<T, N>
    where
        <__field_0 as __dlpack::Admits<Buffer<T>>>::Type: __dlpack::Importable,
        [usize; N]: __dlpack::FromIntegers,
        [isize; N]: __dlpack::FromIntegers,
        <__field_0 as __dlpack::Admits<Buffer<T>>>::Type: __dlpack::CopyIn<__S>,
    {
        const __SIGNATURE: &'static __dlpack::Signature = <Self as __dlpack::Importable>::SIGNATURE;
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn from_dlpack(__source: __S) -> __dlpack::Imported<Self, __S> {
            __dlpack::from_dlpack(__source, "Strided", <Self as __dlpack::Importable>::SIGNATURE, <Self as __dlpack::Adopt<__S>>::adopt)
        }
    }
};
