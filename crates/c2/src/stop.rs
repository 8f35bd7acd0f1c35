//! Why a compilation ends early.

use tidepool_trace::Finding;

use crate::ir::Node;

pub type Res<T> = Result<T, Stop>;

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Assert(Box<Finding>),
    /// C2 gives up on the method, which then stays interpreted.
    Bailout(String),
    /// A graph edit names something that is not there.
    BadEdit(String),
}

impl Stop {
    /// A failed assert in `function` of `file`, under `src/hotspot/share/opto`.
    pub fn assert(file: &str, function: &str, condition: &str, message: &str, nodes: &[Node]) -> Stop {
        Stop::Assert(Box::new(Finding {
            condition: condition.into(),
            message: message.into(),
            title: message.into(),
            function: function.into(),
            report: crash_header(file, function, condition, message),
            nodes: nodes.iter().filter(|node| node.is_some()).map(|&node| node.into()).collect(),
            ..Finding::default()
        }))
    }

    /// Changes the finding of an assert: its title if the message has node numbers, a dump before the report, chains.
    pub fn amend(mut self, change: impl FnOnce(&mut Finding)) -> Stop {
        if let Stop::Assert(finding) = &mut self {
            change(finding);
        }
        self
    }
}

/// What a debug VM prints, less the addresses, line numbers and process ids that a model does not have.
pub fn crash_header(file: &str, function: &str, condition: &str, message: &str) -> String {
    format!(
        "#\n\
         # A fatal error has been detected by the Java Runtime Environment:\n\
         #\n\
         #  Internal Error (src/hotspot/share/opto/{file})\n\
         #  assert({condition}) failed: {message}\n\
         #\n\
         # Java VM: Tidepool's model of C2 ({})\n\
         # Problematic frame:\n\
         # V  [libjvm.so]  {function}\n\
         #\n",
        crate::IMITATES
    )
}
