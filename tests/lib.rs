//! Compiles the code in the README and the manual, and links the C side of the tests.

macro_rules! pages {
    ($($(#[$condition:meta])* $name:ident = $path:literal;)*) => {$(
        #[cfg(doctest)]
        $(#[$condition])*
        #[doc = include_str!($path)]
        struct $name;
    )*};
}

pages! {
    #[cfg(feature = "python")]
    Readme = "../README.md";
    Attributes = "../docs/attributes.md";
    ExistingTypes = "../docs/existing-types.md";
    Storage = "../docs/storage.md";
    #[cfg(feature = "python")]
    Python = "../docs/python.md";
    #[cfg(feature = "python")]
    Functions = "../docs/functions.md";
    #[cfg(feature = "python")]
    Hosts = "../docs/hosts.md";
    #[cfg(feature = "python")]
    Records = "../docs/records.md";
    #[cfg(feature = "python")]
    RustNumpy = "../docs/rust-numpy.md";
}
