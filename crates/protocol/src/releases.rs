//! Answers about releases: which fix cures a finding, and which later changes made a compilation go otherwise.

use serde::{Deserialize, Serialize};

use crate::{Bug, Release, find_bug};

/// The answer to "which bug is this?"
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// The release that was compiled as.
    pub jdk: Release,
    /// The title of the finding, if anything fired.
    pub finding: Option<String>,
    /// The ids of the fixes that cure it.
    pub fixes: Vec<String>,
    /// Whether a limit ended the last run, which had those fixes, before the program did.
    pub is_cut_short: bool,
}

impl Diagnosis {
    pub fn cures(&self) -> impl Iterator<Item = Bug> {
        self.fixes.iter().filter_map(|id| find_bug(id))
    }

    /// The first release after `jdk` that has all of the fixes.
    pub fn first_release(&self) -> Option<Release> {
        let arrivals: Vec<Release> = self.cures().flat_map(|bug| bug.fixed_in).copied().collect();
        let has_all = |release: &Release| self.cures().all(|bug| release.includes(bug.fixed_in));
        self.jdk.next_among(&arrivals.into_iter().filter(has_all).collect::<Vec<_>>())
    }

    pub fn symptom(&self) -> String {
        match &self.finding {
            Some(title) => format!("As JDK {}, it ends in “{title}”.", self.jdk),
            None => format!("As JDK {}, nothing fires in the model.", self.jdk),
        }
    }

    /// What follows for the user.
    pub fn advice(&self) -> String {
        let caveat = match (self.is_cut_short, self.fixes.is_empty(), &self.finding) {
            (true, false, _) => " The program is long, so only its beginning was run again to look for a second bug.",
            (true, true, None) => " The run reached a limit before the program ended.",
            _ => "",
        };
        self.conclusion() + caveat
    }

    fn conclusion(&self) -> String {
        let these = if self.fixes.len() == 1 { "this fix" } else { "these fixes" };
        match (&self.finding, self.fixes.is_empty(), self.first_release()) {
            (None, ..) => {
                "If a real VM fails on it, the bug is not one that the model knows. It may be new.".to_owned()
            }
            (_, true, _) => "No known fix cures it. It may be a new bug, or a fault of the model.".to_owned(),
            (_, _, Some(release)) => format!("The first release with {these} is JDK {release}."),
            _ if self.cures().all(|bug| self.jdk.includes(bug.fixed_in)) => {
                format!("JDK {} has {these}. It fails here only because the bug is switched on.", self.jdk)
            }
            (_, _, None) => format!("The table of changes names no later release with {these}."),
        }
    }
}

/// Why one compilation comes out otherwise in a newer release.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Since {
    pub older: Release,
    pub newer: Release,
    /// Oldest first.
    pub changes: Vec<News>,
}

/// A change that made a difference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub id: String,
    pub arrived_in: Release,
    pub title: String,
    /// What it did to the final graph, as in `MulI 2 → 1`.
    pub effect: String,
    pub url: Option<String>,
}

impl Since {
    pub fn headline(&self) -> String {
        let Since { older, newer, changes } = self;
        match changes.len() {
            0 => format!("No change from JDK {older} to {newer} alters which nodes this method ends with."),
            1 => format!("One change from JDK {older} to {newer} makes a difference to this method:"),
            many => format!("{many} changes from JDK {older} to {newer} make a difference to this method:"),
        }
    }
}
