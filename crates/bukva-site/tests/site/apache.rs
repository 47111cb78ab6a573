//! A real Apache, so that `.htaccess` files, server-side includes and PHP mean what they really do.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::process::Command;

use bukva::Encoding;
use tempfile::TempDir;

use crate::daemon::{Daemon, free_port};

/// Where Debian's `apache2-bin` package puts the server and its modules.
const PROGRAM: &str = "/usr/sbin/apache2";
const MODULES: &str = "/usr/lib/apache2/modules";

/// Serves a folder on a loopback port until it is dropped.
pub struct Apache {
    _daemon: Daemon,
    port: u16,
    _settings: TempDir,
}

pub struct Reply {
    head: String,
    body: Vec<u8>,
}

impl Apache {
    pub fn serve(root: &Path) -> Self {
        Self::start(root, "")
    }

    /// With mod_php, and an OPcache that looks at a script's time on every request.
    pub fn serve_php(root: &Path) -> Self {
        let module = glob::glob(&format!("{MODULES}/libphp*.so")).unwrap().flatten().next();
        let settings = format!(
            "LoadModule php_module {}\nAddHandler application/x-httpd-php .php\n\
             php_admin_flag opcache.enable on\nphp_admin_value opcache.revalidate_freq 0\n\
             php_admin_value opcache.file_update_protection 0\nphp_admin_flag short_open_tag on\n",
            module.expect("the libapache2-mod-php package").display()
        );
        Self::start(root, &settings)
    }

    fn start(root: &Path, more: &str) -> Self {
        // Started by root, Apache serves as another user.
        assert!(Command::new("chmod").args(["-R", "a+rX"]).arg(root).status().unwrap().success());
        let (settings, port) = (tempfile::tempdir().unwrap(), free_port());
        let modules = ["mpm_prefork", "authz_core", "mime", "include", "headers"];
        let modules =
            modules.map(|name| format!("LoadModule {name}_module {MODULES}/mod_{name}.so\n"));
        let (modules, folder, root) = (modules.concat(), settings.path().display(), root.display());
        let text = format!(
            "{modules}ServerName localhost\nListen 127.0.0.1:{port}\nUser #65534\nGroup #65534\n\
             PidFile {folder}/pid\nErrorLog {folder}/log\nDefaultRuntimeDir {folder}\n\
             KeepAlive Off\nStartServers 8\n\
             TypesConfig /dev/null\nAddType text/html .html .shtml\nAddType text/css .css\n\
             AddType text/javascript .js\nAddType text/plain .txt\nAddOutputFilter INCLUDES .shtml\n\
             DocumentRoot {root}\n<Directory {root}>\nOptions +Includes\nAllowOverride All\n\
             </Directory>\n{more}"
        );
        let file = settings.path().join("apache.conf");
        fs::write(&file, text).unwrap();
        let daemon =
            Daemon::start(Command::new(PROGRAM).args(["-DFOREGROUND", "-f"]).arg(file), port);
        Self { _daemon: daemon, port, _settings: settings }
    }

    /// Asks for a file, which must be sent. `headers` are whole lines.
    pub fn get(&self, path: &str, headers: &str) -> Reply {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        write!(stream, "GET /{path} HTTP/1.0\r\n{headers}\r\n").unwrap();
        let mut head = Vec::new();
        stream.read_to_end(&mut head).unwrap();
        let body = head.split_off(memchr::memmem::find(&head, b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(head).unwrap();
        assert!(head.starts_with("HTTP/1.1 200"), "{path}: {head}");
        Reply { head, body }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> String {
        let value = self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        value.unwrap_or_default().into()
    }

    pub fn charset(&self) -> String {
        self.header("Content-Type").rsplit("charset=").next().unwrap().to_lowercase()
    }

    /// The body, read in the charset of its header.
    pub fn text(&self) -> String {
        Encoding::for_label(&self.charset()).unwrap().decode(&self.body).into_owned()
    }
}
