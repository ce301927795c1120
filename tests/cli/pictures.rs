//! `render`, and the command without arguments.

use std::io::Cursor;

use crate::Folder;

/// A PNG's width, height and bytes.
fn decode(file: Vec<u8>) -> (usize, usize, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    (frame.width as usize, frame.height as usize, bytes)
}

#[test]
fn a_mesh_is_framed_at_any_size_and_place() {
    let folder = Folder::new();
    for (low, high) in [(0.0, 4.0), (0.0, 1e-5), (-1e6, 1e6), (5000.0, 5004.0)] {
        let corners = [[low, low], [high, low], [high, high], [low, high]];
        let vertices = corners.map(|[x, y]| format!("v {x} {y} 0\n")).concat();
        // A vertex that no face uses is not part of the picture.
        folder.write("wall.obj", vertices + "v 1e9 0 0\nf 1 2 3 4\n");
        folder.run("render wall.obj --size 60x40 --yaw 0 --pitch 0");
        let (width, height, bytes) = decode(folder.read("wall.png"));
        assert_eq!((width, height), (60, 40));
        let pixels: &[[u8; 3]] = bytes.as_chunks().0;
        let (background, wall) = (pixels[0], pixels[20 * 60 + 30]);
        assert_ne!(background, wall);
        // It spans nine tenths of the height, in the middle, and does not shadow itself.
        for (index, &pixel) in pixels.iter().enumerate() {
            let inside = (12..48).contains(&(index % 60)) && (2..38).contains(&(index / 60));
            assert_eq!(pixel, if inside { wall } else { background }, "pixel {index} at {high}");
        }
    }
}

#[test]
fn a_depth_picture_is_brighter_where_the_mesh_is_nearer() {
    let folder = Folder::new();
    folder.run("render square.obj --depth --size 64 --yaw 45 --pitch 0 -o depth.png");
    let (width, _, bytes) = decode(folder.read("depth.png"));
    let greys: Vec<u16> =
        bytes.as_chunks().0.iter().map(|&grey| u16::from_be_bytes(grey)).collect();
    let row = &greys[32 * width..33 * width];
    let hits: Vec<u16> = row.iter().copied().filter(|&grey| grey > 0).collect();
    assert!(row[0] == 0 && hits.len() > 20 && hits.is_sorted());
    assert!(hits[0] < 100 && hits[hits.len() - 1] > 65_400);
    folder.refuses("render square.obj --size 0x9", "sides from 1 to 8192");
}

#[test]
fn the_bare_command_prints_rates_and_draws_its_scene() {
    let folder = Folder::new();
    let report = folder.run("");
    assert!(report.contains(crampon::Batch::new().instruction_set()));
    assert_eq!(report.matches("million a second").count(), 4, "{report}");
    let (_, _, bytes) = decode(folder.read("crampon.png"));
    let colors: std::collections::HashSet<&[u8]> = bytes.chunks(3).collect();
    assert!(colors.len() > 1000);
}
