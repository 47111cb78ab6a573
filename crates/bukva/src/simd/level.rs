//! The choice of instruction set: detected once, and capped by `BUKVA_SIMD`.

use std::sync::LazyLock;

#[cfg(target_arch = "aarch64")]
use fearless_simd::aarch64::Neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use fearless_simd::wasm32::WasmSimd128;
#[cfg(target_arch = "x86_64")]
use fearless_simd::x86::{Avx2, Avx512, Sse4_2};

/// An instruction set, with the proof that this processor has it.
///
/// Every vector level can shuffle bytes. Where the processor cannot, the plain code is faster.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse4(Sse4_2),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(WasmSimd128),
}

impl Level {
    /// The level that kernels run at.
    #[inline]
    pub(crate) fn current() -> Self {
        // WebAssembly has no environment, and its level is fixed when it is built. With a constant
        // here the plain kernels are left out of the download.
        if cfg!(all(target_arch = "wasm32", target_os = "unknown")) {
            return Self::available().last().unwrap_or(Self::Scalar);
        }
        static CHOSEN: LazyLock<Level> =
            LazyLock::new(|| Level::capped(&std::env::var("BUKVA_SIMD").unwrap_or_default()));
        #[cfg(test)]
        if let Some(level) = FORCED.get() {
            return level;
        }
        *CHOSEN
    }

    /// The level that `cap` names if this processor has it, and otherwise its best.
    fn capped(cap: &str) -> Self {
        let mut best = Self::Scalar;
        for level in Self::available() {
            best = level;
            if level.name().eq_ignore_ascii_case(cap.trim()) {
                break;
            }
        }
        best
    }

    /// The levels that this processor has, slowest first.
    #[inline]
    fn available() -> impl Iterator<Item = Self> {
        [
            Some(Self::Scalar),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_sse4_2().map(Self::Sse4),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::new().as_neon().map(Self::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            fearless_simd::Level::new().as_wasm_simd128().map(Self::Simd128),
        ]
        .into_iter()
        .flatten()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Sse4(_) => "sse4",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128(_) => "simd128",
        }
    }
}

/// The instruction set in use: `avx512`, `avx2`, `sse4`, `neon`, `simd128` or `scalar`.
///
/// It is the processor's best, unless the environment variable `BUKVA_SIMD` names a lower one.
pub fn simd_level() -> &'static str {
    Level::current().name()
}

/// The same level for the kernels of bukva's other crates, to give to `fearless_simd::dispatch!`.
#[inline]
pub fn vector_level() -> fearless_simd::Level {
    match Level::current() {
        Level::Scalar => fearless_simd::Level::baseline(),
        #[cfg(target_arch = "x86_64")]
        Level::Sse4(simd) => fearless_simd::Level::Sse4_2(simd),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => fearless_simd::Level::Avx2(simd),
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(simd) => fearless_simd::Level::Avx512(simd),
        #[cfg(target_arch = "aarch64")]
        Level::Neon(simd) => fearless_simd::Level::Neon(simd),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Level::Simd128(simd) => fearless_simd::Level::WasmSimd128(simd),
    }
}

/// Runs a kernel at the current level: `dispatch!(simd => kernel(simd, bytes), else plain(bytes))`.
///
/// The kernel and all that it calls with vectors must be `#[inline(always)]`, or they are compiled
/// without the level's instructions.
macro_rules! dispatch {
    ($simd:ident => $kernel:expr, else $plain:expr $(,)?) => {
        match $crate::simd::Level::current() {
            $crate::simd::Level::Scalar => $plain,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Sse4($simd) => $crate::simd::dispatch!(@with $simd, $kernel),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2($simd) => $crate::simd::dispatch!(@with $simd, $kernel),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512($simd) => $crate::simd::dispatch!(@with $simd, $kernel),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Level::Neon($simd) => $crate::simd::dispatch!(@with $simd, $kernel),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::simd::Level::Simd128($simd) => $crate::simd::dispatch!(@with $simd, $kernel),
        }
    };
    (@with $simd:ident, $kernel:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $kernel)
    };
}
pub(crate) use dispatch;

#[cfg(test)]
thread_local! {
    static FORCED: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) };
}

/// Runs `test` once at each level that this processor has, and gives it the level's name.
#[cfg(test)]
pub(crate) fn at_every_level(mut test: impl FnMut(&str)) {
    for level in Level::available() {
        FORCED.set(Some(level));
        test(level.name());
    }
    FORCED.set(None);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_picks_its_level_and_anything_else_the_best() {
        at_every_level(|name| {
            assert_eq!(simd_level(), name);
            assert_eq!(Level::capped(&name.to_uppercase()).name(), name);
        });
        let best = Level::available().last().unwrap().name();
        assert_eq!(Level::capped("").name(), best);
        assert_eq!(Level::capped("mmx").name(), best);
    }
}
