//! How a note shows that it does not claim that a cited file is there today.

use super::{WordList, list};

/// Near a citation: the sentence tells what became of the file, or how things once were.
pub static HISTORY: WordList = list(concat!(
    r"(?i-u)\b(?:removed|deleted|renamed|moved|dropped|replaced|retire[ds]|superseded|split (?:into|to|from|out)",
    r"|(?:deletion|removal) of|merged into|extracted (?:from|into|to)|migrat(?:ed|ion) from|formerly|former|previously|originally|used to",
    r"|no longer|before this|obsolete|deprecated|legacy|is gone|are gone|does not exist|doesn't exist|was|were|old)\b|~~|->",
    r"|\bsplit (?u:\S+ (?:→|into))",
));

/// At the end of what leads up to a mention, or to the list that it is in: it is how things once were.
pub static LEADS_TO_THE_PAST: WordList = list(concat!(
    r"(?i)\b(?:replac(?:es|ing)|supersedes|the old|(?:older|earlier) [a-z]+ said|(?:promoted|ported|carried over) from|(?:was|were) [a-z]+ in)",
    r"(?: [a-z]+){0,2} (?:_(?:,| /| and| or)? )*$",
));

/// Straight after a mention: it is one of several that would do.
pub static AND_SO_ON: WordList = list(r"^(?:(?:, _)*,? etc\b| \(?or (?:equivalent|similar))");

/// Straight after a path: an arrow to the path that takes its place.
pub static GIVES_WAY: WordList = list(r"^\s*(?:→|⇒|-+>|=>)\s*_[\s.,;(]*(?:$|\w)");

/// At the end of what leads up to a name: the name itself is banned or called absent.
pub static NAME_DENIED: WordList = list(concat!(
    r"(?i)(?:\b(?:no|not|never|nor|neither|without|avoid|instead of|rather than|unlike|stop)|^\W*(?:remove|delete)|n['’]t)\**",
    r"(?: (?:an?|the|more|separate|use|using|have|need|add|re-?[a-z]+|bring back|restore|local|new|second|[a-z-]+ed))* \**(?:_(?:,| ?/| and| or)? ?)*$",
));

/// Anywhere in the clause of a name: it tells of a removal. A long list of names may stand far from its verb.
pub static REMOVAL: WordList = list(
    r"(?i)\b(?:(?:was|were|been|is|are) (?:\w+ )?(?:removed|deleted|gone|retired|renamed)|used to|formerly)\b|^\W*(?:removed|deleted|retired)\b[^_:]*:",
);

/// The matches of [`HISTORY`] that are so common that they only count right beside a citation.
pub const WEAK_HISTORY: [&str; 4] = ["was", "were", "old", "->"];

/// In a heading: the whole section is about the past.
pub static HISTORY_HEADING: WordList = list(concat!(
    r"(?i-u)\b(?:histor(?:y|ical)|changelog|removed|deleted|deprecated|legacy|before|case study",
    r"|migration (?:from|notes?)|resolved|completed)\b",
));

/// At the end of a note's name, in lower case: the whole note is about the past.
pub const HISTORY_NOTE_ENDINGS: [&str; 3] = ["history", "changelog", "resolved"];

/// In the text that leads up to a citation, with no parenthesis in between: the citation is an example.
pub static FOR_EXAMPLE: WordList =
    list(r"(?i)\b(?:e\.g\.|for example|named like|(?:names|placeholders?|values) (?:such as|like))[^()]*$");

/// In what leads up to a name: it only shows what a rule means. A path given so is still one to open.
pub static ILLUSTRATION: WordList = list(r"(?i)^\W*examples?\W*:|\ban? [a-z]+ (?:like|such as) $");

/// At the end of what leads up to a mention: it shows a style of naming.
pub static NAMING_STYLE: WordList = list(r"(?i)\b(?:pascal|camel|snake|kebab)[ _-]?case\W*(?:[\w.-]+`?, `?)*$");

/// At the start of a line: the day that the note tells of.
pub static DATE_LABEL: WordList =
    list(r"(?i)^\W*(?:date|data|datum|fecha|дата|日付|日期|날짜)(?: \w+){0,2}\W*20[0-9]{2}");

/// The whole head of a column, or the whole line over a list.
pub static EXAMPLE_COLUMN: WordList = list(r"(?i)^\W*(?:examples?|samples?|beispiele?|ejemplos?|例|示例|예시)\W*$");

/// All that stands before a name in its sentence: a ban, and then a list in brackets of what is banned.
pub static BANNED_LIST: WordList = list(r"(?i)^\W*(?:never|do not|don['’]t|avoid)\b.*\([_, ]*$");

/// Before a citation, in its clause: the file is banned, absent, or the wrong one.
pub static DENIED_BEFORE: WordList = list(concat!(
    r"(?i)\b(?:no|not|never|nor|neither|without|avoid|stop using|cannot|instead of|rather than|unlike|ignore|reject|lacks?",
    r"|forbid|ban|(?:remov|delet|retir)(?:es?|ing)|drop|rid of|re-?(?:add|create|introduce)|restore|if you see|grep for|flags|still (?:points?|refers?|references|imports?))\b|n['’]t\b",
));

