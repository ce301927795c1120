//! Links Embree and parry's loops, and compiles the C and C++ files in `src/rays`.

use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let embree = env::var("EMBREE_DIR").map_err(|_| "EMBREE_DIR is not set: build with ./run")?;
    println!("cargo::rerun-if-env-changed=EMBREE_DIR");
    println!("cargo::rerun-if-env-changed=PARRY_LOOPS_DIR");
    println!("cargo::rerun-if-changed=src/rays");
    for entry in fs::read_dir("src/rays")? {
        let path = entry?.path();
        let cpp = match path.extension().and_then(|text| text.to_str()) {
            Some("c") => false,
            Some("cpp") => true,
            _ => continue,
        };
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut build = cc::Build::new();
        build.cpp(cpp).include(format!("{embree}/include")).file(&path);
        build.compile(&format!("glue_{name}"));
    }
    let parry = env::var("PARRY_LOOPS_DIR")?;
    for (name, folder) in [
        ("embree4", format!("{embree}/lib")),
        ("parry_loops", format!("{parry}/parry")),
        ("parry_corners", format!("{parry}/parry-corners")),
    ] {
        println!("cargo::rustc-link-search={folder}");
        println!("cargo::rustc-link-lib={name}");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
    Ok(())
}
