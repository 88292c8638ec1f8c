"""What the tests share: a DLPack peer in ctypes, the routes into Rust, and ways to count."""
