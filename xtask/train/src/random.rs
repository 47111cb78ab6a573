//! Seeded choices that are the same on every machine and in every version of Rust.

/// The SplitMix64 generator.
pub struct Random(u64);

impl Random {
    /// A generator whose seed is the FNV-1a hash of `name`.
    pub fn seeded(name: &str) -> Self {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(name.bytes().fold(0xcbf2_9ce4_8422_2325, mix))
    }

    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A number from 0 up to, but not including, `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True with this `probability`.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// One of `items`, which must not be empty.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// One of `items`, each as often as its weight says. There must be one.
    pub fn weighted<T: Copy>(&mut self, items: &[(T, f64)]) -> T {
        let mut rest = self.fraction() * items.iter().map(|(_, weight)| weight).sum::<f64>();
        let chosen = items.iter().find(|(_, weight)| {
            rest -= weight;
            rest < 0.0
        });
        chosen.unwrap_or(&items[0]).0
    }
}
