//! Builds the level's tree on the host. The firmware reads these bytes in place, from flash.

use std::{env, error::Error, fs, path::Path};

use crampon::scene::{Block, Mesh};
use crampon::shape::Triangle;

/// The level is this many unit squares across, centred on the origin.
const SIDE: i32 = 10;

/// A floor at zero, and along +X from x = 2 a ramp that rises by half a unit for each unit.
fn ground(x: i32, z: i32) -> [f32; 3] {
    [x as f32, 0.5 * (x - 2).max(0) as f32, z as f32]
}

fn main() -> Result<(), Box<dyn Error>> {
    let (half, mut triangles) = (SIDE / 2, Vec::new());
    let mut add = |[a, b, c, d]: [[f32; 3]; 4]| {
        triangles.extend([Triangle::new(a, b, c), Triangle::new(a, c, d)]);
    };
    for x in -half..half {
        for z in -half..half {
            add([ground(x, z), ground(x, z + 1), ground(x + 1, z + 1), ground(x + 1, z)]);
        }
    }
    let rim = [(-half, -half), (half, -half), (half, half), (-half, half), (-half, -half)];
    for (&(x0, z0), &(x1, z1)) in rim.iter().zip(&rim[1..]) {
        let corner = |x: i32, y: f32, z: i32| [x as f32, y, z as f32];
        add([corner(x0, 0.0, z0), corner(x1, 0.0, z1), corner(x1, 4.0, z1), corner(x0, 4.0, z0)]);
    }

    let mut mesh =
        Mesh::build(vec![Block::ZERO; Mesh::blocks_needed(triangles.len())], &triangles)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("level.mesh"), mesh.to_bytes())?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
