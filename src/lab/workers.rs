pub(super) use crate::run::share_out; // MOVED
