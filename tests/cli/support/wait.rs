//! Waiting for another process, but never for ever.

use std::fs;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use super::{Run, Sandbox};

/// Fails unless `is_so` holds within a minute.
#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if is_so() {
            return;
        }
        sleep(Duration::from_millis(10));
    }
    panic!("it did not happen within a minute");
}

/// The same for something that `child` is to do. Fails at once if it ends first.
#[track_caller]
pub fn wait_on(child: &mut Child, mut is_so: impl FnMut() -> bool) {
    eventually(|| {
        assert_eq!(child.try_wait().unwrap(), None, "the child ended early");
        is_so()
    });
}

impl Sandbox {
    /// Sends Ctrl-C.
    pub fn interrupt(&self, child: &Child) {
        self.kill("-INT", &child.id().to_string()).exits(0);
    }

    pub fn has_ended(&self, pid: &str) -> bool {
        // Where nothing reaps orphans, a dead process lingers as a zombie.
        let stat = fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
        stat.is_ok_and(|stat| stat.contains(") Z")) || self.kill("-0", pid).code != Some(0)
    }

    fn kill(&self, signal: &str, pid: &str) -> Run {
        Run::of(
            self.command("sh")
                .args(["-c", &format!("kill {signal} {pid}")]),
        )
    }
}
