//! The walk and its terminal: closing, suspending, and too little room.

use std::io::Read;
use std::time::{Duration, Instant};

use portable_pty::{PtySize, native_pty_system};

use crate::support::terminal::{ENTER, Walk, command_in};
use crate::support::*;

const STATUS_OF_A_PANIC: u32 = 101;

fn with_a_secret() -> World {
    let world = World::with_notes(&[("login", &format!("Log in with {}.", token()))]);
    world.dream();
    world
}

#[test]
fn the_walk_ends_when_its_terminal_closes_without_a_signal() {
    let world = with_a_secret();
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = command_in(&world, BINARY);
    // Only a controlling terminal sends a signal.
    command.set_controlling_tty(false);
    let mut child = pty.slave.spawn_command(command).unwrap();
    let mut reader = pty.master.try_clone_reader().unwrap();
    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains("quit") {
        let mut buffer = [0; 4096];
        let length = reader.read(&mut buffer).unwrap();
        assert!(length > 0, "the walk ended before its first frame");
        shown.extend(&buffer[..length]);
    }
    drop((reader, pty));
    let deadline = Instant::now() + Duration::from_secs(30);
    while child.try_wait().unwrap().is_none() {
        if Instant::now() > deadline {
            child.kill().unwrap();
            panic!("the walk did not end");
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    assert_ne!(child.wait().unwrap().exit_code(), STATUS_OF_A_PANIC);
}

#[test]
fn ctrl_z_gives_the_terminal_to_the_shell_and_fg_takes_it_back() {
    let world = with_a_secret();
    let mut shell = command_in(&world, "/bin/sh");
    shell.args(["-mc", "\"$0\"; echo the shell has it; read line; fg", BINARY]);
    let mut walk = Walk::run(shell, 100, 30);
    walk.send("\x1a").see_in_shell("the shell has it");
    walk.press(ENTER, "login.md holds 1 secret").press("a", "Accepted redact").send("q").ended();
}

#[test]
fn nothing_is_accepted_on_a_screen_too_small_to_show_it() {
    let world = with_a_secret();
    for (columns, rows) in [(100, 5), (30, 30)] {
        let mut walk = Walk::open(&world, columns, rows, &[]);
        walk.press("a", "Needs 40×10").send("Aye\r\x03q").ended();
        assert_eq!(world.waiting().len(), 1);
    }
}
