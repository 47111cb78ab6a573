//! `bukva-bindgen MODULE FOLDER`: writes a WebAssembly module's JavaScript glue.
//!
//! wasm-bindgen's own command takes several times as long to build.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        bail!("usage: bukva-bindgen MODULE FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("bukva")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(std::env::var_os("BUKVA_WASM_NAMES").is_none())
        .remove_producers_section(true)
        .generate(folder)
}
