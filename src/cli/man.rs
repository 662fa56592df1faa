//! `man`: one page with every command's options in it, generated from the same definitions as the help.

use std::io::{self, Write};

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_mangen::Man;

use super::args::Cli;
use super::exit::Exit;
use super::output::Output;

pub fn run(out: Output) -> Result<Exit> {
    let mut page = Vec::new();
    render_page(&Cli::command(), &mut page)?;
    out.print_document(&String::from_utf8(page)?);
    Ok(Exit::Done)
}

fn render_page(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let man = Man::new(command.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_description_section(page)?;
    man.render_options_section(page)?;
    writeln!(page, ".SH COMMANDS")?;
    for subcommand in command.get_subcommands() {
        render_subcommand(subcommand.get_name(), subcommand, page)?;
    }
    man.render_extra_section(page)
}

fn render_subcommand(name: &str, subcommand: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let man = Man::new(subcommand.clone().disable_help_flag(true));
    let mut sections = Vec::new();
    man.render_description_section(&mut sections)?;
    man.render_options_section(&mut sections)?;
    writeln!(page, ".SS {name}")?;
    // `Man` heads each section as if the subcommand had a page of its own, so those headings are left out.
    for line in String::from_utf8_lossy(&sections).lines().filter(|line| !line.starts_with(".SH")) {
        writeln!(page, "{line}")?;
    }
    for nested in subcommand.get_subcommands() {
        render_subcommand(&format!("{name} {}", nested.get_name()), nested, page)?;
    }
    Ok(())
}
