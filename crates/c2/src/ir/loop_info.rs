//! What the loop passes remember on a loop's head.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoopKind {
    #[default]
    Normal,
    Pre,
    Main,
    Post,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LoopInfo {
    pub kind: LoopKind,
    pub inner: bool,
    /// A main loop whose pre-loop runs exactly once, so that its limit cannot take over range checks.
    pub main_no_pre: bool,
    /// An upper bound, unless `exact_trip_count` is set.
    pub trip_count: u32,
    pub exact_trip_count: bool,
    /// Trips for each entry by the profile, or -1 before that is worked out.
    pub profile_trip_count: f32,
    pub profile_trip_failed: bool,
    pub unrolled_count: u32,
    pub unswitch_count: u32,
    pub partial_peel: bool,
    pub partial_peel_failed: bool,
    pub has_range_checks: bool,
    /// The outer loop of a nest that was made of a loop with a long counter.
    pub long_nest: bool,
}

impl Default for LoopInfo {
    fn default() -> LoopInfo {
        LoopInfo {
            kind: LoopKind::Normal,
            inner: false,
            main_no_pre: false,
            trip_count: u32::MAX,
            exact_trip_count: false,
            profile_trip_count: -1.0,
            profile_trip_failed: false,
            unrolled_count: 1,
            unswitch_count: 0,
            partial_peel: false,
            partial_peel_failed: false,
            has_range_checks: false,
            long_nest: false,
        }
    }
}

impl LoopInfo {
    /// What `Node::dump` prints of the head.
    pub fn text(&self) -> String {
        let kind = ["", "pre", "main", "post"][self.kind as usize];
        let (inner, peeled) =
            (if self.inner { "inner " } else { "" }, if self.partial_peel { "partial_peel " } else { "" });
        format!("{inner}{peeled}{kind}")
    }
}
