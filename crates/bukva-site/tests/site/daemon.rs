//! A server program that runs for one test.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

/// Runs until it is dropped.
pub struct Daemon(Child);

pub fn free_port() -> u16 {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port()
}

impl Daemon {
    /// Starts `command`, and waits until it listens on the loopback `port`.
    pub fn start(command: &mut Command, port: u16) -> Self {
        // Apache stops by signalling its whole process group.
        let child = command.process_group(0).spawn();
        let mut daemon = Self(child.unwrap_or_else(|error| panic!("{command:?}: {error}")));
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            assert!(daemon.0.try_wait().unwrap().is_none(), "{command:?} did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        daemon
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            let script = format!("kill {}", self.0.id());
            let _ = Command::new("sh").args(["-c", &script]).status();
            let _ = self.0.wait();
        }
    }
}
