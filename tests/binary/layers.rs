use std::path::Path;

/// As in the map at the top of `src/lib.rs`.
const TOP_DOWN: &str = "cli tui config review engine provider plan kinds evidence notebook dream store diff note";

#[test]
fn imports_point_down() {
    let (source, layers) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::from_iter(TOP_DOWN.split(' ')));
    for (at, layer) in layers.iter().enumerate() {
        let root =
            Some(source.join(layer)).filter(|folder| folder.is_dir()).unwrap_or(source.join(format!("{layer}.rs")));
        for file in walkdir::WalkDir::new(root).into_iter().map(Result::unwrap).filter(|file| file.path().is_file()) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            let is_imported =
                |above: &&&str| [":", ";"].iter().any(|end| text.contains(&format!("crate::{above}{end}")));
            let above = layers[..at].iter().find(is_imported);
            assert_eq!(above, None, "in {}", file.path().display());
        }
    }
}
