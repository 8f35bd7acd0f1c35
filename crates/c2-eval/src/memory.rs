//! The versions of one memory slice. The heap holds one version at a time, and goes to another by undoing and redoing
//! stores.

use tidepool_interp::{Access, Heap};

/// A version is a store's number. Zero, and any version that has been settled, is the heap as it was then.
pub type Version = u64;

struct Store {
    parent: u32,
    address: u32,
    access: Access,
    /// The value that the heap does not hold at the moment: the old one, or after an undo the new one.
    other: u64,
}

#[derive(Default)]
pub struct Versions {
    /// Store `n`, counted from 1, is version `settled + n`. A parent has a lower number than its children.
    stores: Vec<Store>,
    settled: u64,
    current: u32,
}

impl Versions {
    pub fn len(&self) -> usize {
        self.stores.len()
    }

    /// Makes the heap hold `version`, and returns how many stores that took.
    #[inline]
    pub fn show(&mut self, heap: &mut Heap, version: Version) -> u64 {
        let wanted = version.saturating_sub(self.settled).min(self.stores.len() as u64) as u32;
        if wanted == self.current { 0 } else { self.travel(heap, wanted) }
    }

    fn travel(&mut self, heap: &mut Heap, wanted: u32) -> u64 {
        let (mut from, mut to, mut redo, mut undone) = (self.current, wanted, Vec::new(), 0);
        while from != to {
            if from > to {
                from = self.swap(heap, from);
                undone += 1;
            } else {
                redo.push(to);
                to = self.stores[to as usize - 1].parent;
            }
        }
        for &store in redo.iter().rev() {
            self.swap(heap, store);
        }
        self.current = wanted;
        undone + redo.len() as u64
    }

    /// Undoes or redoes a store, and returns its parent.
    #[inline]
    fn swap(&mut self, heap: &mut Heap, number: u32) -> u32 {
        let store = &mut self.stores[number as usize - 1];
        let held = heap.load(store.address as usize, store.access);
        heap.store(store.address as usize, store.access, std::mem::replace(&mut store.other, held));
        store.parent
    }

    /// A store on top of the version that the heap holds.
    #[inline(always)]
    pub fn store(&mut self, heap: &mut Heap, address: usize, access: Access, bits: u64) -> Version {
        let other = heap.load(address, access);
        heap.store(address, access, bits);
        self.stores.push(Store { parent: self.current, address: address as u32, access, other });
        self.current = self.stores.len() as u32;
        self.settled + u64::from(self.current)
    }

    /// Leaves `version` in the heap for good, and forgets all others.
    pub fn settle(&mut self, heap: &mut Heap, version: Version) {
        self.show(heap, version);
        self.settled += self.stores.len() as u64;
        self.stores.clear();
        self.current = 0;
    }
}