/// Straight after a citation: what is denied is the file itself, and not something that it does.
pub static DENIED_AFTER: WordList = list(concat!(
    r"(?i)^[\s*:,—–(-]*(?:(?:is|are|must|should|shall|may|can|will|do)(?: not| never|n['’]t|not)|never|avoid",
    r"|does(?: not|n['’]t) belong|is (?:off|out)\b)",
));

/// Anywhere in a citation's sentence: the path is named as a mistake, or as what is not there.
pub static BAD_VALUE: WordList = list(concat!(
    r"(?i)\b(?:dangling|stale|wrong(?:ly)?|incorrect|invalid|bogus|typo|mistaken?(?:ly)?|outdated|bad|decoy|banned",
    r"|anti-?patterns?|forbidden|prohibited|off.limits|disallowed|absent|missing|non-?existent|gone|dead|not found|no such|anymore",
    r"|archived|relocated|became|went away|c[oa]mes? back|hallucinat[a-z]+|broken (?:link|path|ref[a-z]*))\b",
    r"|(?:not|n['’]t|never) (?:exist|there|here|present|(?:yet )?(?:built|implemented)|be (?:re)?(?:added|created|used)|allowed|a thing|return)|[❌🚫⛔✗]",
));

/// In a citation's sentence or label, in other languages: a denial, a mistake, a removal or a move.
pub static DENIED_ELSEWHERE: WordList = list(concat!(
    r"(?i)(?:^|[\s*(])(?:nicht|nie|niemals|kein[a-z]*|ohne|verboten|falsch[a-z]*|fehlt|entfernt[a-z]*|gelöscht[a-z]*",
    r"|früher|verschoben|umbenannt|ne|pas|jamais|aucune?|sans|interdit|supprim[a-zé]+|déplacée?s?|ancien(?:ne)?",
    r"|nunca|jamás|ningún|ninguna|prohibido|eliminad[oa]s?|borrad[oa]s?|movid[oa]s?|ya no|no (?:hay|existe)",
    r"|não|nenhuma?|removid[oa]s?|non|mai|nessuna?|rimoss[oi]|niet|nooit|geen|verwijderd|inte|aldrig|ikke|ingen",
    r"|nigdy|brak|usunięt[a-z]+|asla|yok|değil|silindi|silinen|tidak|jangan|không|не|нет|никогда|нельзя|ніколи",
    r"|удал[а-яё]+)(?:[\s*:,.;)]|$)|ない|ません|禁止|削除|廃止|不要|不再|不得|不存在|没有|沒有|切勿|删除|刪除|移除|않|없|금지|삭제|제거|마세요|말 것",
));

/// Before a citation, in its clause, or just after it: a program makes the file.
pub static MADE_BY_A_PROGRAM: WordList = list(concat!(
    r"(?i)\b(?:(?:re|auto-?)?generat(?:e|es|ed|ing)|builds|emits|emitted|produces|produced|outputs|writes|creates",
    r"|(?:built|written|created) (?:by|from|at)|git-?ignored|untracked|build (?:output|artifact)|generiert|erzeugt)\b",
    r"|généré|generad[oa]|gerad[oa]|генерир|生成|생성",
));

/// Near a citation: a repository is spoken of. The group `own` matches if it is this one.
pub static REPOSITORY: WordList = list(concat!(
    r"(?i)(?<own>\b(?:this|our|the|same|whole|in|per)[ -]repo(?:sitory)?\b(?:[^ :]|$| [^(`])|\brepo(?:sitory)?[ -]root)",
    r"|\b(?:repos?|repositor(?:y|ies|io)|upstream|downstream|fork|git(?:hub|lab)\.com)\b|\(global\)",
    r"|\b(?:sibling|other|another|separate|external|their) (?:[a-z-]+ )?(?:project|codebase|checkout|service)",
    r"|\bin the [a-z-]+ (?:project|codebase|service)\b",
    r"|dépôt|repositório|репозитор|リポジトリ|仓库|저장소",
));

/// In a commit's subject: the code that it removes lives on in another repository.
pub static MOVED_OUT: WordList =
    list(r"(?i)\b(?:mov|extract|split|migrat)\w*\b.* (?:in)?to (?:\S+ ){0,3}repo(?:sitory)?\b");

/// In a heading or a label: what follows is a record of the past.
pub static RECORD_LABEL: WordList = list(concat!(
    r"(?i)\b(?:removed|removals?|deleted|deletions?|dropped|retired|archived|obsolete|history|changelog|previously",
    r"|formerly|(?:old|former|previous) (?:files?|paths?|layout|structure|locations?|names?)|clean(?:ed )?up:",
    r"|(?:review|session|work|audit|change) log|(?:session|round|review|week|day|sprint) #?[0-9]+|reviewed|examined|inspected|audited",
    r"|review notes|recent (?:fixes|changes)|files read|first seen|we cut|yesterday|last (?:week|session))\b|^\W*before\W*$",
));

