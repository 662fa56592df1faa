//! Notes that a tool writes, so that a change made by hand would be overwritten.

use crate::note::Note;
use crate::words::generated::{GENERATED, HANDS_OFF};
use crate::words::instructions::REGION_START;

/// A notice that a file is generated stands within this many lines of the body's start. Later, it is only a topic.
const LINES_FOR_A_NOTICE: usize = 4;

/// "Do not edit `dist/`" is a rule, and no notice. So outside a comment, a notice must speak of the file itself.
pub fn is_generated(note: &Note) -> bool {
    let mut opening = note.body().lines().filter(|line| !line.trim().is_empty()).take(LINES_FOR_A_NOTICE);
    opening.any(|line| {
        if !GENERATED.is_match(line) {
            return false;
        }
        let is_about_itself = line.trim_start().starts_with("<!--") || line.to_lowercase().contains("this file");
        let is_bare_notice = HANDS_OFF.is_match(line) && !line.contains(['`', '/']);
        is_bare_notice || (is_about_itself && !REGION_START.is_match(line))
    })
}
