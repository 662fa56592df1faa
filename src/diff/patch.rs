//! A difference as a patch, for other programs and for a model.

use similar::udiff::UnifiedHunkHeader;

use super::compare::{operations, split_lines};

/// As many unchanged lines as git shows around a change.
const CONTEXT_LINES: usize = 3;

/// A patch in the unified format.
pub fn unified(old: &str, new: &str, old_name: &str, new_name: &str) -> String {
    let old = split_lines(old);
    let new = split_lines(new);
    let mut patch = format!("--- {old_name}\n+++ {new_name}\n");
    for hunk in similar::group_diff_ops(operations(&old, &new), CONTEXT_LINES) {
        patch += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|step| step.iter_changes(&old, &new)) {
            patch += &format!("{}{}", change.tag(), change.value());
            if !change.value().ends_with('\n') {
                patch += "\n\\ No newline at end of file\n";
            }
        }
    }
    patch
}

#[cfg(test)]
mod tests {
    use super::unified;

    #[test]
    fn equal_texts_have_no_hunk() {
        assert_eq!(unified("rye\n", "rye\n", "a", "b"), "--- a\n+++ b\n");
    }

    #[test]
    fn a_last_line_without_its_end_is_marked() {
        let expected = "--- a\n+++ b\n@@ -1,2 +1,2 @@\n rye\n-oats\n\\ No newline at end of file\n+spelt\n";
        assert_eq!(unified("rye\noats", "rye\nspelt\n", "a", "b"), expected);
    }
}