/// In a heading or a label: the files that some piece of work touched.
pub static FILES_TOUCHED: WordList = list(concat!(
    r"(?i)\bfiles? (?:changed|modified|touched|created|added)\b|\b(?:changed|modified|touched|new) files\b",
    r"|^\W*(?:changed|modified|added|created|changes(?: made)?)\W*$",
));

/// In a citation's sentence, label or heading: it is an account of finished work.
pub static FINISHED_WORK: WordList = list(concat!(
    r"(?i)\b(?:done|fixed|shipped|landed|merged|completed?|finished|added|extracted|refactored|introduced|created",
    r"|rewrote|wrote|edited|left|ported|had|terminée?s?|completad[oa]s?|concluíd[oa]s?|erledigt)\b|完了|已完成|완료|✅|\[x\]",
));

/// In what leads up to a mention: it is a step of a plan that has been done. A tick alone may mark good practice.
pub static TICKED_OFF: WordList = list(r"(?i)✅\W*(?:done|completed?|shipped)\b");

/// In a sentence, with `_` for each piece of code: someone or something did something.
pub static NARRATION: WordList = list(concat!(
    r"(?i)\b(?:was|were|had|did|didn['’]t|wasn['’]t)\b",
    r"|(?:\b(?:I|we|user|agent|it|this|that|which)|_) (?:[a-z]+ly |then |only |also )?",
    r"(?:[a-z]{2,}[a-df-z]ed|ran|broke|went|took|wrote|got|threw|found|made|kept|sent) (?:[^b]|b[^y])",
));

/// At the start of a description or an opening line: all that follows is kept only as a record.
pub static CLOSED: WordList = list(concat!(
    r"^[>*_\[( ]*(?:✅|(?:RESOLVED|FIXED|CLOSED|HISTORICAL|OBSOLETE|RETIRED|ABANDONED)\b",
    r"|(?i:(?:resolved|fixed|closed|historical|obsolete|retired|abandoned)[*]*(?:[:.)\]]| [—(0-9])))",
));

/// At the end of a note's name: the note is a log or a report.
pub static RECORD_NAME: WordList = list(
    r"(?i)(?:^|[-_ ])(?:logs?|journal|diary|history|review|audit|analysis|findings|retro(?:spective)?|post-?mortem|report)$",
);

/// In a note's name: a month with a day or a year.
pub static MONTH_IN_NAME: WordList = list(concat!(
    r"(?i)\b(?:january|february|march|april|june|july|august|september|october|november|december",
    r"|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec) ?[0-9]{1,4}\b",
));

/// At the start of a paragraph: it tells what happened to prompt the note.
pub static OCCASION_LABEL: WordList = list(r"^\W*Why\W*:");

pub static PULL_REQUEST: WordList = list(r"\b(?:PRs?|MRs?|[Pp]ull requests?) ?[#!]?[0-9]+");

/// In what leads up to a mention: that is where something was once found, or what it was modelled on.
pub static PROVENANCE: WordList = list(concat!(
    r"(?i)\b(?:seen|observed|found|confirmed|verified|caught|discovered|spotted|hit|accepted|flagged) (?:in|on|at)\b[^.;]{0,40}$",
    r"|\b(?:mirrors|mirroring|similar to|modell?ed on|alongside)(?: the)?(?: existing)? $",
));

/// In a note's path or one of its headings: it records a decision.
pub static DECISION: WordList =
    list(r"(?i)\b(?:adrs?|decisions?|consequences|entscheidung)\b|décision|decisi[oó]n|decisão|решение|決定|决策");

/// In a heading: what follows is the record of one decision, as it was taken.
pub static DECISION_NUMBER: WordList = list(r"\bADR[- ]?[0-9]+");

/// In a heading or label of a decision record: how things stood before the decision.
pub static DECISION_CONTEXT: WordList = list(
    r"(?i)^[^a-z]*(?:[ck]ontext[eo]?|background|problem|motivation|alternatives?)(?:[^a-z-]|$)|considered|контекст|背景",
);

/// A day that is given by the name of its month.
pub static NAMED_DAY: WordList = list(concat!(
    r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.? ",
    r"[0-9]{1,4}\b",
));

/// Words that no other language uses much. A text that has none is not one that our lists can read.
pub static ENGLISH: WordList = list(concat!(
    r"(?i)\b(?:the|and|with|that|this|from|are|it|its|when|which|by|through|see|run|use|uses|has|holds|lives?|one|not",
    r"|should|must|before|after|only|into|here|there|each|every|first|always|check|keep)\b",
));

/// The text speaks of git's branches.
pub static BRANCH: WordList = list(r"(?i-u)\bbranch(?:es|ing)?\b");

/// A line that tells when its note was last found right.
pub static DATE_STAMP: WordList = list(r"(?i-u)\b(?:last (?:updated|reviewed)|verified|as of)\b");
