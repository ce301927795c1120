//! A player draws on a 128 by 128 map that hangs in a frame, by looking at it.
//!
//! `cargo run --example map_frame` writes `map_frame.png`.

use std::{error::Error, f64::consts::TAU, fs::File, io::BufWriter};

use crampon::ray::{BlockFace, BlockHit, Ray};

const SIDE: usize = 128;
/// The map hangs on this face of this block, which is part of a wall far from the world's origin.
const FRAME: ([i32; 3], BlockFace) = ([12_000_125, 71, -9_000_019], BlockFace::LowX);
const EYE: [f64; 3] = [12_000_122.3, 71.62, -9_000_017.1];
/// How far the player can reach, in blocks.
const REACH: f32 = 5.0;

fn is_solid([x, y, _]: [i32; 3]) -> bool {
    y < 70 || x == FRAME.0[0]
}

/// The map's column and row that the player looks at. Yaw 0 looks along z, a positive yaw turns
/// towards -x, and a positive pitch looks down.
fn pixel_in_sight(
    eye: [f64; 3],
    yaw: f64,
    pitch: f64,
) -> Result<Option<[usize; 2]>, Box<dyn Error>> {
    let direction = [-yaw.sin() * pitch.cos(), -pitch.sin(), yaw.cos() * pitch.cos()];
    // The eye's block and its offset in that block keep full precision anywhere in the world.
    let (base, offset) = (eye.map(|at| at.floor() as i32), eye.map(|at| (at - at.floor()) as f32));
    let sight = Ray::new(offset, direction.map(|step| step as f32)).within(0.0, REACH);
    let on_map =
        sight.first_block(base, 64, is_solid)?.filter(|found| (found.block, found.face) == FRAME);
    let pixel = |share: f32| ((share * SIDE as f32) as usize).min(SIDE - 1);
    Ok(on_map.map(|BlockHit { hit, .. }| [pixel(hit.s), pixel(hit.t)]))
}

/// The yaw and the pitch with which the player looks at the middle of a pixel.
fn aim_at([column, row]: [usize; 2]) -> (f64, f64) {
    let [right, down] = [column, row].map(|at| (at as f64 + 0.5) / SIDE as f64);
    let [x, y, z] = FRAME.0.map(f64::from);
    let [x, y, z] = [x - EYE[0], y + 1.0 - down - EYE[1], z + right - EYE[2]];
    ((-x).atan2(z), (-y).atan2(x.hypot(z)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut map = [[[222, 205, 160]; SIDE]; SIDE];
    for step in 0..4000 {
        let angle = TAU * f64::from(step) / 4000.0;
        let radius = 38.0 + 22.0 * (5.0 * angle).cos();
        let wanted = [angle.sin(), -angle.cos()].map(|along| (64.0 + radius * along) as usize);
        let (yaw, pitch) = aim_at(wanted);
        let [column, row] = pixel_in_sight(EYE, yaw, pitch)?.ok_or("the player missed the map")?;
        assert_eq!([column, row], wanted);
        map[row][column] = [150, 30, 40];
    }
    assert_eq!(pixel_in_sight(EYE, 0.0, 1.0)?, None, "the floor is not the map");

    let file = BufWriter::new(File::create("map_frame.png")?);
    let mut picture = png::Encoder::new(file, SIDE as u32, SIDE as u32);
    picture.set_color(png::ColorType::Rgb);
    let mut writer = picture.write_header()?;
    writer.write_image_data(map.as_flattened().as_flattened())?;
    writer.finish()?;
    println!("wrote map_frame.png");
    Ok(())
}
