//! The `mode13` command.

mod args;
mod captures;
#[cfg(feature = "3d")]
mod convert;
mod failure;
mod info;
mod instruments;
mod lab;
mod notices;
mod plan;
mod progress;
mod run;
mod saves;
mod stdin;
#[cfg_attr(not(feature = "window"), path = "no_window.rs")]
mod window;

use std::process::ExitCode;

use args::{Cli, Command};
use failure::Failure;

fn main() -> ExitCode {
    let outcome = Cli::from_command_line().and_then(|cli| match cli.command {
        None => run::run(args::Run::menu()),
        Some(Command::Run(args)) => run::run(*args),
        #[cfg(feature = "3d")]
        Some(Command::Convert { model, out }) => convert::convert(&model, &out),
        Some(Command::Lab { experiments, out }) => lab::run(experiments, &out),
        Some(Command::List) => info::print(&info::list()),
        Some(Command::Info) => info::print(&info::info()),
    });
    ExitCode::from(outcome.unwrap_or_else(Failure::report))
}
