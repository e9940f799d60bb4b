//! Runs code that is not trusted, and stops it when it takes too much.
//!
//! The limits hold for the program and all that it starts together. Memory and processes are counted
//! a few times a second, so a program can pass those limits for a moment.

use std::collections::HashMap;
use std::io::{self, Read};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::cancel::Cancel;
use super::pipes::{Pipes, last_lines};
use super::platform;
use crate::code::text::bytes_in_words;

/// How often memory and processes are counted.
const COUNT_INTERVAL: Duration = Duration::from_millis(200);
/// How long the output of a program that has ended is waited for.
const GRACE_PERIOD: Duration = Duration::from_secs(2);
/// How much of the end of the output is kept.
const KEPT_BYTES: usize = 1 << 20;
const MAX_PROCESSES: usize = 1024;
const MAX_OUTPUT_BYTES: u64 = 100 << 20;

/// What a program and its descendants may take.
#[derive(Debug, Clone, Copy)]
pub struct TreeLimits {
    pub time: Duration,
    pub memory_bytes: u64,
    pub processes: usize,
    pub output_bytes: u64,
}

/// How a supervised program ended, and what it printed.
#[derive(Debug)]
pub struct Supervised {
    pub ending: Ending,
    /// The last whole lines of its standard output, and then its standard error.
    pub output: String,
}

/// Why a supervised program is no longer running.
#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// It passed another limit. The text completes a sentence about the program.
    Stopped(String),
}

/// A report from one of the threads that watch the program.
enum WatchEvent {
    Exited(io::Result<ExitStatus>),
    PrintedTooMuch,
}

impl Supervised {
    /// Whether the program exited with 0.
    pub fn is_success(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }
}

impl TreeLimits {
    /// This much time, and half of the machine's memory.
    pub fn with_time(time: Duration) -> io::Result<Self> {
        let mut system = System::new().map_err(io::Error::other)?;
        system.refresh_memory();
        let in_container = system.cgroup_limits().map(|limits| limits.total_memory);
        Ok(Self {
            time,
            memory_bytes: in_container.unwrap_or(system.total_memory()) / 2,
            processes: MAX_PROCESSES,
            output_bytes: MAX_OUTPUT_BYTES,
        })
    }
}

/// Runs the command in a process group of its own, none of which outlives the call. Its standard
/// input stays open until then, with nothing written to it.
pub fn supervise(
    command: &mut Command,
    limits: TreeLimits,
    cancel: &Cancel,
) -> io::Result<Supervised> {
    platform::lead_own_group(command);
    let (mut child, _tracked) = cancel.spawn(command)?;
    let id = child.id();
    let pipes = Pipes::take_from(&mut child)?;

    // The threads are never joined, since a process that left the group could hold a pipe for ever.
    let (exit_sender, events) = mpsc::channel();
    let flood_sender = exit_sender.clone();
    let (output_sender, output) = mpsc::channel();
    let streams = pipes.stdout.chain(pipes.stderr);
    thread::spawn(move || exit_sender.send(WatchEvent::Exited(child.wait())));
    thread::spawn(move || {
        let mut streams = streams.take(limits.output_bytes);
        let kept = last_lines(&mut streams, KEPT_BYTES);
        if streams.limit() == 0 {
            let _ = flood_sender.send(WatchEvent::PrintedTooMuch);
        }
        output_sender.send(kept)
    });

    let ending = watch(id, &events, limits, cancel);
    match ending {
        Ok(Ending::Exited(_)) => platform::kill_leftovers(id),
        _ => platform::kill_tree(id),
    }
    drop(pipes.stdin);
    Ok(Supervised {
        ending: ending?,
        output: output.recv_timeout(GRACE_PERIOD).unwrap_or_default(),
    })
}

