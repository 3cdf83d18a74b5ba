//! What the files of intrinsics share.

/// Implements a trait with bodies that are each one unsafe expression.
macro_rules! intrinsics {
    (impl $trait:ident for $set:ty; $(type $alias:ident = $register:ty;)* $(fn $name:ident($($input:ident: $type:ty),*) -> $output:ty $body:block)*) => {
        impl $trait for $set {
            $(type $alias = $register;)*
            $(
                #[inline(always)]
                fn $name(self, $($input: $type),*) -> $output {
                    // SAFETY: `self` exists only if the processor has these instructions. None of
                    // them touches memory, and the transmutations are between plain numbers.
                    unsafe { $body }
                }
            )*
        }
    };
}

/// An array of an expression for each register. A closure might not be inlined, and would then
/// lack the wider instructions.
macro_rules! each {
    ($i:ident in [$($index:literal),*] => $work:expr) => { [$({ let $i = $index; $work }),*] };
}
