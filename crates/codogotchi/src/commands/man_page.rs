//! `man`: one page for every command, from the definitions that also give the help.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Command;
use clap_mangen::Man;

const CLOSING: &str = r".SH ENVIRONMENT
.TP
\fBCODOGOTCHI_HOME\fR
The folder for settings, pets and sessions, in place of \fI~/.codogotchi\fR.
.TP
\fBCODOGOTCHI_LOG\fR
How much is logged: error, warn, info or debug.
.TP
\fBWGPU_BACKEND\fR
The graphics API to draw with: vulkan, gl, dx12 or metal.
.SH FILES
.TP
\fI~/.codogotchi/config.json\fR
The settings, which \fBcodogotchi config list\fR prints.
.TP
\fI~/.codogotchi/pets/\fR
Installed pets, one folder each.
.TP
\fI~/.codogotchi/codogotchi.log\fR
The window's warnings.
.SH EXIT STATUS
0 is success, 1 a failure or a failed check, and 2 a wrong call.
";

pub fn print(program: Command) -> anyhow::Result<ExitCode> {
    let mut page = Vec::new();
    write(program, &mut page)?;
    io::stdout().write_all(&page)?;
    Ok(ExitCode::SUCCESS)
}

fn write(command: Command, out: &mut impl Write) -> io::Result<()> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone()).title("CODOGOTCHI").manual("User Commands");
    page.render_title(out)?;
    let sections = [Man::render_name_section, Man::render_synopsis_section, Man::render_options_section];
    sections.iter().try_for_each(|section| write_section(&page, *section, true, out))?;
    writeln!(out, ".SH COMMANDS")?;
    write_subcommands(&command, out)?;
    out.write_all(CLOSING.as_bytes())
}

fn write_subcommands(parent: &Command, out: &mut impl Write) -> io::Result<()> {
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        if !command.is_subcommand_required_set() {
            let page = Man::new(command.clone().mut_args(|argument| {
                let is_hidden = argument.is_hide_set() || argument.get_id() == "help";
                argument.hide(is_hidden)
            }));
            writeln!(out, ".SS {}", command.get_bin_name().unwrap_or_default().replace('-', r"\-"))?;
            if command.get_arguments().any(|argument| argument.get_id() != "help") {
                write_section(&page, Man::render_synopsis_section, false, out)?;
                writeln!(out, ".PP")?;
            }
            write_section(&page, Man::render_description_section, false, out)?;
            write_section(&page, Man::render_options_section, false, out)?;
        }
        write_subcommands(command, out)?;
    }
    Ok(())
}

type Section = fn(&Man, &mut dyn Write) -> io::Result<()>;

/// Leaves out the definition of an apostrophe, which each section would repeat.
fn write_section(page: &Man, section: Section, with_heading: bool, out: &mut impl Write) -> io::Result<()> {
    let mut roff = Vec::new();
    section(page, &mut roff)?;
    let is_wanted = |line: &&str| !line.contains(".ds Aq") && (with_heading || !line.starts_with(".SH"));
    String::from_utf8_lossy(&roff).lines().filter(is_wanted).try_for_each(|line| writeln!(out, "{line}"))
}
