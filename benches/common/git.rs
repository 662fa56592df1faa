//! Running git without the user's settings, whose hooks and filters would act on strangers' repositories.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// What it prints, trimmed. A failure is an error.
pub fn git(folder: &Path, args: &[&str]) -> Result<String> {
    let mut command = Command::new("git");
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default()).env("GIT_CONFIG_NOSYSTEM", "1");
    command.args(["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]).args(args);
    let output =
        command.current_dir(folder).output().with_context(|| format!("cannot run git in {}", folder.display()))?;
    ensure!(output.status.success(), "git {args:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
