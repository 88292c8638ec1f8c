//! The manual. Start with [`attributes`] and [`storage`].

// A page links to another by a label, such as `[text][safety#checkers]`, and defines the label at its
// foot for a git host. Markdown takes a label's first definition, so these take their place here.
macro_rules! links {
    ($($label:literal)*) => { concat!($("[", $label, "]: crate::manual::", $label, "\n",)*) };
}

macro_rules! pages {
    ($($page:ident = $file:literal,)*) => {$(
        #[doc = links!(
            "attributes" "storage" "python" "frameworks" "adapters" "devices" "safety"
            "functions" "records" "hosts" "c" "performance" "architecture" "rust_numpy"
            "adapters#adding-an-adapter"
            "attributes#a-run-time-dtype"
            "attributes#cast"
            "attributes#expressions"
            "attributes#lists"
            "devices#streams"
            "adapters#versions"
            "hosts#jax"
            "hosts#tvm-ffi"
            "python#errors"
            "python#keeping-a-callers-buffer"
            "python#the-tensor-object"
            "python#threads-and-exit"
            "python#your-own-class"
            "safety#checkers"
            "safety#what-each-host-is-trusted-with"
            "safety#what-is-trusted"
            "storage#trailing-axes"
        )]
        #[doc = ""]
        #[doc = include_str!(concat!("../docs/", $file))]
        pub mod $page {}
    )*};
}

pages! {
    attributes = "attributes.md",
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
