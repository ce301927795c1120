//! Compiles the timing loops for libccd and Jolt. `../run` sets the paths and the instruction level.

use std::{env, error::Error, fs};

fn compiler(file: &str) -> cc::Build {
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").define("NDEBUG", None).warnings(false).file(file);
    build.flag("-fno-math-errno").flag("-fno-trapping-math").flag("-fno-exceptions");
    build
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=native");
    println!("cargo::rerun-if-env-changed=JOLT_DIR");
    println!("cargo::rerun-if-env-changed=LIBCCD_DIR");
    let jolt = env::var("JOLT_DIR").map_err(|_| "JOLT_DIR is not set: build with ../run")?;
    compiler("native/jolt.cpp").include(jolt).compile("glue_jolt");

    let mut libccd = compiler("native/libccd.cpp");
    if let Ok(source) = env::var("LIBCCD_DIR") {
        let out = env::var("OUT_DIR")?;
        fs::create_dir_all(format!("{out}/ccd"))?;
        fs::write(format!("{out}/ccd/config.h"), "#define CCD_SINGLE\n")?;
        libccd.include(out).include(format!("{source}/src")).define("LIBCCD_FROM_SOURCE", None);
        libccd.define("CCD_STATIC_DEFINE", None).compile("glue_libccd");
        println!("cargo::rustc-env=LIBCCD_NAME=libccd-f32");
    } else {
        libccd.compile("glue_libccd");
        println!("cargo::rustc-link-lib=ccd");
        println!("cargo::rustc-env=LIBCCD_NAME=libccd-packaged");
    }
    Ok(())
}
