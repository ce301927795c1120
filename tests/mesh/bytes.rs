use crampon::Error;
use crampon::math::Vector;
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
    // The version is among the first bytes.
    for at in 0..copy.len() {
        assert_eq!(refusal(&copy[..at]), Some(Error::BadBytes));
        copy[at] ^= 1 << (at % 7);
        assert_eq!(refusal(copy), Some(Error::BadBytes), "{at}");
        copy[at] = bytes[at];
    }
}
