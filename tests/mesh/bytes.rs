use crampon::Error;
use crampon::math::Vector;
use crampon::ray::Ray;
use crampon::scene::{Aligned, Block, Mesh};

use crate::models::{build, camera, cube};

#[test]
fn stored_bytes_are_read_in_place_and_answer_alike() {
    let (mut mesh, mut flash) = (build(&cube(2)), Box::new(Aligned([0; 1 << 14])));
    let length = mesh.to_bytes().len();
    flash.0[..length].copy_from_slice(mesh.to_bytes());
    let stored = Mesh::from_bytes(&flash.0[..length]).unwrap();
    let mut blocks = vec![Block::ZERO; mesh.blocks_used()];
    Block::as_bytes_mut(&mut blocks).copy_from_slice(mesh.to_bytes());
    let loaded = Mesh::from_blocks(blocks).unwrap();
    for ray in camera(Vector([3.0, 4.0, 5.0]), 16) {
        let expected = mesh.closest_hit(&ray).unwrap().unwrap();
        assert_eq!([stored.closest_hit(&ray), loaded.closest_hit(&ray)], [Ok(Some(expected)); 2]);
    }
}

#[test]
fn damaged_cut_or_misaligned_bytes_are_refused() {
    let (mut mesh, mut flash) = (build(&cube(1)), Box::new(Aligned([0; 1 << 13])));
    let bytes = mesh.to_bytes();
    let refusal = |bytes: &[u8]| Mesh::from_bytes(bytes).err();
    flash.0[4..][..bytes.len()].copy_from_slice(bytes);
    assert_eq!(refusal(&flash.0[4..][..bytes.len()]), Some(Error::BadBytes));
    let copy = &mut flash.0[..bytes.len()];
    copy.copy_from_slice(bytes);
    assert_eq!(refusal(copy), None);
    for at in 0..copy.len() {
        assert_eq!(refusal(&copy[..at]), Some(Error::BadBytes));
        copy[at] ^= 1 << (at % 7);
        assert_eq!(refusal(copy), Some(Error::BadBytes), "{at}");
        copy[at] = bytes[at];
    }
}

/// The file is what release 0.1.0 wrote for ten by ten cells of two triangles each. It must never be made anew.
#[test]
fn a_mesh_stored_in_layout_1_keeps_its_triangles_and_their_numbers() {
    static STORED: &Aligned<[u8]> = &Aligned(*include_bytes!("layout-1.bin"));
    let mesh = Mesh::from_bytes(&STORED.0).unwrap();
    assert_eq!(mesh.len(), 200);
    let corner = |x: u32, z: u32| Vector([x as f32, ((x * 7 + z * 3) % 5) as f32 * 0.25, z as f32]);
    for triangle in 0..200 {
        let (x, z, half) = (triangle / 2 % 10, triangle / 20, triangle % 2);
        let middle = (corner(x, z) + corner(x + 1, z + 1) + corner(x + half, z + 1 - half)) / 3.0;
        let down = Ray::new(middle + Vector([0.0, 2.0, 0.0]), [0.0, -1.0, 0.0]);
        let hit = mesh.closest_hit(&down).unwrap().unwrap();
        assert!(hit.triangle == triangle && (hit.d - 2.0).abs() < 1e-5, "{hit:?}");
    }
}
