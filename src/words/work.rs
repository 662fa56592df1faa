//! How a note marks work that is still to do, and how it is named for a session.

use super::{WordList, list};

/// The names of a list of open work. A macro, so that `concat!` can take it.
macro_rules! open_work {
    () => {
        concat!(
            r"to-?dos?|to do|next(?: steps?| up| actions?| session)?|(?:reminder )?for (?:the )?next session|pending(?: work| tasks?| items?)?",
            r"|remaining work|in[- ]progress",
        )
    };
}

/// A heading over open work, such as "TODO / Next steps".
pub static OPEN_HEADING: WordList =
    list(concat!(r"(?i)^\W*(?:", open_work!(), r")(?: */ *(?:", open_work!(), r"))?\s*(?:$|[:(—–]|- )"));

/// A label that starts a paragraph of open work, such as "**Next:**".
pub static OPEN_LABEL: WordList =
    list(concat!(r"(?i)^(?:\*\*(?:", open_work!(), r")(?::\*\*|\*\*:)|(?:todo|next steps?|pending):)"));

/// Anywhere in an index line: its work is unfinished.
pub static UNDER_WAY: WordList = list(r"(?i-u)\b(?:in[- ]progress|wip|underway)\b");

/// All that stands under a heading for open work when there is none.
pub const NO_WORK: [&str; 3] = ["", "none", "nothing"];

/// The parts of a title that name a session or a day rather than a topic.
pub static NOT_A_TOPIC: WordList =
    list(r"(?i)^(?:session(?: notes?| log| summary)?|notes)\b|[0-9]{4}[-_][0-9]{2}[-_][0-9]{2}");

/// File names that say no more than a session's date does.
pub const EMPTY_NAMES: [&str; 4] = ["notes", "log", "summary", "memory"];

/// In a hook, a description or a note: some work is unfinished.
pub static UNFINISHED: WordList = list(concat!(
    r"(?i)\b(?:in[- ]progress|wip|underway|not (?:yet )?(?:started|done|implemented|merged|deployed|verified)|pending",
    r"|planned|remaining|follow-?ups?|deferred|open (?:items?|questions?)|todo)\b",
));

/// At the end of what leads up to a ticket: it is still to do.
pub static OPEN_BEFORE: WordList = list(concat!(
    r"(?i)\b(?:next(?: up| planned| steps?)?|to-?do|pending|planned|upcoming|deferred|postponed|blocked (?:by|on)",
    r"|waiting (?:for|on)|until|arrives (?:with|in)|starts at|in[- ]progress|will (?:be \w+|land|come|ship)|not yet \w+)(?:[ :*,][^.]{0,30})?$",
));

/// At the start of what follows a ticket: it is still to do.
pub static OPEN_AFTER: WordList = list(concat!(
    r"(?i)^[^.,]{0,40}?\b(?:(?:is|are) (?:next|open|still open)|pending|planned|in[- ]progress|in review|uncommitted",
    r"|unmerged|not (?:yet )?(?:started|done|merged|implemented|committed)|awaiting (?:merge|review)|will (?:add|land|fix))\b",
));

/// Anywhere in an item that opens with a ticket: its work has yet to reach the main line.
pub static UNMERGED: WordList = list(r"(?i)\b(?:PR|merge) (?:is )?(?:pending|open)|awaiting merge|not (?:yet )?merged");

/// On the line of a piece of work: it is over.
pub static DONE: WordList = list(
    r"(?i)\b(?:done|completed?|finished|shipped|landed|merged|resolved|closed|fixed|implemented)\b|[✅✓✔]|\[x\]|~~",
);

/// The label of the line that gives a note's status.
pub static STATUS_LABEL: WordList = list(r"(?i-u:stat(?:us|e))\**[:：][* ]*");

