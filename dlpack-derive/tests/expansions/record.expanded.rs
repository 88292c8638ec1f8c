// #[derive(IntoTensors)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __field_0 = __dlpack::Checked<
        {
            __dlpack::check::member(
                __dlpack::Probe::<Buffer<i32>>::INTEGER,
                __dlpack::Probe::<Buffer<i32>>::STORAGE,
                __dlpack::Probe::<Buffer<i32>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<i32>>::EXPORTS_RECORD,
                __dlpack::Probe::<Buffer<i32>>::IMPORTS_RECORD,
                "offsets",
            );
            __dlpack::check::member_exports(__dlpack::Probe::<Buffer<i32>>::STORAGE, __dlpack::Probe::<Buffer<i32>>::SEND);
            true
        },
    >;
    type __field_1 = __dlpack::Checked<
        {
            __dlpack::check::member(
                __dlpack::Probe::<Buffer<f32>>::INTEGER,
                __dlpack::Probe::<Buffer<f32>>::STORAGE,
                __dlpack::Probe::<Buffer<f32>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<f32>>::EXPORTS_RECORD,
                __dlpack::Probe::<Buffer<f32>>::IMPORTS_RECORD,
                "weights",
            );
            __dlpack::check::member_exports(__dlpack::Probe::<Buffer<f32>>::STORAGE, __dlpack::Probe::<Buffer<f32>>::SEND);
            true
        },
    >;
    type __field_2 = __dlpack::Checked<
        {
            __dlpack::check::nested(__dlpack::Probe::<Layer>::EXPORTS_RECORD, __dlpack::Probe::<Layer>::IMPORTS_RECORD, false);
            true
        },
    >;
    type __field_3 = __dlpack::Checked<
        {
            __dlpack::check::record_size(__dlpack::Probe::<usize>::INTEGER);
            true
        },
    >;
    #[automatically_derived]
    impl __dlpack::record::ExportRecord for Graph {
        const NAME: &'static __dlpack::record::str = "Graph";
        fn stage<'__a>(self, __export: &mut __dlpack::record::Export) -> __dlpack::record::Ending<'__a, Self>
        where
            Self: '__a,
        {
            __dlpack::record::ComesApart::holds(&__dlpack::Probe::<Self>::DROPPING);
            let Self { offsets: __part_0, weights: __part_1, layers: __part_2, nodes: __part_3 } = self;
            let mut __part_0 = __export.member::<<__field_0 as __dlpack::Admits<Buffer<i32>>>::Type>(
                __dlpack::Some(__part_0),
                "offsets",
                const {
                    &__dlpack::Signature::around(<<__field_0 as __dlpack::Admits<Buffer<i32>>>::Type as __dlpack::Storage>::SIGNATURE)
                        .shape_list(
                            const {
                                &[__dlpack::Axis::Formula(
                                    __dlpack::Operator::Add,
                                    &const { __dlpack::Axis::Name("nodes", 0usize) },
                                    &const {
                                        __dlpack::Axis::Fixed(
                                            __dlpack::constant(1, __dlpack::Integer::to_i64) as __dlpack::i128 as __dlpack::i64
                                        )
                                    },
                                )]
                            },
                        )
                },
            );
            let mut __part_1 = __export.member::<<__field_1 as __dlpack::Admits<Buffer<f32>>>::Type>(
                __part_1,
                "node.weights",
                const {
                    &__dlpack::Signature::around(<<__field_1 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Storage>::SIGNATURE)
                        .shape_list(const { &[__dlpack::Axis::Name("nodes", 0usize)] })
                },
            );
            __export.lend(
                |__sizes| {
                    __dlpack::record::set_size::<<__field_3 as __dlpack::Admits<usize>>::Type>(
                        __sizes,
                        __dlpack::Some(&__part_3),
                        "nodes",
                        0usize,
                    )?;
                    __dlpack::Ok(())
                },
                &mut [&mut __part_0, &mut __part_1],
            );
            let __part_2 = __export
                .nested::<__dlpack::record::Listed, __dlpack::record::Vec<<__field_2 as __dlpack::Admits<Layer>>::Type>>(
                    __part_2, &"layers",
                );
            __dlpack::record::ending(move |__tensors| {
                let __part_0 = __part_0.end(__tensors);
                let __part_1 = __part_1.end(__tensors);
                let __part_2 = __part_2(__tensors);
                __dlpack::Some(Self { offsets: __part_0??, weights: __part_1?, layers: __part_2?, nodes: __part_3 })
            })
        }
    }
    #[automatically_derived]
    impl __dlpack::record::IntoTensors for Graph {
        fn into_tensors(self) -> __dlpack::record::Exported<Self> {
            __dlpack::record::into_tensors(self)
        }
    }
    __dlpack::record::impl_into_py! { [] [Graph] [] python }
    const _: () = __dlpack::check::has_python_feature();
    const _: () = __dlpack::check::shape_list(
        <<__field_0 as __dlpack::Admits<Buffer<i32>>>::Type as __dlpack::Storage>::SIGNATURE,
        &[__dlpack::Axis::Formula(
            __dlpack::Operator::Add,
            &const { __dlpack::Axis::Name("nodes", 0usize) },
            &const { __dlpack::Axis::Fixed(__dlpack::constant(1, __dlpack::Integer::to_i64) as __dlpack::i128 as __dlpack::i64) },
        )],
        __dlpack::None,
        &[],
        true,
        true,
    );
    const _: () = __dlpack::check::shape_list(
        <<__field_1 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Storage>::SIGNATURE,
        &[__dlpack::Axis::Name("nodes", 0usize)],
        __dlpack::None,
        &[],
        true,
        true,
    );
};

