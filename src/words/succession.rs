//! How a note says that it no longer holds.

use super::{WordList, list};

/// At the start of a title or first sentence: the text has gone elsewhere, or is out of use.
pub static DISOWNS: WordList = list(concat!(
    r"^\W*(?:(?i:this (?:file|note) (?:has been|was|has|is) (?:moved|split|merged|renamed|superseded|deprecated))",
    r"|DEPRECATED|SUPERSEDED|MOVED|SPLIT|MERGED)\b",
));

/// At the start of a description, title or first sentence: the whole note has been replaced, however long it is.
pub static REPLACED: WordList = list(concat!(
    r"^\W*(?:SUPERSEDED\b|(?:DEPRECATED|OBSOLET[EOA]|RETIRED|ARCHIV(?:ED|AD[OA]|IERT|ÉE?))\s*(?:$|[—–.(*\]]|- |[0-9]{4})",
    r"|(?i:superseded(?: by\b| on\b|\s*(?:$|[—–:.,(*\]]|- ))",
    r"|this (?:file|note|memory) (?:has been|was|has|is)(?: now)? ",
    r"(?:moved|split|merged|renamed|superseded|deprecated|replaced|retired|obsolete)\b))",
));

/// The same, but only in a short note that links to another. Elsewhere these words may be about code.
pub static SENDS_ON: WordList = list(concat!(
    r"(?i)^\W*(?:(?:moved|merged|split|folded|consolidated|renamed|replaced) (?:in)?(?:to|by|with)\W+\S+(?:\.md|\]\])",
    r"|(?:moved|merged|deprecated|obsolete|outdated|retired)\s*(?:[—–:.,;(*\]]|- )",
    r"|ersetzt|veraltet|überholt|verschoben|obsolet[oa]|obsolète|remplacée?|reemplazad[oa]|sustituid[oa]|substituíd[oa]",
    r"|устарел|заменен|廃止|移動済|統合済|已废弃|已弃用|已合并|已迁移|폐기)",
));

/// The words for being out of use. A macro, so that `concat!` can take it.
macro_rules! out_of_use {
    () => {
        concat!(
            r"(?:deprecated|retired|archived|obsolete|superseded|decommissioned|moved|migrated|frozen",
            r"|no longer (?:used|in use|maintained|active)|do not use|veraltet|stillgelegt|archiviert|obsolet[oa]",
            r"|obsolète|archivé|archivad[oa]|retirad[oa]|устарело|廃止|已废弃|已弃用|已停用|폐기)",
        )
    };
}

/// A quick test that spares nearly every pass the compiling of [`STORE_RETIRED`].
pub static OUT_OF_USE: WordList = list(concat!("(?i)", out_of_use!()));

/// The title or first sentence of an index: the whole store is out of use. "Deprecated endpoints" is only a topic.
pub static STORE_RETIRED: WordList = list(concat!(
    r"(?i)^\W*",
    out_of_use!(),
    r"(?: (?:memory|store|index))?[^\w:]*(?:$|[—–]|- |\. |[0-9]{4}|:\W*(?:this|do not|see|use|memor))",
    r"|\bmemory(?: index)?\s*[(\[—–:-]+\s*",
    out_of_use!(),
    r"\W*(?:$|[0-9]{4})",
    r"|^\W*(?:\w+\W+)?(?:this|these) (?:\w+[ -])?(?:memory|memories|store|folder|directory|index|notes|file)",
    r" (?:is|are|was|were|has|have)(?: been| now)? ",
    out_of_use!(),
));

/// Anywhere in a note: the note whose file is named has been replaced.
pub static SUPERSEDES_A_FILE: WordList = list(concat!(
    r"(?i-u)\b(?:supersedes|replaces)[\s:*`\[]+(?<object>[\w.-]+\.md)",
    r"|(?<subject>[\w.-]+\.md)[`\]),\s]+(?:is |was |which is )?(?:now )?(?:superseded|obsolete)\b",
));

/// In a line of an index: the note that it points to no longer holds.
pub static WRITTEN_OFF: WordList = list(r"(?-u:\bSUPERSEDED\b|\b[Ss]uperseded by\b)|已废弃|已弃用|廃止済");

/// In a path: a folder for what is out of use.
pub static ARCHIVE_FOLDER: WordList = list(
    r"(?i)(?:^|/)[._]*(?:archiv[eo]?[sd]?|attic|old|legacy|deprecated|obsolete|retired|superseded)(?:[-_][^/]*)?/",
);

/// In a path: a folder for work that is over.
pub static DONE_FOLDER: WordList = list(r"(?i)(?:^|/)[._]*(?:done|completed?|finished|closed|resolved|processed)/");
