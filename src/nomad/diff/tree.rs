//! A job as plain data, which can be compared after its evaluation has been dropped.

use std::fmt;

use indexmap::IndexMap;

use super::effects::{Exception, Notes};
use super::{Location, Secrets};

/// The field of a block that holds what its tasks get from it. See `settled.jl`.
pub const RECEIVED: &str = "received";

/// A job as Nomad understands it, with defaults and inheritance applied, for
/// [`Diff::between`](crate::Diff::between). [`Compiler::definitions`](crate::Compiler::definitions)
/// makes it.
#[derive(Clone)]
pub struct Definition {
    /// The `NAME` of `job.NAME`.
    pub name: String,
    /// The job's ID.
    pub id: String,
    /// The job's namespace, or `default`.
    pub namespace: String,
    /// The job's region, or `global`.
    pub region: String,
    pub(super) root: Node,
    pub(super) exceptions: Vec<Exception>,
    pub(super) secrets: Secrets,
    /// JSON does not say which of its values are Secrets.
    pub(super) knows_secrets: bool,
    /// Whether a server gave it. A server leaves out the fields that it does not know.
    pub(crate) is_stored: bool,
    /// Whether it only launches other jobs, and has no allocations itself.
    pub(super) is_launcher: bool,
    /// For a JSON job that policies apply to, the same job as its file has it.
    pub(crate) without_policies: Option<Box<Definition>>,
}

impl Definition {
    /// Whether Nomad takes both for versions of one job.
    pub fn is_same_job(&self, other: &Definition) -> bool {
        (&self.id, &self.namespace, &self.region) == (&other.id, &other.namespace, &other.region)
    }

    /// Takes a field from another version, if both have it, so that it does not show as a change.
    /// The path is like `["node_pool"]` or `["group", "web", "count"]`.
    pub fn take_from(&mut self, other: &Definition, path: &[&str]) {
        let theirs = path.iter().try_fold(&other.root, |node, name| node.get(name));
        let own = path.iter().try_fold(&mut self.root, |node, name| node.get_mut(name));
        if let Some((own, theirs)) = own.zip(theirs) {
            own.content = theirs.content.clone();
        }
    }
}

/// Prints only the ID, since the fields may hold secrets.
impl fmt::Debug for Definition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Definition").field("id", &self.id).finish_non_exhaustive()
    }
}

#[derive(Clone)]
pub struct Node {
    pub content: Content,
    pub location: Option<Location>,
    /// Whether Nomad fills it in, so that a new block need not list it.
    pub is_implied: bool,
    pub notes: Notes,
}

pub type Fields = IndexMap<String, Node>;

#[derive(Clone)]
pub enum Content {
    Scalar(Scalar),
    Scalars(Vec<Scalar>),
    /// A block, which differs from an absent one even if it is empty.
    Block(Fields),
    /// A map, which is the same as an absent one if it is empty.
    Map(Fields),
    /// Blocks with their names, which need not be unique.
    Named {
        blocks: Vec<(Scalar, Node)>,
        is_ordered: bool,
    },
    /// A list in a free-form record that holds records or lists.
    Elements(Vec<Node>),
}

#[derive(Clone)]
pub struct Scalar {
    pub text: String,
    pub is_string: bool,
    /// For a Secret, what may be shown of it.
    pub masked: Option<String>,
}

impl Scalar {
    pub fn shown(&self) -> &str {
        self.masked.as_deref().unwrap_or(&self.text)
    }
}

impl PartialEq for Scalar {
    fn eq(&self, other: &Scalar) -> bool {
        self.text == other.text && self.is_string == other.is_string
    }
}

impl Node {
    pub fn fields(&self) -> Option<&Fields> {
        match &self.content {
            Content::Block(fields) | Content::Map(fields) => Some(fields),
            _ => None,
        }
    }

    pub fn blocks(&self) -> &[(Scalar, Node)] {
        if let Content::Named { blocks, .. } = &self.content { blocks } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Content::Scalar(scalar) = &self.content { Some(&scalar.text) } else { None }
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        let named = || self.blocks().iter().find(|(own, _)| own.text == name).map(|(_, it)| it);
        self.fields().map_or_else(named, |fields| fields.get(name))
    }

    fn get_mut(&mut self, name: &str) -> Option<&mut Node> {
        match &mut self.content {
            Content::Block(fields) | Content::Map(fields) => fields.get_mut(name),
            Content::Named { blocks, .. } => {
                blocks.iter_mut().find(|(own, _)| own.text == name).map(|(_, block)| block)
            }
            _ => None,
        }
    }
}

/// Equal in meaning, wherever they were written.
impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        use Content::*;
        match (&self.content, &other.content) {
            (Scalar(own), Scalar(other)) => own == other,
            (Scalars(own), Scalars(other)) => own == other,
            (Block(own), Block(other)) | (Map(own), Map(other)) => own == other,
            (Named { blocks: own, .. }, Named { blocks: other, .. }) => own == other,
            (Elements(own), Elements(other)) => own == other,
            _ => false,
        }
    }
}
