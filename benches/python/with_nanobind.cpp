// The function of `functions.rs`, bound by nanobind with the same checks of dtype, shape and device.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>

namespace nb = nanobind;
using namespace nb::literals;

template <typename T, size_t Rank>
using Array = nb::ndarray<T, nb::ndim<Rank>, nb::c_contig, nb::device::cpu>;

static void add_bias(Array<const float, 2> &x, Array<const float, 1> &bias, float *out) {
    size_t n = x.shape(0), d = x.shape(1);
    if (bias.shape(0) != d) throw nb::value_error("the shapes do not agree");
    const float *in = x.data(), *added = bias.data();
    nb::gil_scoped_release released;
    for (size_t row = 0; row < n; row++)
        for (size_t k = 0; k < d; k++) out[row * d + k] = in[row * d + k] + added[k];
}

template <typename Framework>
static auto to_new(Array<const float, 2> x, Array<const float, 1> bias) {
    std::unique_ptr<float[]> out(new float[x.size()]);
    add_bias(x, bias, out.get());
    nb::capsule owner(out.get(), [](void *data) noexcept { delete[] static_cast<float *>(data); });
    return nb::ndarray<Framework, float, nb::ndim<2>>(out.release(), {x.shape(0), x.shape(1)}, owner);
}

static void to_given(Array<const float, 2> x, Array<const float, 1> bias, Array<float, 2> out) {
    if (out.shape(0) != x.shape(0) || out.shape(1) != x.shape(1))
        throw nb::value_error("the shapes do not agree");
    add_bias(x, bias, out.data());
}

NB_MODULE(with_nanobind, module) {
    module.def("to_numpy", to_new<nb::numpy>, "x"_a.noconvert(), "bias"_a.noconvert());
    module.def("to_torch", to_new<nb::pytorch>, "x"_a.noconvert(), "bias"_a.noconvert());
    module.def("to_given", to_given, "x"_a.noconvert(), "bias"_a.noconvert(), nb::kw_only(),
               "out"_a.noconvert());
}
