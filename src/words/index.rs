//! How an index marks the text that every session needs, and the work that is over.

use super::{WordList, list};

/// A heading over standing rules, warnings or the user's preferences.
pub static RULE_HEADING: WordList = list(concat!(
    r"(?i)(?-u:\b(?:rules?|preferences?|prefs|feedback|mandat\w+|always|never|critical|important|principles?",
    r"|polic(?:y|ies)|working (?:style|agreements?|method)|user profile|about the user|conventions?|guidelines?",
    r"|required|constraints?|warnings?|gotchas?|pitfalls?|safety|must|do not|don'ts?|read (?:first|before)|checklist",
    r"|lessons|how (?:to|we) work",
    r"|kural\w*|tercih\w*|\w*regeln|wichtig\w*|vorgaben|warnung\w*|reglas|regras|regole|regels|zasady|consignes",
    r"|importantes?|preferencias)\b)",
    r"|règles|préférences|правил|важно|ルール|方針|好み|注意|規約|禁止|必須|重要|规则|規則|规范|偏好|约定|규칙|주의",
));

/// Text that gives an order, or says what the user prefers.
pub static RULE: WordList = list(concat!(
    r"(?i-u:^[\s*_>0-9.+-]*(?:(?:\*\*)?[\w ]{1,30}:[\s*]+)?",
    r"(?:always|never|do not|don't|prefer|avoid|must|important|warning|caution|(?:ask|check|confirm) (?:before|first)",
    r"|immer|nie|niemals|achtung|siempre|nunca|sempre|toujours|jamais|ne jamais|ne pas|nooit|altijd|nigdy|zawsze)\b",
    r"|\b(?:user|owner) (?:prefers|wants|likes|dislikes|expects)\b|\bmust (?:not|never|always)\b)",
    r"|(?-u:\b(?:NEVER|ALWAYS|DO NOT|MUST)\b)|\*\*(?i:always|never|her zaman|asla)\*\*",
    r"|必ず|禁止|ないこと|必须|不要|务必|절대|반드시|(?i:никогда|всегда|нельзя)",
));

/// A heading over faults or work that are still open.
pub static OPEN_HEADING: WordList = list(concat!(
    r"(?i)(?-u:\b(?:open|known (?:issues?|bugs?|problems?)|bugs|blockers?|unresolved|outstanding|to-?dos?|pending",
    r"|next steps?|in[- ]progress|active|offene?|bekannte|pendientes?|abiertos|ouverts)\b)",
    r"|未解決|未解决|既知|已知|待办|課題|미해결|открыт",
));

/// In a line: a fault or a piece of work is still open.
pub static STILL_OPEN: WordList = list(concat!(
    r"\b(?:OPEN|NEXT|BUG|TODO|FIXME|BLOCKED|BLOCKER|WIP|PENDING|UNRESOLVED)\b",
    r"|(?i-u:\b(?:open (?:bug|issue)|known (?:bug|issue)|still (?:open|broken|fails)|unresolved|unfixed|in[- ]progress",
    r"|not (?:yet )?(?:fixed|done|resolved|merged|shipped|closed|complete))\b)|未解決|未解决|未修复|未完",
));

/// In a line or a heading: its work is over. In lower case these words count only where they stand alone as a status.
pub static FINISHED: WordList = list(concat!(
    r"\b(?:DONE|CLOSED|COMPLETED?|SHIPPED|RESOLVED|FIXED|MERGED|FINISHED|ARCHIVED)\b",
    r"|(?i:^(?:done|closed|completed?|shipped|resolved|fixed|merged|finished)\s*(?:$|[(:;,.—–0-9]))",
    r"|(?i:[(\[:;,—–-]\s*(?:done|closed|completed?|shipped|resolved|fixed|merged|finished)[)\].]*$)",
    r"|(?i-u:\b(?:erledigt|abgeschlossen|geschlossen|cerrado|completado|resuelto)\b)|(?i:terminé|завершен)|完了|已完成|완료",
));

/// A heading over the past.
pub static PAST_HEADING: WordList = list(concat!(
    r"(?i)^\W*(?:recently )?(?:done|closed|completed?|shipped|resolved|fixed|finished|archived?|history|changelog",
    r"|past)\b",
));

/// A heading over what the project is.
pub static OVERVIEW_HEADING: WordList = list(r"(?i)^(?:project )?overview$|^about (?:this|the) project$");

/// A heading over the way round the project: its layout, its stack, and how it is built and run.
pub static MAP_HEADING: WordList = list(concat!(
    r"(?i)\b(?:overview|architecture|structure|layout|key (?:files|paths|modules)|file (?:map|locations)|stack",
    r"|decisions?|commands|build|workflow|quality gates?|infrastructure)\b",
));

/// A heading over the newest entry of a log.
pub static LATEST_HEADING: WordList = list(r"(?i)^\W*(?:last|current|most recent) |\blatest\b");
