//! How a note states a lesson that outlives the code that taught it.

use super::{WordList, list};

/// The sentence generalises, or opens like a standing rule.
pub static LESSON: WordList = list(concat!(
    r"(?i-u)\b(?:lesson|in general|as a rule|rule of thumb|applies to (?:any|every|all)|takeaway)\b",
    r"|^[*_ ]*(?:always|never|whenever|prefer)\b",
));

/// Anywhere in a sentence: it gives an order.
pub static ORDER: WordList = list(concat!(
    r"(?i)\b(?:never|always|must|do not|don['’]t|nie|niemals|immer|jamais|toujours|nunca|siempre|sempre|asla)\b",
    r"|никогда|всегда|必ず|禁止|絶対|不要|必须|반드시|절대|[⛔🚫❗★]",
));

/// The sentence is about what the one before it named.
pub static FOLLOWS_ON: WordList = list(r"(?i)^(?:it|its|they|their|both|(?:this|that) (?:file|module|script))\b");

/// Anywhere in a sentence: it gives a reason, or tells how to act on one.
pub static REASON: WordList = list(
    r"(?i)\b(?:because|otherwise|so that|why|how to apply|gotchas?|caveats?|pitfalls?|root cause|beware|careful)\b",
);
