//! Every list of words that a rule or an analysis looks for in notes.
