//! How an idea, a spec or a commit says how far along a thing is.

use super::{WordList, list};

/// The idea is a story to tell.
pub static STORY: WordList = list(concat!(
    r"(?i)\b(?:taught (?:me|us)|lessons? (?:from|learned)|(?:why|how|what) (?:i|we) \w+|post-?mortem|war story",
    r"|blog ?post|blog about|worth a (?:post|write-?up))\b",
));

/// Within a match of [`STORY`]: the idea speaks of publishing it, so it need not be in the title.
pub static PUBLISHING: WordList = list(r"(?i)blog|worth a post");

/// The idea calls itself a passing remark.
pub static THROWAWAY: WordList = list(concat!(
    r"(?i)\b(?:lol|haha|random thought|shower thought|never ?mind|probably not|silly|just for fun|note to self",
    r"|someday|meh)\b",
));

/// A heading of the kind that a spec has.
pub static SPEC_HEADING: WordList =
    list(r"(?i)^(?:problem|motivation|why|goals?|proposal|approach|solution|design|plan|acceptance|requirements)\b");

/// The subject of a commit that only talks about a feature, starts it or takes it back.
pub static NOT_SHIPPING: WordList = list(concat!(
    r"(?i)^(?:docs?|chore|tests?|ci|revert|wip|remove|delete|drop|plan|design|spike|stub|scaffold|start|prepare)\b",
    r"|\b(?:wip|todo|placeholder|idea|brainstorm|groundwork|not yet)\b",
));

/// A whole status line that calls the work finished.
pub static SHIPPED: WordList =
    list(r"(?im)^[\W_]*status[\W_]*(?:implemented|shipped|done|completed?|released|landed)\b[^\n]*");

/// A status line that leaves some of the work open.
pub static UNFINISHED: WordList = list(
    r"(?im)^[\W_]*status\b[^\n]*\b(?:in progress|in flight|partial\w*|blocked|planned|remaining|next|pending|not )",
);
