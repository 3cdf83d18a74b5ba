//! Files of any kind: reading text, versioned JSON, safe replacement, and errors that name the file.

mod atomic;
mod error;
pub(crate) mod json;
pub(crate) mod text;

pub(crate) use atomic::{Draft, beside, draft_beside, read_if_present, replace_file};
pub use error::FileError;
