mod bools;
mod export;
mod handle;
mod import;
