//! Tools that paint a level draft, with undo.