// #[derive(FromTensors)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __field_0 = __dlpack::Checked<
        {
            __dlpack::check::member(
                __dlpack::Probe::<Buffer<i32>>::INTEGER,
                __dlpack::Probe::<Buffer<i32>>::STORAGE,
                __dlpack::Probe::<Buffer<i32>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<i32>>::EXPORTS_RECORD,
                __dlpack::Probe::<Buffer<i32>>::IMPORTS_RECORD,
                "offsets",
            );
            __dlpack::check::can_copy(__dlpack::Probe::<Buffer<i32>>::COPIES, __dlpack::Probe::<Buffer<i32>>::ADOPTS, "cast");
            true
        },
    >;
    type __field_1 = __dlpack::Checked<
        {
            __dlpack::check::member(
                __dlpack::Probe::<Buffer<f32>>::INTEGER,
                __dlpack::Probe::<Buffer<f32>>::STORAGE,
                __dlpack::Probe::<Buffer<f32>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<f32>>::EXPORTS_RECORD,
                __dlpack::Probe::<Buffer<f32>>::IMPORTS_RECORD,
                "weights",
            );
            __dlpack::check::member_adopts(
                __dlpack::Probe::<Buffer<f32>>::IMPORTABLE,
                __dlpack::Probe::<Buffer<f32>>::ADOPTS,
                __dlpack::Probe::<Buffer<f32>>::COPIES,
            );
            true
        },
    >;
    type __field_2 = __dlpack::Checked<
        {
            __dlpack::check::nested(__dlpack::Probe::<Layer>::EXPORTS_RECORD, __dlpack::Probe::<Layer>::IMPORTS_RECORD, true);
            true
        },
    >;
    type __field_3 = __dlpack::Checked<
        {
            __dlpack::check::record_size(__dlpack::Probe::<usize>::INTEGER);
            true
        },
    >;
    #[automatically_derived]
    impl __dlpack::record::ImportRecord for Graph {
        const NAME: &'static __dlpack::record::str = "Graph";
        const PART: &'static __dlpack::record::Part = {
            &__dlpack::record::Part::Record(
                const {
                    &[
                        (
                            "offsets",
                            const {
                                &__dlpack::record::Part::Tensor(
                                    const {
                                        &__dlpack::Signature::around(
                                            <<__field_0 as __dlpack::Admits<Buffer<i32>>>::Type as __dlpack::Importable>::SIGNATURE,
                                        )
                                        .shape_list(
                                            const {
                                                &[__dlpack::Axis::Formula(
                                                    __dlpack::Operator::Add,
                                                    &const { __dlpack::Axis::Name("nodes", 0usize) },
                                                    &const {
                                                        __dlpack::Axis::Fixed(__dlpack::constant(1, __dlpack::Integer::to_i64)
                                                            as __dlpack::i128
                                                            as __dlpack::i64)
                                                    },
                                                )]
                                            },
                                        )
                                        .cast()
                                    },
                                    __dlpack::Fill::CAST,
                                )
                            },
                        ),
                        (
                            "node.weights",
                            const {
                                &__dlpack::record::Part::Optional(
                                    const {
                                        &__dlpack::record::Part::Tensor(
                                            const {
                                                &__dlpack::Signature::around(
                                                    <<__field_1 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Importable>::SIGNATURE,
                                                )
                                                .shape_list(const { &[__dlpack::Axis::Name("nodes", 0usize)] })
                                            },
                                            __dlpack::Fill::SHARE,
                                        )
                                    },
                                )
                            },
                        ),
                        (
                            "layers",
                            const {
                                &__dlpack::record::Part::List(
                                    <<__field_2 as __dlpack::Admits<Layer>>::Type as __dlpack::record::ImportRecord>::PART,
                                )
                            },
                        ),
                    ]
                },
                &[2usize, 1usize, 0usize],
                true,
            )
        };
        fn take(__found: __dlpack::record::Found<'_>) -> __dlpack::Result<Self> {
            __dlpack::record::ComesApart::holds(&__dlpack::Probe::<Self>::DROPPING);
            let __sizes = __found.sizes()?;
            let __part_3 =
                __found.required(__found.size::<<__field_3 as __dlpack::Admits<usize>>::Type>(__sizes.get(0usize), "nodes")?, "nodes")?;
            let __part_0 = __found.part(0usize).take::<__dlpack::record::Copied, <__field_0 as __dlpack::Admits<Buffer<i32>>>::Type>()?;
            let __part_1 = __found . part (1usize) . take :: < __dlpack :: record :: Optional < __dlpack :: record :: Shared > , __dlpack :: record :: Option < < __field_1 as __dlpack :: Admits < Buffer < f32 > >> :: Type > > () ? ;
            let __part_2 = __found
                .part(2usize)
                .take::<__dlpack::record::Listed, __dlpack::record::Vec<<__field_2 as __dlpack::Admits<Layer>>::Type>>()?;
            __dlpack::Ok(Self { nodes: __part_3, offsets: __part_0.keep(), weights: __part_1.keep(), layers: __part_2.keep() })
        }
        fn give_back(&mut self, __found: __dlpack::record::Found<'_>) {
            __found
                .part(0usize)
                .give_back::<__dlpack::record::Copied, <__field_0 as __dlpack::Admits<Buffer<i32>>>::Type>(&mut self.offsets);
            __found . part (1usize) . give_back :: < __dlpack :: record :: Optional < __dlpack :: record :: Shared > , __dlpack :: record :: Option < < __field_1 as __dlpack :: Admits < Buffer < f32 > >> :: Type > > (& mut self . weights) ;
            __found
                .part(2usize)
                .give_back::<__dlpack::record::Listed, __dlpack::record::Vec<<__field_2 as __dlpack::Admits<Layer>>::Type>>(
                    &mut self.layers,
                );
        }
    }
    #[automatically_derived]
    impl __dlpack::record::FromTensors for Graph {
        fn from_tensors(__tensors: __dlpack::record::Tensors) -> __dlpack::record::Imported<Self> {
            let _ = <Self as __dlpack::record::ImportRecord>::PART;
            __dlpack::record::from_tensors(__tensors)
        }
    }
    __dlpack::record::impl_from_py! { [] [Graph] [] python }
    const _: () = __dlpack::check::has_python_feature();
    const _: () = __dlpack::check::shape_list(
        <<__field_0 as __dlpack::Admits<Buffer<i32>>>::Type as __dlpack::Importable>::SIGNATURE,
        &[__dlpack::Axis::Formula(
            __dlpack::Operator::Add,
            &const { __dlpack::Axis::Name("nodes", 0usize) },
            &const { __dlpack::Axis::Fixed(__dlpack::constant(1, __dlpack::Integer::to_i64) as __dlpack::i128 as __dlpack::i64) },
        )],
        __dlpack::None,
        &[],
        true,
        true,
    );
    const _: () = __dlpack::check::shape_list(
        <<__field_1 as __dlpack::Admits<Buffer<f32>>>::Type as __dlpack::Importable>::SIGNATURE,
        &[__dlpack::Axis::Name("nodes", 0usize)],
        __dlpack::None,
        &[],
        true,
        true,
    );
};
