//! Replacing nodes, and removing those that nothing needs.

use tidepool_trace::Event;

use crate::ir::{Graph, Label, NONE, Node, Nodes, Op, ROOT, TOP};

pub const USELESS: Label =
    Label::new("remove-useless", "PhaseRemoveUseless", "Nodes that no way out of the method depends on are dropped.");

impl Graph<'_> {
    /// Sets an edge and queues the node (`replace_input_of`).
    pub fn replace_input(&mut self, node: Node, slot: usize, input: Node) {
        self.enqueue_for(node, input);
        self.set_input(node, slot, input);
    }

    /// Points every edge from `user` to `old` at `new`, and queues `user`.
    pub fn replace_edges(&mut self, user: Node, old: Node, new: Node) {
        self.enqueue_for(user, new);
        for slot in 0..self.arity(user) {
            if self.input(user, slot) == old {
                self.set_input(user, slot, new);
            }
        }
    }

    /// Gives all users of `old` to `new` and queues them. `old` is removed, with inputs that only it used.
    pub fn replace_node(&mut self, old: Node, new: Node) {
        if !self.hand_over_users(old, new) {
            return;
        }
        self.remove_keeping(old, new);
        if self.users(new).is_empty() && self.gvn.depth == 0 {
            self.enqueue(new);
        }
    }

    /// `replace_node`, but nothing is removed. Tells whether `old` was a node to replace.
    pub fn hand_over_users(&mut self, old: Node, new: Node) -> bool {
        self.enqueue_users(old);
        if old == new || old == TOP || !self.is_alive(old) {
            return false;
        }
        self.record_aside(Event::Replace { node: old.into(), by: new.into() });
        while let Some(&user) = self.users(old).last() {
            self.replace_edges(user, old, new);
        }
        true
    }

    /// Removes a node if nothing but itself uses it, and inputs that only it used (`remove_dead_node`).
    pub fn remove_dead(&mut self, node: Node) {
        if self.users(node).iter().all(|&user| user == node) {
            self.remove_keeping(node, NONE);
        }
    }

    /// Removes a node with all that uses it, directly or not (`remove_globally_dead_node`).
    pub fn remove_with_users(&mut self, node: Node) {
        self.as_one_change(NONE, |g| {
            let mut doomed = Nodes::from_elem(node, 1);
            while let Some(node) = doomed.pop() {
                if node != ROOT {
                    for user in Nodes::from(g.users(node)) {
                        doomed.push(user);
                        g.replace_edges(user, node, TOP);
                    }
                    g.destroy(node);
                }
            }
        });
    }

    fn remove_keeping(&mut self, node: Node, kept: Node) {
        self.as_one_change(kept, |g| {
            if !g.is_con(node) {
                g.destroy(node);
            }
        });
    }

    /// Runs `change` and then removes what it left unused, but for `kept`. In a rule that waits for the step's end.
    fn as_one_change(&mut self, kept: Node, change: impl FnOnce(&mut Self)) {
        self.gvn.depth += 1;
        change(self);
        if self.gvn.depth == 1 {
            self.settle_except(kept);
        }
        self.gvn.depth -= 1;
    }

    pub(super) fn settle_loose_nodes(&mut self) {
        if self.can_reshape() { self.settle_except(NONE) } else { self.gvn.loose.clear() }
    }

    fn settle_except(&mut self, kept: Node) {
        while let Some((node, lost)) = self.gvn.loose.pop() {
            // Constants stay to the end of the IGVN run, so that a pass can hold one without using it.
            if node == kept || self.is_con(node) || !self.is_alive(node) {
                continue;
            }
            if self.users(node).is_empty() {
                self.destroy(node);
            } else if lost != Op::None {
                self.enqueue_after_losing_user(node, lost);
            }
        }
    }

    /// Control has died at `node`: replaces it, and all that it controls, by top (`kill_dead_code`).
    pub fn kill_dead_code(&mut self, node: Node) {
        self.as_one_change(NONE, |g| {
            let mut dead = Nodes::from_elem(node, 1);
            while let Some(node) = dead.pop() {
                let controlled = |&user: &Node| user != node && g.control(user) == node && !g.is_con(user);
                dead.extend(g.users(node).iter().copied().filter(controlled));
                g.replace_node(node, TOP);
            }
        });
    }

    /// Marks what Root reaches through inputs. An endless loop has no exit, so its safepoints count as roots.
    pub fn useful_nodes(&self) -> Vec<bool> {
        let mut useful = vec![false; self.limit()];
        self.mark_inputs(&[ROOT, TOP], &mut useful);
        let mut polls: Nodes =
            self.nodes().filter(|&node| self.op(node) == Op::SafePoint && !useful[node.index()]).collect();
        if !polls.is_empty() {
            let reachable = self.reachable_control();
            polls.retain(|poll| reachable[poll.index()]);
            self.mark_inputs(&polls, &mut useful);
        }
        useful
    }

    /// Marks `roots` and all that they depend on.
    pub(crate) fn mark_inputs(&self, roots: &[Node], marks: &mut [bool]) {
        let (mut stack, mut inputs) = (Vec::with_capacity(self.live_count()), roots);
        loop {
            for &input in inputs {
                if !marks[input.index()] {
                    marks[input.index()] = true;
                    stack.push(input);
                }
            }
            let Some(node) = stack.pop() else { return };
            inputs = self.inputs(node);
        }
    }

    /// Marks the control nodes that Start reaches.
    pub fn reachable_control(&self) -> Vec<bool> {
        let mut reached = vec![false; self.limit()];
        let mut stack = vec![self.start()];
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut reached[node.index()], true) && node != ROOT {
                stack.extend(self.users(node).iter().filter(|&&user| self.is_cfg(user)));
            }
        }
        reached
    }

    /// Drops everything that is not useful, as one step.
    pub fn remove_useless(&mut self) {
        let useful = self.useful_nodes();
        let useless: Vec<Node> = self.nodes().filter(|node| !useful[node.index()]).collect();
        // Newest first, since users are searched from the end.
        for &node in useless.iter().rev() {
            self.destroy(node);
        }
        for node in (1..self.limit() as u32).map(Node) {
            if let Some(user) = self.special_unique_user(node) {
                self.enqueue_for(user, node);
            }
        }
        self.because(|_| format!("Nodes that Root cannot reach: {}.", useless.len()));
        self.step(&USELESS, NONE, NONE);
    }
}