/// Waits until the program ends, or passes a limit.
fn watch(
    id: u32,
    events: &Receiver<WatchEvent>,
    limits: TreeLimits,
    cancel: &Cancel,
) -> io::Result<Ending> {
    let started = Instant::now();
    let mut system = System::new().map_err(io::Error::other)?;
    loop {
        match cancel.receive(events, Instant::now() + COUNT_INTERVAL) {
            Some(WatchEvent::Exited(status)) => return Ok(Ending::Exited(status?)),
            Some(WatchEvent::PrintedTooMuch) => {
                let limit = bytes_in_words(limits.output_bytes);
                return Ok(Ending::Stopped(format!("printed over {limit}")));
            }
            None if cancel.is_cancelled() => return Err(io::ErrorKind::Interrupted.into()),
            None if started.elapsed() >= limits.time => return Ok(Ending::TimedOut),
            None => {}
        }
        let memory_of_each = memory_in_tree(&mut system, id);
        if memory_of_each.len() > limits.processes {
            let limit = limits.processes;
            return Ok(Ending::Stopped(format!("ran over {limit} processes")));
        }
        if memory_of_each.iter().sum::<u64>() > limits.memory_bytes {
            return Ok(Ending::Stopped("took too much memory".into()));
        }
    }
}

/// The memory of each process in the group that `leader` leads, and of each of their descendants.
fn memory_in_tree(system: &mut System, leader: u32) -> Vec<u64> {
    let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let mut processes: Vec<_> = system.processes().values().collect();

    let is_in_group = |id: Pid| id.as_u32() == leader || platform::is_in_group(id.as_u32(), leader);
    let mut unvisited: Vec<_> = processes
        .extract_if(.., |it| is_in_group(it.pid()))
        .collect();
    let mut children: HashMap<Option<Pid>, Vec<_>> = HashMap::new();
    for process in processes {
        children.entry(process.parent()).or_default().push(process);
    }
    let mut memory = Vec::new();
    while let Some(process) = unvisited.pop() {
        memory.push(process.memory());
        unvisited.extend(children.remove(&Some(process.pid())).unwrap_or_default());
    }
    memory
}

#[cfg(test)]
#[cfg(unix)]
mod tests {

    use super::*;

    fn run(line: &str, limits: TreeLimits) -> Supervised {
        let mut command = platform::guarded_shell(line);
        supervise(&mut command, limits, &Cancel::default()).unwrap()
    }

    fn roomy() -> TreeLimits {
        TreeLimits::with_time(Duration::from_secs(60)).unwrap()
    }

    #[test]
    fn both_streams_come_in_order_and_a_signal_is_an_exit_code() {
        let ran = run(
            "echo one; echo two >&2; echo three; kill -s TERM $$",
            roomy(),
        );
        assert!(ran.output.starts_with("one\ntwo\nthree"), "{}", ran.output);
        assert!(matches!(ran.ending, Ending::Exited(status) if status.code() == Some(143)));
    }

    #[test]
    fn each_limit_stops_a_program_and_its_output_is_kept() {
        let stopped = |text: &str| Ending::Stopped(text.into());
        let hoard = r"text=x; while [ ${#text} -lt 30000000 ]; do text=$text$text; done; sleep 60";
        let cases = [
            (
                "sleep 60",
                TreeLimits::with_time(Duration::from_secs(1)).unwrap(),
                Ending::TimedOut,
            ),
            (
                "for _ in 1 2 3 4 5 6 7 8 9; do (sleep 60 &); done; sleep 60",
                TreeLimits {
                    processes: 8,
                    ..roomy()
                },
                stopped("ran over 8 processes"),
            ),
            (
                hoard,
                TreeLimits {
                    memory_bytes: 20 << 20,
                    ..roomy()
                },
                stopped("took too much memory"),
            ),
            (
                "trap '' PIPE; yes; sleep 60",
                TreeLimits {
                    output_bytes: 1 << 20,
                    ..roomy()
                },
                stopped("printed over 1 MiB"),
            ),
        ];
        for (line, limits, ending) in cases {
            let ran = run(&format!("echo started; {line}"), limits);
            assert_eq!(ran.ending, ending, "{line}");
            assert!(ran.output.starts_with("started"), "{line}");
        }
    }
}
