//! What compilations of one method can share when only the order of IGVN's worklist differs.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHasher};

use crate::Res;
use crate::ir::{Graph, Ir, ROOT, Snapshot};

/// This keeps memory flat however many seeds are tried.
const GRAPH_LIMIT: usize = 1 << 14;
/// The nodes of all remembered passes together.
const NODE_LIMIT: usize = 50_000;

/// Parsing takes nothing from the worklist, so it is done once. Most seeds end in one of a few graphs, so each of those
/// is checked once. Many reach the first loop pass in the very same state, so that is run once for each state.
#[derive(Default)]
pub struct Memo {
    pub(crate) parsed: OnceLock<Snapshot>,
    passed: Mutex<FxHashMap<(&'static str, Fingerprint), u32>>,
    passes: Mutex<Vec<Arc<Pass>>>,
}

/// What a pass made of one state of the graph.
struct Pass {
    key: (&'static str, u64),
    before: Snapshot,
    after: Snapshot,
    nodes: usize,
}

impl Memo {
    /// Runs `check`, unless an equal graph has passed the check of that name. A check that passes gives a count.
    pub fn check<E>(
        &self,
        name: &'static str,
        graph: Fingerprint,
        check: impl FnOnce() -> Result<u32, E>,
    ) -> Result<u32, E> {
        let passed = || self.passed.lock().expect("no check runs under the lock");
        if let Some(&count) = passed().get(&(name, graph)) {
            return Ok(count);
        }
        let count = check()?;
        let mut passed = passed();
        if passed.len() < GRAPH_LIMIT {
            passed.insert((name, graph), count);
        }
        Ok(count)
    }

    /// Runs a pass that takes nothing from the worklist, or restores what it made of an identical state.
    pub(crate) fn pass(&self, name: &'static str, g: &mut Graph, run: impl FnOnce(&mut Graph) -> Res<()>) -> Res<()> {
        if g.flags().trace_loop_opts {
            return run(g);
        }
        let passes = || self.passes.lock().expect("no pass runs under the lock");
        let (key, progress) = ((name, order_of_users(g)), g.gvn.set_progress_aside());
        let candidates: Vec<Arc<Pass>> = passes().iter().filter(|pass| pass.key == key).cloned().collect();
        if let Some(known) = candidates.iter().find(|known| g.is_as_in(&known.before)) {
            g.advance(&known.before, &known.after);
        } else if passes().iter().map(|pass| pass.nodes).sum::<usize>() + 2 * g.limit() <= NODE_LIMIT {
            let (before, nodes) = (g.snapshot(), g.limit());
            run(g)?;
            let pass = Pass { key, before, after: g.snapshot(), nodes: nodes + g.limit() };
            passes().push(Arc::new(pass));
        } else {
            run(g)?;
        }
        g.gvn.resume_progress(progress);
        Ok(())
    }
}

/// What mostly tells two states apart.
fn order_of_users(g: &Ir) -> u64 {
    let mut hasher = FxHasher::default();
    g.nodes().flat_map(|node| g.users(node)).for_each(|user| user.hash(&mut hasher));
    hasher.finish()
}

impl std::fmt::Debug for Memo {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Memo")
    }
}

/// A hash of all that Root reaches. Node numbers and the order of users play no part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(g: &Ir) -> Fingerprint {
        let (mut order, mut ranks) = (Vec::with_capacity(g.live_count()), vec![0u32; g.limit()]);
        order.push(ROOT);
        ranks[ROOT.index()] = 1;
        // Where `usize` is 32 bits wide so is the hasher, so two of them share the work.
        let mut hashers = [FxHasher::default(), FxHasher::with_seed(1)];
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            next += 1;
            let mut hasher = FxHasher::default();
            (g.shape(node), g.ty(node), g.site(node), g.call(node)).hash(&mut hasher);
            hashers.iter_mut().for_each(|it| (hasher.finish(), g.arity(node)).hash(it));
            for &input in g.inputs(node) {
                if ranks[input.index()] == 0 {
                    order.push(input);
                    ranks[input.index()] = order.len() as u32;
                }
                hashers.iter_mut().for_each(|it| it.write_u32(ranks[input.index()]));
            }
        }
        Fingerprint(hashers[0].finish() ^ hashers[1].finish().rotate_left(32))
    }
}
