//! Applications in the style of 2005 work the same for a visitor before and after one conversion.

use std::path::Path;
use std::process::{Command, Stdio};

use bukva_site::{Backup, Checker, Converter};
use bukva_testkit::chromium;

use crate::apache::Apache;
use crate::daemon::{Daemon, free_port};
use crate::{QUIET, Site};

/// Plays the visitor: given `#field=text`, it types the text into that field and sends its form.
const VISITOR: &str = "var typed = decodeURIComponent(location.hash.slice(1)).split('=');
if (typed[1]) {
  var field = document.getElementsByName(typed[0])[0];
  field.value = typed[1];
  field.form.querySelector('[type=submit]').click();
}";

/// The encoding and the text of each page that a visitor ends on.
fn visit(base: &str, paths: &[&str]) -> Vec<(String, String)> {
    let urls: Vec<_> = paths.iter().map(|path| format!("{base}{path}")).collect();
    let seen = chromium::evaluate(&urls, "[document.characterSet, document.body.innerText]");
    seen.into_iter().map(|page| serde_json::from_value(page).unwrap()).collect()
}

fn assert_shows(seen: &[(String, String)], encoding: &str, expected: &[&str]) {
    assert_eq!(seen.len(), expected.len());
    for ((shown_in, text), expected) in seen.iter().zip(expected) {
        assert!(
            shown_in == encoding && text.contains(expected),
            "{expected} in {shown_in}: {text}"
        );
    }
}

/// Converts with no options, after which nothing is left to do or to find.
fn convert_in_place(site: &Site) {
    let (plan, store) = (site.plan(&Converter::default()), Site::new(&[]));
    assert_eq!(site.summary(&plan.report), [""; 0]);
    Backup::open(site.root(), store.root()).unwrap().apply(&plan, QUIET).unwrap();
    assert!(site.plan(&Converter::default()).changes().is_empty());
    assert_eq!(site.summary(&site.check(&Checker::default())), [""; 0]);
}

struct MariaDb {
    _daemon: Daemon,
    port: u16,
    _data: Site,
}

impl MariaDb {
    fn start(sql: &str) -> Self {
        let (data, port) = (Site::new(&[("init.sql", "utf-8", sql)]), free_port());
        let folder = data.root().display();
        let mut command = Command::new("/usr/sbin/mariadbd");
        command
            .args(["--no-defaults", "--user=root", "--skip-grant-tables", "--skip-innodb"])
            .args(["--default-storage-engine=MyISAM", "--bind-address=127.0.0.1"])
            .arg(format!("--port={port}"))
            .arg(format!("--datadir={folder}"))
            .arg(format!("--socket={folder}/socket"))
            .arg(format!("--init-file={folder}/init.sql"))
            .stderr(Stdio::null());
        Self { _daemon: Daemon::start(&mut command, port), port, _data: data }
    }
}

const SCHEMA: &str = "SET NAMES utf8mb4;
CREATE DATABASE book DEFAULT CHARSET cp1251;
CREATE TABLE book.notes (id INT AUTO_INCREMENT PRIMARY KEY, body TEXT) DEFAULT CHARSET cp1251;
INSERT INTO book.notes (body) VALUES ('Старая запись про ёжика'), ('Погода в Москве');
";

const COMMON: &str = r#"<?
require dirname(__FILE__) . '/config.php';
header("Content-Type: text/html; charset=$cfg[charset]");
$db = mysqli_connect('127.0.0.1', 'root', '', 'book', $cfg['port']);
mysqli_query($db, "SET NAMES '" . DB_CHARSET . "'");
$menu = unserialize('a:2:{i:0;s:7:"Главная";i:1;s:5:"Поиск";}');
function show($text) { return htmlspecialchars($text, ENT_QUOTES, 'cp1251'); }
function rows($where) {
    global $db;
    foreach (mysqli_query($db, "SELECT body FROM notes WHERE $where") as $row)
        echo '<p>', show($row['body']), ' (', mb_strlen($row['body'], 'windows-1251'), ')';
}
?>
<html><head><meta http-equiv="Content-Type" content="text/html; charset=<?= $cfg['charset'] ?>">
<title>Гостевая книга</title></head><body><?= implode(' | ', $menu) ?>"#;

const INDEX: &str = r#"<? define('LIB', './lib/'); require LIB . 'common.php';
if (@$_POST['go'] == 'Отправить') {
    mysqli_query($db, "INSERT INTO notes (body) VALUES ('" . addslashes($_POST['body']) . "')");
    echo '<p>Спасибо:';
    rows('id = ' . mysqli_insert_id($db));
} else rows('1'); ?>
<form method=post action="<?= $_SERVER['PHP_SELF'] ?>"><input name=body><input type=submit name=go value=Отправить></form>
<form action=search.php><input name=q><input type=submit value=Найти></form>
<script src=visitor.js></script>"#;

const SEARCH: &str = r#"<? include 'lib/common.php';
echo '<p>Найдено по слову ', show($_GET['q']), ':';
rows("body LIKE '%" . addslashes($_GET['q']) . "%'");"#;

