//! Disjoint sets whose members each agree or disagree with their set's first.

/// Union-find with a parity on each link.
pub struct DisjointSets {
    /// Twice the parent, plus 1 for a member that is opposite to it.
    links: Vec<u32>,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { links: (0..count as u32).map(|member| member << 1).collect() }
    }

    /// The lowest member of the set, and whether `member` is opposite to it.
    #[inline]
    pub fn find(&mut self, mut member: u32) -> (u32, bool) {
        let mut parity = 0;
        loop {
            let link = self.links[member as usize];
            if link >> 1 == member {
                return (member, parity == 1);
            }
            // Skipping to the grandparent halves the path for the next search.
            let shortcut = self.links[link as usize >> 1] ^ (link & 1);
            self.links[member as usize] = shortcut;
            (member, parity) = (shortcut >> 1, parity ^ (shortcut & 1));
        }
    }

    /// Whether `member` is the lowest of its set.
    #[inline]
    pub fn is_first(&self, member: u32) -> bool {
        self.links[member as usize] >> 1 == member
    }

    /// Joins two sets. If they were one already, tells whether that agreed with `opposite`.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32, opposite: bool) -> Option<bool> {
        let ((a, a_opposite), (b, b_opposite)) = (self.find(a), self.find(b));
        let opposite = opposite ^ a_opposite ^ b_opposite;
        if a == b {
            return Some(!opposite);
        }
        self.links[a.max(b) as usize] = a.min(b) << 1 | u32::from(opposite);
        None
    }
}
