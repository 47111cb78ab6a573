//! A real Apache, so that `.htaccess` files and server-side includes mean what they really mean.

use std::fs;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use tempfile::TempDir;

/// Where Debian's `apache2-bin` package puts the server and its modules.
const PROGRAM: &str = "/usr/sbin/apache2";
const MODULES: &str = "/usr/lib/apache2/modules";

/// Serves a folder on a loopback port until it is dropped.
pub struct Apache {
    process: Child,
    port: u16,
    _settings: TempDir,
}

impl Apache {
    pub fn serve(root: &Path) -> Self {
        // Started by root, Apache serves as another user.
        assert!(Command::new("chmod").args(["-R", "a+rX"]).arg(root).status().unwrap().success());
        let settings = tempfile::tempdir().unwrap();
        let port =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
        let modules = ["mpm_event", "authz_core", "mime", "include", "headers"];
        let modules =
            modules.map(|it| format!("LoadModule {it}_module {MODULES}/mod_{it}.so\n")).concat();
        let (folder, root) = (settings.path().display(), root.display());
        let text = format!(
            "{modules}ServerName localhost\nListen 127.0.0.1:{port}\nUser #65534\nGroup #65534\n\
             PidFile {folder}/pid\nErrorLog {folder}/log\nDefaultRuntimeDir {folder}\n\
             TypesConfig /dev/null\nAddType text/html .html .shtml\nAddType text/css .css\n\
             AddType text/javascript .js\nAddType text/plain .txt\nAddOutputFilter INCLUDES .shtml\n\
             DocumentRoot {root}\n<Directory {root}>\nOptions +Includes\nAllowOverride All\n</Directory>\n"
        );
        let file = settings.path().join("apache.conf");
        fs::write(&file, text).unwrap();
        let mut process = Command::new(PROGRAM)
            .args(["-X", "-f"])
            .arg(file)
            .spawn()
            .expect("apache2-bin installed");
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            assert!(process.try_wait().unwrap().is_none(), "Apache did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        Self { process, port, _settings: settings }
    }

    /// The Content-Type that it sends for a file.
    pub fn content_type(&self, path: &str) -> String {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        write!(stream, "HEAD /{path} HTTP/1.0\r\n\r\n").unwrap();
        let head = io::read_to_string(stream).unwrap();
        assert!(head.starts_with("HTTP/1.1 200"), "{path}: {head}");
        head.lines().find_map(|it| it.strip_prefix("Content-Type: ")).unwrap_or_default().into()
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }
}

impl Drop for Apache {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
