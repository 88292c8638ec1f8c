// #[derive(Element)]
#[allow(deprecated, unused_qualifications)]
const _: () = {
    use ::dlpack_runtime::__private::{self as __dlpack, Lacks as _};
    type __field_0 = __dlpack::Checked<
        {
            __dlpack::check::element(__dlpack::Probe::<u8>::ELEMENT);
            true
        },
    >;
    type __field_1 = __dlpack::Checked<
        {
            __dlpack::check::element(__dlpack::Probe::<u8>::ELEMENT);
            true
        },
    >;
    type __field_2 = __dlpack::Checked<
        {
            __dlpack::check::element(__dlpack::Probe::<u8>::ELEMENT);
            true
        },
    >;
    #[automatically_derived]
    impl __dlpack::Element for Rgb
    where
        for<'__any> Self: __dlpack::Plain + __dlpack::Send + __dlpack::Sync,
    {
        const DTYPE: __dlpack::DataType = { <<__field_0 as __dlpack::Admits<u8>>::Type as __dlpack::Element>::DTYPE };
        const AXES: __dlpack::ElementAxes = <<__field_0 as __dlpack::Admits<u8>>::Type as __dlpack::Element>::AXES.repeated(3usize);
    }
    const _: () = __dlpack::check::equal_fields(
        "r",
        <<__field_0 as __dlpack::Admits<u8>>::Type as __dlpack::Element>::DTYPE,
        <<__field_0 as __dlpack::Admits<u8>>::Type as __dlpack::Element>::AXES,
        "g",
        <<__field_1 as __dlpack::Admits<u8>>::Type as __dlpack::Element>::DTYPE,
        <<__field_1 as __dlpack::Admits<u8>>::Type as __dlpack::Element>::AXES,
    );
    const _: () = __dlpack::check::equal_fields(
        "r",
        <<__field_0 as __dlpack::Admits<u8>>::Type as __dlpack::Element>::DTYPE,
        <<__field_0 as __dlpack::Admits<u8>>::Type as __dlpack::Element>::AXES,
        "b",
        <<__field_2 as __dlpack::Admits<u8>>::Type as __dlpack::Element>::DTYPE,
        <<__field_2 as __dlpack::Admits<u8>>::Type as __dlpack::Element>::AXES,
    );
    const _: () = __dlpack::check::is_pod(
        __dlpack::size_of::<u8>() + __dlpack::size_of::<u8>() + __dlpack::size_of::<u8>(),
        __dlpack::size_of::<Rgb>(),
        __dlpack::Probe::<Rgb>::PLAIN,
    );
};