#[test]
fn a_php_guest_book_with_mariadb_in_cp1251() {
    let database = MariaDb::start(SCHEMA);
    let config = format!(
        "<?php // Настройки\n$cfg['port'] = {};\n$cfg['charset'] = 'windows-1251';\n\
         define('DB_CHARSET', 'cp1251');",
        database.port
    );
    let site = Site::new(&[
        ("lib/config.php", "cp1251", &config),
        ("lib/common.php", "cp1251", COMMON),
        ("index.php", "cp1251", INDEX),
        ("search.php", "cp1251", SEARCH),
        ("visitor.js", "ascii", VISITOR),
    ]);
    let apache = Apache::serve_php(site.root());
    let paths = ["index.php", "index.php#body=Привет, мир", "index.php#q=ЁЖИК"];
    let expected = [
        "Главная | Поиск\n\nСтарая запись про ёжика (23)\n\nПогода в Москве (15)",
        "Спасибо:\n\nПривет, мир (11)",
        "Найдено по слову ЁЖИК:\n\nСтарая запись про ёжика (23)",
    ];
    assert_shows(&visit(&apache.url(""), &paths), "windows-1251", &expected);
    convert_in_place(&site);
    let after = visit(&apache.url(""), &paths);
    assert_shows(&after, "UTF-8", &expected);
    assert_shows(&after[..1], "UTF-8", &["Привет, мир (11)"]);
}

/// Serves `root` from Debian's `tomcat10-common`, and gives its URL.
fn start_tomcat(root: &Path) -> (Daemon, Site, String) {
    const HOME: &str = "/usr/share/tomcat10";
    const WEB_XML: &str = "<web-app xmlns='https://jakarta.ee/xml/ns/jakartaee' version='6.0' metadata-complete='true'>\
        <servlet><servlet-name>jsp</servlet-name><servlet-class>org.apache.jasper.servlet.JspServlet</servlet-class>\
        <init-param><param-name>modificationTestInterval</param-name><param-value>0</param-value></init-param></servlet>\
        <servlet><servlet-name>default</servlet-name><servlet-class>org.apache.catalina.servlets.DefaultServlet</servlet-class></servlet>\
        <servlet-mapping><servlet-name>jsp</servlet-name><url-pattern>*.jsp</url-pattern></servlet-mapping>\
        <servlet-mapping><servlet-name>default</servlet-name><url-pattern>/</url-pattern></servlet-mapping></web-app>";
    let port = free_port();
    let server = format!(
        "<Server port='-1'><Service name='Catalina'><Connector address='127.0.0.1' port='{port}'/>\
         <Engine name='Catalina' defaultHost='localhost'><Host name='localhost'>\
         <Context path='' docBase='{}'><Resources cachingAllowed='false'/><JarScanner scanClassPath='false'/></Context>\
         </Host></Engine></Service></Server>",
        root.display()
    );
    let base =
        Site::new(&[("conf/server.xml", "ascii", &server), ("conf/web.xml", "ascii", WEB_XML)]);
    let mut command = Command::new("java");
    command
        .args(["-XX:TieredStopAtLevel=1", "-cp"])
        .arg(format!("{HOME}/bin/bootstrap.jar:{HOME}/bin/tomcat-juli.jar"))
        .arg(format!("-Dcatalina.home={HOME}"))
        .arg(format!("-Dcatalina.base={}", base.root().display()))
        .args(["org.apache.catalina.startup.Bootstrap", "start"])
        .stderr(Stdio::null());
    (Daemon::start(&mut command, port), base, format!("http://127.0.0.1:{port}/"))
}

const SHOP: &str = r#"<%@ page contentType="text/html; charset=GBK" import="java.util.*" %>
<% request.setCharacterEncoding("GBK"); %><%@ include file="WEB-INF/head.jspf" %>
<%! static List<String> goods = new Vector<>(Arrays.asList("西湖龙井茶", "景德镇瓷器")); %>
<% String wanted = request.getParameter("q");
   if ("添加".equals(request.getParameter("go"))) { goods.add(request.getParameter("item")); %><p>已添加：<%= request.getParameter("item") %>
<% } else for (String item : new ArrayList<>(goods)) if (wanted == null || item.contains(wanted)) { %><p><%= wanted == null ? "商品" : "找到" %>：<%= item %><% } %>
<form method=post action=shop.jsp><input name=item><input type=submit name=go value=添加></form>
<form method=post action=shop.jsp><input name=q><input type=submit value=搜索></form>
<script src=visitor.js></script>"#;

/// It names no encoding, so Tomcat reads and sends it as ISO-8859-1.
const FRENCH: &str = r#"<html><body><p>Café à emporter, déjà prêt : ${param.plat}
<form method=post action=menu.jsp><input name=plat><input type=submit></form><script src=visitor.js></script>"#;

#[test]
fn a_jsp_shop_under_tomcat() {
    let site = Site::new(&[
        ("shop.jsp", "gbk", SHOP),
        (
            "WEB-INF/head.jspf",
            "gbk",
            "<%@ page pageEncoding=\"GBK\" %><html><body>欢迎光临我们的网上商店",
        ),
        ("menu.jsp", "latin1", FRENCH),
        ("visitor.js", "ascii", VISITOR),
    ]);
    let (_tomcat, _base, url) = start_tomcat(site.root());
    let paths =
        ["shop.jsp", "shop.jsp#item=苏州丝绸", "shop.jsp#q=瓷器", "menu.jsp#plat=crème brûlée"];
    let expected = [
        "欢迎光临我们的网上商店\n\n商品：西湖龙井茶",
        "已添加：苏州丝绸",
        "找到：景德镇瓷器",
        "déjà prêt : crème brûlée",
    ];
    let before = visit(&url, &paths);
    assert_shows(&before[..3], "GBK", &expected[..3]);
    assert_shows(&before[3..], "windows-1252", &expected[3..]);
    convert_in_place(&site);
    assert_shows(&visit(&url, &paths), "UTF-8", &expected);
}
