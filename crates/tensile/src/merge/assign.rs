//! Decides which pair each kernel of a merge goes to.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use twox_hash::XxHash3_64;

use crate::kernel::Label;
use crate::{Kind, Layout};

/// How main kernels without a group are spread over the shared pairs.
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
pub(crate) struct Placement {
    pub index: usize,
    pub shard: usize,
}

pub(crate) struct Assigner {
    layout: Layout,
    assignment: Assignment,
    main_kernels: usize,
}

impl Assigner {
    pub fn new(layout: Layout, assignment: Assignment) -> Self {
        Self { layout, assignment, main_kernels: 0 }
    }

    /// The stem for a kernel that can be written as it arrives; `None` if it must wait for the
    /// rest.
    pub fn at_once(&mut self, kernel: &Label) -> Option<String> {
        if kernel.kind == Kind::Helper || self.assignment != Assignment::RoundRobin {
            return None;
        }
        // Grouped kernels take a turn too, as in Tensile.
        self.main_kernels += 1;
        Some(self.stem(kernel, (self.main_kernels - 1) % self.layout.shard_count()))
    }

    /// Where each kernel that waited goes, in the order to write them.
    pub fn at_end(&self, waiting: &[Label]) -> Vec<Placement> {
        let shards = match self.assignment {
            Assignment::Size => self.balance(waiting),
            _ => waiting.iter().map(|kernel| self.hashed_shard(kernel)).collect(),
        };
        let mut placements = Vec::with_capacity(waiting.len());
        for (index, shard) in shards.into_iter().enumerate() {
            placements.push(Placement { index, shard });
        }
        placements.sort_by_key(|placement| {
            let kernel = &waiting[placement.index];
            // Helpers keep their order, since later ones use earlier ones.
            let name = if kernel.kind == Kind::Helper { "" } else { &kernel.name };
            (&kernel.group, placement.shard, kernel.kind, name)
        });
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
        self.layout.merges && kernel.kind == Kind::Kernel && kernel.group.is_none()
    }

    fn hashed_shard(&self, kernel: &Label) -> usize {
        if self.is_spread(kernel) {
            (XxHash3_64::oneshot(kernel.name.as_bytes()) % self.layout.shard_count() as u64)
                as usize
        } else {
            0
        }
    }

    fn balance(&self, kernels: &[Label]) -> Vec<usize> {
        let size = |index: usize| kernels[index].texts.source.length;
        let mut loads = vec![0; self.layout.shard_count()];
        let mut largest_first = Vec::new();
        for (index, kernel) in kernels.iter().enumerate() {
            if kernel.kind == Kind::Helper {
                loads[0] += size(index);
            } else if self.is_spread(kernel) {
                largest_first.push(index);
            }
        }
        largest_first.sort_by_key(|&index| (Reverse(size(index)), &kernels[index].name));

        let mut lightest_first = BinaryHeap::new();
        for (shard, load) in loads.into_iter().enumerate() {
            lightest_first.push(Reverse(Filling { load, shard }));
        }
        let mut shards = vec![0; kernels.len()];
        for index in largest_first {
            if let Some(Reverse(Filling { load, shard })) = lightest_first.pop() {
                shards[index] = shard;
                lightest_first.push(Reverse(Filling { load: load + size(index), shard }));
            }
        }
        shards
    }
}

/// A shard, ordered by the bytes that it has so far.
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
        let placements = Assigner::new(layout, assignment).at_end(kernels);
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
