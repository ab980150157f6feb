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

    /// The stem for each kernel that waited, by its index, in the order to write them.
    pub fn at_end(&self, waiting: &[Label]) -> Vec<(usize, String)> {
        let shards = match self.assignment {
            Assignment::Size => self.balance(waiting),
            _ => waiting.iter().map(|kernel| self.hashed_shard(kernel)).collect(),
        };
        let mut order: Vec<_> = (0..waiting.len()).collect();
        if self.assignment != Assignment::RoundRobin {
            order.sort_by_key(|&index| {
                (&waiting[index].group, shards[index], waiting[index].kind, &waiting[index].name)
            });
        }
        order.into_iter().map(|index| (index, self.stem(&waiting[index], shards[index]))).collect()
    }

    fn stem(&self, kernel: &Label, shard: usize) -> String {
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
        let size = |kernel: &Label| kernel.fingerprints[0].length;
        let helpers: u64 =
            kernels.iter().filter(|kernel| kernel.kind == Kind::Helper).map(size).sum();
        let shard_count = self.layout.shard_count().min(kernels.len());
        let mut lightest: BinaryHeap<_> = (0..shard_count)
            .map(|shard| Reverse((if shard == 0 { helpers } else { 0 }, shard)))
            .collect();
        let mut order: Vec<_> =
            (0..kernels.len()).filter(|&index| self.is_spread(&kernels[index])).collect();
        order.sort_by_key(|&index| (Reverse(size(&kernels[index])), &kernels[index].name));
        let mut shards = vec![0; kernels.len()];
        for index in order {
            let Reverse((load, shard)) =
                &mut *lightest.peek_mut().expect("there is a shard for each kernel");
            *load += size(&kernels[index]);
            shards[index] = *shard;
        }
        shards
    }
}
