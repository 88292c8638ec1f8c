//! The manual. Start with the [`tutorial`] for a function, or with [`attributes`] for a type.

// A page links to another by a label, such as `[text][safety#checkers]`, and defines the label at its
// foot for a git host. Markdown takes a label's first definition, so these take their place here.
macro_rules! links {
    ($($label:literal)*) => { concat!($("[", $label, "]: crate::manual::", $label, "\n",)*) };
}

macro_rules! pages {
    ($($page:ident = $file:literal,)*) => {$(
        #[doc = links!(
            "tutorial" "attributes" "existing_types" "storage" "python" "frameworks" "adapters" "devices"
            "safety" "functions" "records" "hosts" "c" "performance" "architecture" "rust_numpy"
            "adapters#adding-an-adapter"
            "architecture#tests"
            "attributes#a-run-time-dtype"
            "attributes#cast"
            "attributes#lists"
            "attributes#shared-sizes"
            "c#the-boundary-by-hand"
            "devices#streams"
            "existing_types#expressions"
            "existing_types#from-and-check"
            "functions#eager-only"
            "hosts#jax"
            "hosts#pytorch"
            "hosts#tvm-ffi"
            "python#errors"
            "python#hazards-of-a-bare-tensor"
            "python#keeping-a-callers-buffer"
            "python#the-tensor-object"
            "python#threads-and-exit"
            "python#your-own-class"
            "safety#checkers"
            "safety#what-each-host-is-trusted-with"
            "safety#what-is-trusted"
            "storage#on-any-device"
            "storage#trailing-axes"
        )]
        #[doc = ""]
        #[doc = include_str!(concat!("../docs/", $file))]
        pub mod $page {}
    )*};
}

pages! {
    tutorial = "tutorial.md",
    attributes = "attributes.md",
    existing_types = "existing-types.md",
    storage = "storage.md",
    python = "python.md",
    records = "records.md",
    functions = "functions.md",
    frameworks = "frameworks.md",
    hosts = "hosts.md",
    c = "c.md",
    adapters = "adapters.md",
    devices = "devices.md",
    safety = "safety.md",
    performance = "performance.md",
    architecture = "architecture.md",
    rust_numpy = "rust-numpy.md",
}
