//! Decides which pair each kernel of a merge goes to.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use twox_hash::XxHash3_64;

use crate::kernel::Label;
use crate::{Kind, Layout};

/// How kernels without a group are spread over the shared pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Assignment {
    /// In turn, in input order, as Tensile does.
    #[default]
    RoundRobin,
    /// By a hash of the name, and sorted by name, so that one new kernel changes one pair.
    Hash,
    /// Largest first into the lightest pair, so that the pairs compile in about equal time.
    Size,
}

/// A kernel, by its index among those that waited, and its shard.
pub(super) struct Placement {
    pub index: usize,
    pub shard: usize,
}

pub(super) struct Assigner {
    layout: Layout,
    assignment: Assignment,
    spreads_helpers: bool,
    /// How many kernels have been dealt out in turn.
    turns: usize,
}

impl Assigner {
    pub fn new(layout: Layout, assignment: Assignment, spreads_helpers: bool) -> Self {
        Self { layout, assignment, spreads_helpers, turns: 0 }
    }

    /// The stem for a kernel that can be written as it arrives; `None` if it must wait for the
    /// rest.
    pub fn at_once(&mut self, kernel: &Label) -> Option<String> {
        if kernel.kind == Kind::Helper || self.assignment != Assignment::RoundRobin {
            return None;
        }
        // Grouped kernels take a turn too, as in Tensile.
        let shard = self.next_turn();
        Some(self.stem(kernel, shard))
    }

    /// Whether every shared pair exists, though a hash may leave one empty. Tensile expects that.
    pub fn fills_all_shards(&self, waiting: &[Label]) -> bool {
        let count = waiting
            .iter()
            .filter(|kernel| kernel.kind == Kind::Kernel || self.is_spread(kernel))
            .count();
        self.layout.merges
            && self.assignment == Assignment::Hash
            && count >= self.layout.shard_count()
    }

    /// Where each kernel that waited goes, in the order to write them. It leaves out those for each pair.
    pub fn at_end(&mut self, waiting: &[Label]) -> Vec<Placement> {
        let mut placements = Vec::with_capacity(waiting.len());
        for (index, kernel) in waiting.iter().enumerate() {
            if !kernel.is_for_each_pair {
                placements.push(Placement { index, shard: 0 });
            }
        }
        placements.sort_by_key(|placement| {
            let kernel = &waiting[placement.index];
            // Helpers that stay together keep their order, since later ones use earlier ones.
            let keeps_order = kernel.kind == Kind::Helper && !self.spreads_helpers;
            (kernel.kind, if keeps_order { "" } else { &kernel.name })
        });
        if self.assignment == Assignment::Size {
            self.balance(waiting, &mut placements);
        } else {
            for Placement { index, shard } in &mut placements {
                if self.is_spread(&waiting[*index]) {
                    *shard = self.hashed_or_next_shard(&waiting[*index]);
                }
            }
        }
        placements.sort_by_key(|placement| (&waiting[placement.index].group, placement.shard));
        placements
    }

    pub fn stem(&self, kernel: &Label, shard: usize) -> String {
        match &kernel.group {
            Some(group) => group.clone(),
            None if self.layout.merges => self.layout.shard_stem(shard),
            None => kernel.own_stem(),
        }
    }

    fn is_spread(&self, kernel: &Label) -> bool {
        let may_move =
            kernel.kind == Kind::Kernel || (self.spreads_helpers && !kernel.is_for_each_pair);
        self.layout.merges && may_move && kernel.group.is_none()
    }

    fn next_turn(&mut self) -> usize {
        self.turns += 1;
        (self.turns - 1) % self.layout.shard_count()
    }

    fn hashed_or_next_shard(&mut self, kernel: &Label) -> usize {
        if self.assignment == Assignment::Hash {
            (XxHash3_64::oneshot(kernel.name.as_bytes()) % self.layout.shard_count() as u64)
                as usize
        } else {
            self.next_turn()
        }
    }

    fn balance(&self, kernels: &[Label], placements: &mut [Placement]) {
        let size = |placement: &Placement| kernels[placement.index].size;
        let mut loads = vec![0; self.layout.shard_count()];
        let mut largest_first = Vec::new();
        for placement in placements {
            if self.is_spread(&kernels[placement.index]) {
                largest_first.push(placement);
            } else if kernels[placement.index].kind == Kind::Helper {
                loads[0] += size(placement);
            }
        }
        largest_first.sort_by_key(|placement| Reverse(size(placement)));

        let mut lightest_first = BinaryHeap::new();
        for (shard, load) in loads.into_iter().enumerate() {
            lightest_first.push(Reverse(Filling { load, shard }));
        }
        for placement in largest_first {
            if let Some(Reverse(Filling { load, shard })) = lightest_first.pop() {
                placement.shard = shard;
                lightest_first.push(Reverse(Filling { load: load + size(placement), shard }));
            }
        }
    }
}

/// A shard, ordered by the size that it has so far.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Filling {
    load: u64,
    shard: usize,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kernel;

    fn label(name: &str, kind: Kind, size: usize) -> Label {
        Kernel::new(name, kind, "x".repeat(size), "").unwrap().label
    }

    fn placed(assignment: Assignment, kernels: &[Label]) -> Vec<(&str, usize)> {
        let layout = Layout { merges: true, shards: 2, is_lazy: false };
        let placements = Assigner::new(layout, assignment, false).at_end(kernels);
        placements.iter().map(|place| (kernels[place.index].name.as_str(), place.shard)).collect()
    }

    #[test]
    fn by_size_the_helpers_count_for_the_first_shard() {
        let kernels = [
            label("h", Kind::Helper, 50),
            label("a", Kind::Kernel, 40),
            label("b", Kind::Kernel, 5),
        ];
        assert_eq!(placed(Assignment::Size, &kernels), [("h", 0), ("a", 1), ("b", 1)]);
    }

    #[test]
    fn helpers_keep_their_order_under_every_assignment() {
        let kernels = ["z", "a", "m"].map(|name| label(name, Kind::Helper, 1));
        for assignment in [Assignment::RoundRobin, Assignment::Hash, Assignment::Size] {
            assert_eq!(placed(assignment, &kernels), [("z", 0), ("a", 0), ("m", 0)]);
        }
    }
}
