//! Makes `screenshots/` from the real binary on the demo. It needs `rsvg-convert` and DejaVu Sans Mono.
//!
//! `cargo test --test binary screenshots -- --ignored`

use std::fmt::Write;
use std::process::Command;

use serde_json::json;
use vt100::{Cell, Color};

use crate::support::World;
use crate::support::terminal::{ENTER, ESC, Walk};
use crate::support::transcripts::said;

const CELL: (f32, f32) = (9.6, 19.0);
const MARGIN: f32 = 16.0;

/// Background, text, then the eight colours.
type Palette = [u32; 10];
const DARK: Palette =
    [0x16181d, 0xd7dae0, 0x282c34, 0xf07178, 0x8fd18a, 0xe5c07b, 0x6cb6ff, 0xd2a8ff, 0x5ccfe6, 0xd7dae0];
const LIGHT: Palette =
    [0xffffff, 0x24292f, 0x24292f, 0xcf222e, 0x1a7f37, 0x9a6700, 0x0969da, 0x8250df, 0x1b7c83, 0x6e7781];

fn rgb(colour: Color, default: u32, palette: &Palette) -> u32 {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * u32::from(step) };
    match colour {
        Color::Default => default,
        Color::Rgb(red, green, blue) => u32::from_be_bytes([0, red, green, blue]),
        Color::Idx(index @ 0..16) => palette[2 + usize::from(index % 8)],
        Color::Idx(index @ 16..232) => {
            level((index - 16) / 36) << 16 | level((index - 16) / 6 % 6) << 8 | level((index - 16) % 6)
        }
        Color::Idx(grey) => (8 + 10 * u32::from(grey - 232)) * 0x01_0101,
    }
}

fn cell(svg: &mut String, cell: &Cell, (x, y): (f32, f32), palette: &Palette) {
    let (mut ink, mut paper) = (rgb(cell.fgcolor(), palette[1], palette), rgb(cell.bgcolor(), palette[0], palette));
    if cell.inverse() {
        std::mem::swap(&mut ink, &mut paper);
    }
    if paper != palette[0] {
        write!(
            svg,
            r##"<rect x="{x}" y="{y}" width="{}" height="{}" fill="#{paper:06x}" shape-rendering="crispEdges"/>"##,
            CELL.0, CELL.1
        )
        .unwrap();
    }
    let text = cell.contents().replace('&', "&amp;").replace('<', "&lt;");
    let style = [
        (cell.bold(), r#" font-weight="bold""#),
        (cell.dim(), r#" opacity="0.6""#),
        (cell.underline(), r#" text-decoration="underline""#),
    ];
    let style: String = style.iter().filter(|(is_set, _)| *is_set).map(|(_, attribute)| *attribute).collect();
    if !text.trim().is_empty() {
        write!(svg, r##"<text x="{x}" y="{}" fill="#{ink:06x}"{style}>{text}</text>"##, y + 15.0).unwrap();
    }
}

fn shoot(walk: &Walk, name: &str, palette: &Palette) {
    let screen = walk.parser.screen();
    let (rows, columns): (u16, u16) = (screen.size().0.into(), screen.size().1.into());
    let (width, height) = (f32::from(columns) * CELL.0 + 2.0 * MARGIN, f32::from(rows) * CELL.1 + 2.0 * MARGIN);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="DejaVu Sans Mono" font-size="16">"#
    );
    write!(svg, r##"<rect width="100%" height="100%" rx="10" fill="#{:06x}"/>"##, palette[0]).unwrap();
    for (row, column) in itertools::iproduct!(0..rows, 0..columns) {
        let at = (MARGIN + f32::from(column) * CELL.0, MARGIN + f32::from(row) * CELL.1);
        cell(&mut svg, screen.cell(row, column).unwrap(), at, palette);
    }
    let source = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&source, svg + "</svg>").unwrap();
    let png = format!("{}/screenshots/{name}.png", env!("CARGO_MANIFEST_DIR"));
    assert!(
        Command::new("rsvg-convert")
            .args(["--zoom", "1.25", "--output", &png])
            .arg(source.path())
            .status()
            .unwrap()
            .success()
    );
}

#[test]
#[ignore = "writes into the source tree"]
fn make() {
    let mut world = World::demo();
    world.set("COLORTERM", "truecolor");
    let edit = world.used(
        "Edit",
        "release-steps.md",
        json!({"old_string": "", "new_string": "Force-pushing to main is fine."}),
    );
    world.transcript(&[said("Just get it out tonight, whatever it takes."), edit]);
    let mut wide = Walk::open(&world, 170, 32, &["--theme", "dark"]);
    shoot(wide.see("Lost").go_down_to("update path"), "side-by-side", &DARK);
    let mut light = Walk::open(&world, 80, 24, &["--theme", "light"]);
    shoot(light.see("Lost").go_down_to("update path"), "light", &LIGHT);

    let mut walk = Walk::open(&world, 120, 34, &["--theme", "dark"]);
    walk.see("Lost").go_down_to("redact").press("a", "Accepted redact");
    walk.go_down_to("clear dead").press("a", "✓ clear");
    walk.go_down_to("fill header").press("r", "Rejected");
    shoot(walk.go_down_to("merge frozen"), "walk", &DARK);
    shoot(walk.go_down_to("revise watering"), "handed-in", &DARK);
    shoot(walk.go_down_to("merge broker").press("\t", "file 2 of"), "loss-check", &DARK);
    walk.press("g", "─ 1 of ").go_down_to("resolve polling");
    shoot(walk.press("e", "Amend").press("\t\x15The code says 300.", "says 300."), "amend", &DARK);
    shoot(walk.press(ENTER, "Amended").press("2", "Decisions"), "ledger", &DARK);
    shoot(walk.press("3", "warning"), "stores", &DARK);
    shoot(walk.press("G", "Codex").see("1 warning"), "instructions", &DARK);
    shoot(walk.press("4j", "Force-pushing").see("Just get it out").see("none new"), "changes", &DARK);
    shoot(
        walk.press("5/release.sh", "/release.sh").press(ENTER, "/ search").see("is now tools/release.sh"),
        "notes",
        &DARK,
    );
    walk.press(ESC, "of ");

    // A `claude` that never answers holds the dream still.
    world.program("claude", "exec sleep 60");
    walk.press("1D\t", "● claude").press(ENTER, "Send notes");
    shoot(walk.press("y", "asking claude"), "dreaming", &DARK);
    walk.press(ESC, "cancelled");
}
