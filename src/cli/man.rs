//! One man page, with every command's options in it.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

pub fn render(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let whole = Man::new(command.clone());
    whole.render_title(page)?;
    whole.render_name_section(page)?;
    whole.render_synopsis_section(page)?;
    whole.render_description_section(page)?;
    whole.render_options_section(page)?;
    writeln!(page, ".SH COMMANDS")?;
    for own in command.get_subcommands() {
        let (man, mut text) = (Man::new(own.clone().disable_help_flag(true)), Vec::new());
        man.render_description_section(&mut text)?;
        man.render_options_section(&mut text)?;
        writeln!(page, ".SS {}", own.get_name())?;
        // Each part comes with a heading, as if it were a page of its own.
        let text = String::from_utf8_lossy(&text);
        text.lines().filter(|line| !line.starts_with(".SH")).try_for_each(|line| writeln!(page, "{line}"))?;
    }
    whole.render_extra_section(page)
}
