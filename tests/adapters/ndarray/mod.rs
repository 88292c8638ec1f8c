mod export;
mod handle;
mod import;
