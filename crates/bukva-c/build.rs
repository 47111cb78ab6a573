//! Records in a shared library the name by which programs will load it.

fn main() {
    let variable = |name| std::env::var(name).expect("cargo sets it");
    let name = if variable("CARGO_PKG_NAME") == "bukva-c" { "bukva" } else { "uchardet" };
    let argument = match variable("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => return,
        "macos" => format!("-install_name,@rpath/lib{name}.0.dylib"),
        _ => format!("-soname,lib{name}.so.0"),
    };
    println!("cargo::rustc-link-arg-cdylib=-Wl,{argument}");
}
