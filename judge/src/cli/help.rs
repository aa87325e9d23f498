//! `judge --help`, with the commands grouped by who uses them.

use clap::{Command, CommandFactory};

use super::args::Cli;
use crate::report::style::BOLD;

const GROUPS: [(&str, &[&str]); 4] = [
    ("For contestants", &["run", "try", "stress", "listen", "bundle", "compare"]),
    ("For problem setters", &["new", "add", "gen", "spec", "harden", "import", "export"]),
    ("In CI", &["verify", "report"]),
    ("Setting up", &["doctor", "completions"]),
];

pub fn command() -> Command {
    let command = Cli::command();
    let mut groups = String::new();
    for (title, names) in GROUPS {
        groups += &format!("{0}{title}:{0:#}\n", BOLD.underline());
        for it in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (it.get_name(), it.get_about().cloned().unwrap_or_default());
            groups += &format!("  {BOLD}{name:13}{BOLD:#}{about}\n");
        }
        groups += "\n";
    }
    let usage = "{about}\n\n{usage-heading} {usage}";
    command.help_template(format!("{usage}\n\n{groups}{{options}}{{after-help}}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_command_is_in_a_group_and_every_argument_has_help() {
        for command in super::command().get_subcommands() {
            let name = command.get_name();
            assert!(super::GROUPS.iter().any(|(_, names)| names.contains(&name)), "{name}");
            for argument in command.get_arguments() {
                let help = argument.get_help().map_or_default(ToString::to_string);
                assert!(help.starts_with(|it| it != '['), "{name} {}", argument.get_id());
            }
        }
    }
}
