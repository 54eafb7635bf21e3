//! Self-contained HTML pages. The templates, in `templates/`, escape all text unless told otherwise.

pub(crate) mod class;
mod decision;
pub(crate) mod feedback;
pub(crate) mod hand_in;
mod untested;
