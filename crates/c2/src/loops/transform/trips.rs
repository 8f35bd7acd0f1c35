//! How many trips a loop makes: as its bounds prove, and as the profile suggests.

use crate::ir::{Branch, Label, LoopInfo, Node, Op};
use crate::loops::{LoopId, Loops};

pub const COUNT: Label = Label::new(
    "count-trips",
    "IdealLoopTree::compute_trip_count",
    "The number of trips that the bounds allow or the profile suggests is noted on the loop's head for the policies.",
);
pub const LIKELY_TO_STAY: Label = Label::new(
    "loop-exit-unlikely",
    "IdealLoopTree::adjust_loop_exit_prob",
    "An exit test without a profile is assumed to stay in the loop nine times out of ten.",
);

impl Loops<'_, '_> {
    /// Notes the exact number of trips, or else an upper bound.
    pub(super) fn count_trips(&mut self, l: LoopId) {
        let Some(counted) = self.counted(l) else { return };
        let mut info = LoopInfo { exact_trip_count: false, ..self.info(l) };
        let bounds = self.g.range(counted.init).zip(self.g.range(counted.limit));
        if let Some((init, limit)) = bounds.filter(|_| !self.is_invariant(l, counted.bol)) {
            let distance = if counted.stride > 0 { limit.hi - init.lo } else { init.hi - limit.lo };
            let trips = (distance.max(1) as u64).div_ceil(counted.stride.unsigned_abs());
            if trips < u64::from(u32::MAX) {
                info.exact_trip_count = self.g.is_con(counted.init) && self.g.is_con(counted.limit);
                if info.exact_trip_count || info.unrolled_count == 1 {
                    info.trip_count = trips as u32;
                }
            }
        }
        let reason =
            format!("{} {} trips.", if info.exact_trip_count { "Exactly" } else { "At most" }, info.trip_count);
        self.note_trips(l, info, reason);
    }

    /// The average number of trips for each entry, worked out once for each loop.
    pub(super) fn profile_trips(&mut self, l: LoopId) -> Option<f32> {
        let mut info = self.info(l);
        if info.profile_trip_count < 0.0 {
            let trips = self.trips_from_branch_counts(l);
            (info.profile_trip_count, info.profile_trip_failed) = (trips.unwrap_or(i32::MAX as f32), trips.is_none());
            let reason =
                trips.map_or("The loop has no profile.".into(), |it| format!("About {it:.0} trips were seen."));
            self.note_trips(l, info.clone(), reason);
        }
        (!info.profile_trip_failed).then_some(info.profile_trip_count)
    }

    fn note_trips(&mut self, l: LoopId, new: LoopInfo, reason: String) {
        let head = self[l].head;
        if new != self.info(l) {
            self.g.update_loop_info(head, |info| *info = new);
            self.g.because(|_| reason);
            self.g.step(&COUNT, head, head);
        }
    }

    fn trips_from_branch_counts(&self, l: LoopId) -> Option<f32> {
        let is_profiled = |&proj: &Node| {
            self.g.op(proj).is_if_proj()
                && self.g.branch(self.g.control(proj)).count >= 0.0
                && 1.0 - self.probability(proj) > Branch::MIN
        };
        let last = self.spine(l).find(is_profiled)?;
        let repeats = self.g.branch(self.g.control(last)).count * self.probability(last);
        let exits = self.exit_count(l);
        Some(if exits > 0.0 { (repeats + exits) / exits } else { repeats })
    }

    /// How often the profile saw the loop left.
    pub(super) fn exit_count(&self, l: LoopId) -> f32 {
        let (mut controls, mut at) = (super::cloning::Part::from_iter([self[l].head]), 0);
        while let Some(&control) = controls.nodes.get(at) {
            let successors = self.g.users(control).iter().filter(|&&it| self.g.is_cfg(it) && self.is_member(l, it));
            successors.for_each(|&it| controls.insert(it));
            at += 1;
        }
        controls.nodes.iter().filter_map(|&iff| self.exit_of(l, iff)).map(|exit| self.times_taken(exit)).sum()
    }

    pub(super) fn times_taken(&self, proj: Node) -> f32 {
        let probability = self.probability(proj);
        if probability > Branch::MIN { probability * self.g.branch(self.g.control(proj)).count.max(0.0) } else { 0.0 }
    }

    pub(super) fn probability(&self, proj: Node) -> f32 {
        let of_true = self.g.branch(self.g.control(proj)).probability;
        if self.g.op(proj) == Op::IfTrue { of_true } else { 1.0 - of_true }
    }

    pub(super) fn guess_exits_unlikely(&mut self, l: LoopId) {
        if !self.is_closed(l) || self[l].irreducible {
            return;
        }
        for stay in self.spine_downward(l) {
            let iff = self.g.control(stay);
            let is_guess = self.g.op(stay).is_if_proj() && self.g.branch(iff).count < 0.0;
            if is_guess && self.exit_of(l, iff).is_some() && self.probability(stay) < 0.501 {
                self.g.set_branch(iff, Branch::guess(if self.g.op(stay) == Op::IfTrue { 0.9 } else { 0.1 }));
                self.g.because(|g| format!("{} leaves the loop and has no profile.", g.title(iff)));
                self.g.step(&LIKELY_TO_STAY, iff, iff);
            }
        }
    }
}
