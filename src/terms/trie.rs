//! A trie (prefix tree) of the terms' sources, whose edges are [atoms](super::atoms).
//!
//! The terms "cell" and "cell range" share the edge "cell" from the root. The first ends at the node
//! behind that edge, and the second one edge further. The matcher walks the trie along a sentence,
//! and so finds all terms that start at one word in a single pass.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::atoms::{atom_key, atoms};
use crate::language::Casing;

/// The number of an atom that occurs in some term: its index in [`TermTrie::keys`].
pub type AtomId = usize;
/// The number of a node.
pub type NodeId = usize;

/// The node at which every term starts.
pub const ROOT: NodeId = 0;

/// The sources of a list of terms, arranged for look-up one atom at a time.
#[derive(Default)]
pub struct TermTrie {
    /// The distinct [`atom_key`]s of all terms' atoms. A key ignores case, escapes and other variants of
    /// spelling, so "Cell" and "cell" take the same edge.
    pub keys: IndexSet<String, RandomState>,
    /// The edges: for a node and an atom, the node that they lead to.
    children: HashMap<(NodeId, AtomId), NodeId>,
    /// For each node, the indices of the terms that end there.
    terms_by_last_node: HashMap<NodeId, Vec<usize>>,
}

impl TermTrie {
    /// Adds the `source` of the term with the index `term`. `casing` is the source language's rule for
    /// folding case.
    pub fn insert(&mut self, source: &str, term: usize, casing: Casing) {
        let mut node = ROOT;
        for atom in atoms(source) {
            let (atom_id, _) = self.keys.insert_full(atom_key(atom, casing));
            // One edge leads to each node but the root, so the nodes so far have the numbers up to
            // `children.len()`.
            let unused_node = self.children.len() + 1;
            node = *self.children.entry((node, atom_id)).or_insert(unused_node);
        }
        self.terms_by_last_node.entry(node).or_default().push(term);
    }

    /// The node that the atom leads to, or `None` if no term continues with that atom.
    pub fn child(&self, node: NodeId, atom: AtomId) -> Option<NodeId> {
        self.children.get(&(node, atom)).copied()
    }

    /// The indices of the terms that end at the node.
    pub fn terms_ending_at(&self, node: NodeId) -> &[usize] {
        self.terms_by_last_node.get(&node).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_with_the_same_start_share_a_path() {
        let mut trie = TermTrie::default();
        for (term, source) in ["cell range", "cell", "Cell"].into_iter().enumerate() {
            trie.insert(source, term, Casing::Usual);
        }
        let follow = |node, key: &str| trie.child(node, trie.keys.get_index_of(key).unwrap());

        let after_cell = follow(ROOT, "cell").unwrap();
        assert_eq!(trie.terms_ending_at(after_cell), [1, 2]);
        assert_eq!(trie.terms_ending_at(follow(after_cell, "range").unwrap()), [0]);
        assert_eq!(follow(ROOT, "range"), None);
    }
}
