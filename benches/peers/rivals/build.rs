//! Compiles the timing loops for libccd, Jolt and Box3D. `../run` sets the paths and the instruction level.

use std::path::{Path, PathBuf};
use std::{env, error::Error, fs, io};

fn compiler(file: &str) -> cc::Build {
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").define("NDEBUG", None).warnings(false).file(file);
    build.flag("-fno-math-errno").flag("-fno-trapping-math").flag("-fno-exceptions");
    build
}

fn find_sources(path: PathBuf, found: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| find_sources(entry?.path(), found));
    }
    found.extend(path.extension().is_some_and(|extension| extension == "cpp").then_some(path));
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=native");
    println!("cargo::rerun-if-env-changed=JOLT_DIR");
    println!("cargo::rerun-if-env-changed=LIBCCD_DIR");
    let jolt = env::var("JOLT_DIR").map_err(|_| "JOLT_DIR is not set: build with ../run")?;
    compiler("native/jolt.cpp").include(&jolt).compile("glue_jolt");

    // As one unit, Jolt compiles soonest and is optimised across its files. Two of those define the same static.
    let (whole, mut sources) = (format!("{}/jolt.cpp", env::var("OUT_DIR")?), Vec::new());
    find_sources(Path::new(&jolt).join("Jolt"), &mut sources)?;
    sources.retain(|path| !path.ends_with("Character.cpp"));
    sources.sort();
    let includes = sources.iter().map(|path| format!("#include {path:?}\n"));
    fs::write(&whole, includes.collect::<String>())?;
    compiler("native/jolt_levels.cpp").file(whole).include(&jolt).compile("jolt");

    println!("cargo::rerun-if-env-changed=BOX3D_DIR");
    let box3d = env::var("BOX3D_DIR").map_err(|_| "BOX3D_DIR is not set: build with ../run")?;
    compiler("native/box3d.cpp").include(format!("{box3d}/include")).compile("glue_box3d");
    let parts = [
        "convex_manifold",
        "core",
        "distance",
        "hull",
        "manifold",
        "math_functions",
        "simd",
        "timer",
    ];
    cc::Build::new()
        .std("gnu17")
        .define("NDEBUG", None)
        .warnings(false)
        .flag("-fno-math-errno")
        .flag("-fno-trapping-math")
        .include(format!("{box3d}/include"))
        .files(parts.map(|part| format!("{box3d}/src/{part}.c")))
        .compile("box3d");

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
