//! Finds where two trees differ.

use indexmap::IndexMap;

use super::effects::Notes;
use super::tree::{Content, Fields, Node, Scalar};
use super::{ChangeKind, Location};

#[derive(Clone, Copy, PartialEq)]
pub enum Step<'t> {
    Field(&'t str),
    /// One of the blocks that a field holds.
    Block(&'t Scalar),
    Index(usize),
}

impl<'t> Step<'t> {
    pub fn field(self) -> Option<&'t str> {
        if let Step::Field(name) = self { Some(name) } else { None }
    }
}

pub struct Difference<'t> {
    pub path: Vec<Step<'t>>,
    pub kind: ChangeKind,
    pub old: Option<&'t Node>,
    pub new: Option<&'t Node>,
    pub location: Option<&'t Location>,
}

impl Difference<'_> {
    pub fn notes(&self) -> Notes {
        self.new.or(self.old).map_or(Notes::NONE, |node| node.notes)
    }

    /// Whether a whole block comes or goes.
    pub fn block(&self) -> Option<&Node> {
        self.old.xor(self.new).filter(|node| matches!(node.content, Content::Block(_)))
    }
}

/// The differences between the fields of two blocks. A block that only one has is not entered.
pub fn inside<'t>(old: Option<&'t Node>, new: Option<&'t Node>) -> Vec<Difference<'t>> {
    let mut search = Search { path: Vec::new(), found: Vec::new() };
    search.fields(old, new, new.and_then(|new| new.location.as_ref()));
    search.found
}

struct Search<'t> {
    path: Vec<Step<'t>>,
    found: Vec<Difference<'t>>,
}

type Side<'t> = Option<&'t Node>;

impl<'t> Search<'t> {
    fn note(&mut self, kind: ChangeKind, old: Side<'t>, new: Side<'t>, at: Option<&'t Location>) {
        self.found.push(Difference { path: self.path.clone(), kind, old, new, location: at });
    }

    fn enter(&mut self, step: Step<'t>, old: Side<'t>, new: Side<'t>, at: Option<&'t Location>) {
        self.path.push(step);
        self.nodes(old, new, at);
        self.path.pop();
    }

    fn nodes(&mut self, old: Side<'t>, new: Side<'t>, around: Option<&'t Location>) {
        use Content::*;
        let at = new.and_then(|new| new.location.as_ref()).or(around);
        match (old.map(|it| &it.content), new.map(|it| &it.content)) {
            _ if old == new => {}
            (Some(Block(_)), Some(Block(_))) | (Some(Map(_)) | None, Some(Map(_)) | None) => {
                self.fields(old, new, at);
            }
            (Some(Named { .. }) | None, Some(Named { .. }) | None) => self.named(old, new, at),
            (Some(Elements(_)) | None, Some(Elements(_)) | None) => self.elements(old, new, at),
            (None, _) => self.note(ChangeKind::Added, old, new, at),
            (_, None) => self.note(ChangeKind::Removed, old, new, at),
            _ => self.note(ChangeKind::Edited, old, new, at),
        }
    }

    fn fields(&mut self, old: Side<'t>, new: Side<'t>, at: Option<&'t Location>) {
        let [old, new] = [old, new].map(|side| side.and_then(Node::fields));
        let get = |side: Option<&'t Fields>, name: &str| side?.get(name);
        let gone = old.into_iter().flat_map(Fields::keys).filter(|name| get(new, name).is_none());
        for name in gone.chain(new.into_iter().flat_map(Fields::keys)) {
            self.enter(Step::Field(name), get(old, name), get(new, name), at);
        }
    }

    fn elements(&mut self, old: Side<'t>, new: Side<'t>, at: Option<&'t Location>) {
        let [old, new] = [old, new].map(|side| match side.map(|node| &node.content) {
            Some(Content::Elements(elements)) => &elements[..],
            _ => &[],
        });
        // A build wraps each record in a list, which the user never wrote.
        if old.len().max(new.len()) == 1 {
            return self.nodes(old.first(), new.first(), at);
        }
        // An element that comes or goes in the middle changes none of those after it.
        let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let (old, new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);
        for index in 0..old.len().max(new.len()) {
            self.enter(Step::Index(index), old.get(index), new.get(index), at);
        }
    }

    fn named(&mut self, old: Side<'t>, new: Side<'t>, at: Option<&'t Location>) {
        let [before, after] = [old, new].map(|side| side.map_or(&[][..], Node::blocks));
        let (partners, gone) = pair(before, after);
        for (name, block) in gone.into_iter().map(|index| &before[index]) {
            self.enter(Step::Block(name), Some(block), None, at);
        }
        for ((name, block), partner) in after.iter().zip(&partners) {
            self.enter(Step::Block(name), partner.map(|index| &before[index].1), Some(block), at);
        }
        let is_ordered =
            |node: &Node| matches!(node.content, Content::Named { is_ordered: true, .. });
        if new.is_some_and(is_ordered) && !partners.iter().flatten().is_sorted() {
            self.note(ChangeKind::Reordered, old, new, at);
        }
    }
}

/// For each new block the index of the old one that it continues, and the old ones that are left.
/// Among blocks of one name, those that are equal pair first.
fn pair(old: &[(Scalar, Node)], new: &[(Scalar, Node)]) -> (Vec<Option<usize>>, Vec<usize>) {
    let mut free: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (index, (name, _)) in old.iter().enumerate() {
        free.entry(&name.text).or_default().push(index);
    }
    let mut partners = vec![None; new.len()];
    for must_be_equal in [true, false] {
        for ((name, block), partner) in new.iter().zip(&mut partners) {
            if let (None, Some(free)) = (*partner, free.get_mut(name.text.as_str())) {
                let suits = |index: &usize| !must_be_equal || old[*index].1 == *block;
                *partner = free.iter().position(suits).map(|position| free.remove(position));
            }
        }
    }
    (partners, free.into_values().flatten().collect())
}
