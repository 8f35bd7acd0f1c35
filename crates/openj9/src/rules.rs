//! Every author of a step.

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// The real compiler's function.
    pub imitates: &'static str,
    pub about: &'static str,
}

macro_rules! rules {
    ($($id:ident $name:literal $imitates:literal $about:literal)*) => {
        $(pub const $id: &Rule = &Rule { name: $name, imitates: $imitates, about: $about };)*
        pub const RULES: &[&Rule] = &[$($id),*];
    };
}

rules! {
    START_BLOCK "start-block" "TR_J9ByteCodeIlGenerator::genBBStart"
        "A block begins. What is left on the operand stack comes in through pending-push temps."
    BYTECODE "bytecode" "TR_J9ByteCodeIlGenerator::walker"
        "One bytecode becomes nodes. They wait on the operand stack until a treetop takes them."
    LOCK_METHOD "lock-method" "TR_J9ByteCodeIlGenerator::genMonitorEnter"
        "A synchronized method locks its receiver or class first."
    BASE_CONSTRUCTOR "construct-omr-node" "OMR::Node::Node"
        "The base constructor checks that at most one predicate claims the property slot. It is a step only for the first node with two claims."
    DERIVED_CONSTRUCTOR "construct-j9-node" "J9::Node::Node"
        "OpenJ9's constructor repeats the check of the property slot, with its own copy of the sum."
    END_IL_GENERATION "end-il-generation" "OMR::ResolvedMethodSymbol::genIL"
        "The trees are whole, and can be run from here on."
    VERIFY "verify" "TR_Debug::verifyTrees"
        "A verifier of the trees, the blocks or the CFG has found a fault."
    INLINE "inline-call" "TR_TrivialInliner::perform"
        "A direct call of a tiny method gives way to the callee's trees. Values that cross the new block boundaries go through temps."
    FOLD_CONSTANT "fold-constant" "OMR::Simplifier::simplify"
        "An operation on constants becomes its result."
    SWAP_CHILDREN "constant-to-the-right" "orderChildren"
        "A commutative operation keeps its constant in the second child."
    IDENTITY "identity" "OMR::Simplifier::simplify"
        "An operation that changes nothing gives way to its operand."
    ANNIHILATE "constant-result" "OMR::Simplifier::simplify"
        "The result is the same whatever the operand is."
    REASSOCIATE "combine-constants" "iaddSimplifier"
        "Two constants in a chain of one operation become one."
    SHIFT_TO_MULTIPLY "shift-to-multiply" "ishlSimplifier"
        "A left shift by a constant is a multiplication in canonical form. Instruction selection turns it back."
    FUSE_COMPARE "branch-on-longs" "ificmpeqSimplifier"
        "A branch on the sign of lcmp compares the longs itself."
    FOLD_BRANCH "fold-branch" "OMR::Simplifier::conditionalToUnconditional"
        "A branch or switch whose outcome is known loses its other edges, and unreachable blocks go."
    REMOVE_GOTO "remove-goto" "gotoSimplifier"
        "A branch to the next block is a fall-through."
    MERGE_BLOCKS "merge-blocks" "endBlockSimplifier"
        "A block that only the one before it leads to, and always does, joins it."
    CONSTANT_CHECK "remove-constant-check" "bndchkSimplifier, divchkSimplifier"
        "A check of constants that cannot fail goes."
    EXTEND_BLOCK "extend-block" "TR_ExtendBasicBlocks::perform"
        "A block that is entered only by falling into it may refer to the nodes before it."
    COMMON "common" "OMR::LocalCSE::doCommoningIfAvailable"
        "An expression that the extended block has already computed becomes a reference to it."
    PROPAGATE_COPY "propagate-copy" "OMR::LocalCSE::doCopyPropagationIfPossible"
        "A load of what was just stored becomes a reference to the stored value."
    REMOVE_CHECK "remove-check" "TR::LocalValuePropagation::perform"
        "What is known in the extended block shows that a check cannot fail."
    KNOWN_VALUE "known-value" "TR::LocalValuePropagation::perform"
        "What is known in the extended block gives a node's value."
    KNOWN_BRANCH "known-branch" "TR::LocalValuePropagation::perform"
        "What is known in the extended block decides a branch."
    DEAD_TREE "remove-dead-tree" "TR::DeadTreesElimination::process"
        "A treetop that fixes no order of evaluation goes."
    DEAD_STORE "remove-dead-store" "TR::LocalDeadStoreElimination::perform"
        "A store to a local that nothing loads goes."
    SELECT "select" "OMR::CodeGenerator::evaluate"
        "One treetop becomes x86 instructions on virtual registers."
    ALLOCATE_INLINE "allocate-inline" "J9::X86::TreeEvaluator::VMnewEvaluator"
        "An allocation bumps the thread's heap pointer in line, and calls the helper only when that fails."
    RESERVE "size-dependencies" "J9::X86::TreeEvaluator::VMnewEvaluator"
        "The label that ends an inline allocation gets a dependency list of a fixed capacity."
    ADD_DEPENDENCY "add-dependency" "OMR::X86::RegisterDependencyConditions::addPostCondition"
        "A register takes the next slot of the list."
    UNION_NEW "union-dependency" "OMR::X86::RegisterDependencyConditions::unionPostCondition"
        "A register that is not on the list yet takes the next slot."
    MERGE_DEPENDENCY "merge-dependency" "OMR::X86::RegisterDependencyConditions::unionPostCondition"
        "A register that is on the list already keeps its slot, and the capacity drops by one after the check."
    CLOSE_DEPENDENCIES "close-dependencies" "OMR::X86::RegisterDependencyConditions::stopAddingConditions"
        "The count of the list is set to its cursor, whatever the capacity had come to."
}