/// At the start of a status: all the work is over.
pub static DONE_STATUS: WordList = list(concat!(
    r"(?i)^[*✅ ]*(?:all |fully )?(?:done|completed?|finished|shipped|merged|resolved|closed|fixed|implemented)",
    r"\**(?:[.,:;!]|\r?\n|$| [(—–0-9-]| (?:on|in|and)\b)",
));

/// At the end of what leads up to a file or a name: it is what will be made.
pub static MAKING: WordList = list(concat!(
    r"(?i)\b(?:add|create|implement|introduce|write|build|extract|promote to)",
    r"(?: an?| the)?(?: new)?(?: (?:file|module|class|function|method|script|component|helper))?[ *]*$",
));

/// At the start of what follows a file or a name: it is itself what is made, unlike in "add a `Menu` entry".
pub static ENDS_ITS_PHRASE: WordList =
    list(r"(?i)^[ *]*(?:$|[^a-z *]|(?:for|to|in|with|that|which|and|as|so|from|on|under)\b)");

/// At the start of what follows a file or a name: it is not made yet.
pub static PLANNED: WordList = list(concat!(
    r"(?i)^[ *]*(?:[(—–:-] ?|is )(?:planned|todo|to be (?:added|created|written|implemented)",
    r"|not yet (?:written|created|implemented|built))\b",
));

/// Anywhere in a note that one of the lists above could find a plan in.
pub static ANY_PLAN: WordList = list(
    r"(?i)\b(?:next|to-? ?do|pending|planned|upcoming|deferred|remaining|progress|will|should|to be|not yet)\b|\[ \]",
);

/// In a sentence or its label: what it names need not be there yet.
pub static WISH: WordList = list(
    r"(?i)\b(?:will|would|should|could|plan(?:s|ned)?|propos\w+|promot\w+|consider|candidate|future|target|new)\b",
);

/// What is spelled like a ticket, and names a standard or a lasting record.
pub static NOT_A_TICKET: WordList =
    list(r"^(?:UTF|SHA|ISO|RFC|CVE|CWE|AES|ADR|PEP|GPT|MD|HTTP|TLS)-|^(?:[PQV][0-9]|S3|R2)$");

/// In a commit's subject: it only prepares the work, or does a part of it.
pub static NOT_A_LANDING: WordList = list(
    r"(?i)^(?:docs?|plan|spec|wip|draft)\b|\b(?:wip|partial(?:ly)?|scaffold\w*|stubs?|prepar\w+|(?:part|phase|step|slice) [0-9A-D])\b",
);

/// In a note's name or title: it is a list of things to do.
pub static PLAN_NAME: WordList = list(r"(?i)(?:^|[-_ ])(?:plan|to-?dos?|checklist|tasks|next[-_ ]steps)(?:$|[-_ :])");

/// At the start or the end of a note's name: it is about work that was to come.
pub static PLAN_OR_NEXT: WordList = list(
    r"(?i)^(?:project[-_])?(?:next|plan|planned|to-?do|pending|upcoming)[-_]|[-_](?:plan|to-?dos?|next[-_]steps)$",
);

/// In a title or a note's name: one piece of work, by its number.
pub static NUMBERED_JOB: WordList =
    list(r"(?i)\b(?:story|epic|issue|ticket|bug|task|sprint|slice|cycle|round|pr|mr) ?#?[0-9]+");

/// In a note's name: a numbered stage of some work, or work of a sort that comes to an end.
pub static PIECE_OF_WORK: WordList = list(concat!(
    r"(?i)\b(?:phase|wave|iteration|sprint|round|day|step|stage|milestone|batch) ?[a-z]?[0-9]",
    r"|\b(?:built|applied|migration|cleanup|refactor|hardening|polish|overhaul|redesign|fix(?:es)?|audit|scan|session|progress)\b",
));

/// Straight after words for open work: it has been settled since.
pub static SETTLED: WordList = list(r"(?i)^\W*(?:now |since )?(?:done|resolved|closed|fixed|answered|shipped)\b");
