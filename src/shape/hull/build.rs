//! From a list of points to a prepared hull's corners and [tables](super::tables).

use wide::bytemuck::{cast_slice, cast_slice_mut};

use super::face::Slab;
use super::quickhull::{APEX, NONE, Span, Surface, Triangle, after};
use super::tables::{
    CORNER_BITS, FACE_WORDS, FACES, Grid, LINK_STARTS, MOST_SCANNED, RESOLUTION, RING, SCALE,
    STARTS, TRIANGLE_WORDS, TRIANGLES, Tables,
};
use super::{Extent, Hull};
use crate::Error;
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::{Outline, Support};

/// Few enough that a corner and a triangle fit in one word.
pub(super) const MAX_CORNERS: usize = 1 << (CORNER_BITS - 1);

/// The sizes of the finished hull and of the parts of the working memory, in words, for so many points.
///
/// A closed surface has fewer than two triangles and six half edges for each corner.
pub(super) const fn sizes(points: usize) -> [usize; 5] {
    let corners = if points < MAX_CORNERS { points } else { MAX_CORNERS };
    let finished =
        (3 + 1 + 6 + 1 + 2 * (FACE_WORDS + TRIANGLE_WORDS) + 6) * corners + LINK_STARTS + 4;
    [finished, 2 * corners * size_of::<Triangle>() / 4, points, points + 1, 3 * corners]
}

/// What a build found.
pub(super) struct Built<const D: usize> {
    pub corners: usize,
    pub words: usize,
    pub extent: Extent<D>,
}

/// Appends to the tables, which have room for all that is written.
struct Writer<'a> {
    words: &'a mut [u32],
    length: usize,
}

impl Writer<'_> {
    fn set(&mut self, place: usize, value: usize) {
        if let Some(word) = self.words.get_mut(place) {
            *word = value as u32;
        }
    }

    fn set_vector<const D: usize>(&mut self, place: usize, vector: Vector<D>) {
        vector
            .0
            .into_iter()
            .zip(place..)
            .for_each(|(value, place)| self.set(place, value.to_bits() as usize));
    }

    fn push(&mut self, value: u32) {
        self.set(self.length, value as usize);
        self.length += 1;
    }
}

/// Writes the hull at the start of `words`, which has room for all of the [`sizes`].
pub(super) fn build<const D: usize>(
    mut words: &mut [u32],
    input: Hull<D>,
) -> Result<Built<D>, Error> {
    let (points, outline) = (input.points(), input.outline());
    let [finished, triangles, next, edges, spare] =
        sizes(points.len()).map(|size| words.split_off_mut(..size).unwrap_or_default());
    let too_large = Error::TooLarge { limit: MAX_CORNERS };
    let mut surface = Surface::build(
        points,
        Grid::new(outline.reach()),
        triangles.as_chunks_mut().0,
        next,
        edges,
    )
    .map_err(|_| too_large)?;
    let (count, faces) = (surface.number_corners(), surface.merge(&outline));
    let (corners, words) = finished
        .split_at_mut_checked(count * D)
        .filter(|_| count <= MAX_CORNERS)
        .ok_or(too_large)?;
    let kept = || (0..points.len() as u32).filter(|&point| surface.edge_at(point) != NONE);
    for (place, point) in cast_slice_mut(corners).as_chunks_mut().0.iter_mut().zip(kept()) {
        *place = surface.point(point).0;
    }
    let corners: &[[f32; D]] = cast_slice(corners).as_chunks().0;

    let mut out = Writer { words, length: LINK_STARTS + count + 1 };
    out.set(SCALE, surface.grid.0.to_bits() as usize);
    for (number, point) in kept().enumerate() {
        out.set(LINK_STARTS + number, out.length);
        for edge in surface.fan(surface.edge_at(point)).filter(|_| surface.used > 0) {
            let end = surface.start(after(edge));
            if end != APEX && (surface.is_border(edge) || !surface.is_flat(edge)) {
                out.push(surface.triangle_at(edge) << CORNER_BITS | surface.number_of(end));
            }
        }
    }
    out.set(LINK_STARTS + count, out.length);
    // A flat hull in space is convex only in its shadow, which is not enough for a climb.
    write_starts(
        &mut out,
        corners,
        count > MOST_SCANNED && (D == 2 || surface.span == Span::Space),
    );
    write_faces(&mut out, &surface, faces, &outline, cast_slice_mut(spare).as_chunks_mut().0);

    let mut extent = Hull::new(corners)?.extent;
    extent.0[0] = centroid(&surface, &outline).map_or(extent.0[0], |center| center.0);
    Ok(Built { corners: count, words: count * D + out.length, extent })
}

/// The cube map has about a cell for two corners, so that a climb takes a step or two.
fn write_starts<const D: usize>(out: &mut Writer, corners: &[[f32; D]], is_climbed: bool) {
    let on_a_side = corners.len() / (4 * D);
    let resolution = usize::from(is_climbed) * if D == 2 { on_a_side } else { on_a_side.isqrt() };
    out.set(RESOLUTION, resolution);
    out.set(STARTS, out.length);
    let (mut corner, rows) = (0, if D == 2 { 1 } else { resolution });
    for side in 0..2 * D {
        for (row, column) in
            (0..rows).flat_map(|row| (0..resolution).map(move |column| (row, column)))
        {
            let mut direction = Vector::ZERO;
            let across = |cell: usize| (2 * cell + 1) as f32 / resolution as f32 - 1.0;
            direction[(side / 2 + 1) % D] = across(row);
            direction[(side / 2 + D - 1) % D] = across(column);
            direction[side / 2] = if side % 2 == 0 { 1.0 } else { -1.0 };
            corner = Tables { corners, words: out.words }.climb(corner, direction);
            out.push(corner as u32);
        }
    }
}

fn write_faces<const D: usize>(
    out: &mut Writer,
    surface: &Surface<D>,
    count: usize,
    outline: &Outline<D>,
    spare: &mut [[f32; D]],
) {
    let first = out.length;
    out.set(FACES, first);
    out.set(TRIANGLES, first + count * FACE_WORDS);
    for _ in 0..count * FACE_WORDS + surface.used as usize * TRIANGLE_WORDS {
        out.push(0);
    }
    for (face, thickness) in (0..surface.used).filter_map(|triangle| surface.face_from(triangle)) {
        out.set(first + face as usize * FACE_WORDS + 3, thickness.to_bits() as usize);
    }
    for edge in (0..4 * surface.used).filter(|edge| edge % 4 < 3 && surface.is_in_use(edge / 4)) {
        let record = first + surface.face_at(edge) as usize * FACE_WORDS;
        let is_base = D == 2 && surface.face_from(edge / 4).is_none();
        if is_base || !surface.is_rim(edge) || out.words.get(record + RING) != Some(&0) {
            continue;
        }
        let start = out.length;
        let ring =
            surface.border(edge).map(|edge| surface.start(edge)).filter(|&point| point != APEX);
        for (point, place) in ring.zip(&mut *spare) {
            *place = surface.point(point).0;
            out.push(surface.number_of(point));
        }
        let corners = spare.get(..out.length - start).unwrap_or_default();
        let (normal, along) = normal_of(corners);
        let slab = Slab::new(surface.point(surface.start(edge)), normal, Vector([1.0; D]), outline);
        let chosen = if corners.len() <= D {
            (0..corners.len()).fold(heapless::Vec::new(), pushed)
        } else {
            slab.ring(corners, along)
        };
        for place in chosen {
            if let Some(word) = out.words.get_mut(start + place) {
                *word |= 1 << CORNER_BITS;
            }
        }
        (0..3).for_each(|axis| {
            out.set(record + axis, normal.resized::<3>()[axis].to_bits() as usize)
        });
        out.set(record + RING, start);
        out.set(record + RING + 1, out.length);
    }
    for triangle in (0..surface.used).filter(|&triangle| surface.is_in_use(triangle)) {
        // A flat hull's triangles are those of a pyramid, so its faces give the normals.
        let (face, record) = (
            surface.face_at(4 * triangle),
            first + count * FACE_WORDS + triangle as usize * TRIANGLE_WORDS,
        );
        let of_face =
            || Tables::<D> { corners: &[], words: out.words }.plane(usize::from(face as u16)).0;
        let normal =
            if surface.span == Span::Space { surface.unit_normal(triangle) } else { of_face() };
        out.set_vector(record, normal);
        out.set(record + 3, face as usize);
    }
}

fn pushed<const N: usize>(
    mut list: heapless::Vec<usize, N>,
    place: usize,
) -> heapless::Vec<usize, N> {
    let _ = list.push(place);
    list
}

/// The outward unit normal of a ring, and the direction in which it reaches farthest from its first corner.
///
/// The products are taken in `f64`, where those of a sliver do not cancel.
fn normal_of<const D: usize>(ring: &[[f32; D]]) -> (Vector<D>, Vector<D>) {
    let first = Vector(ring.first().copied().unwrap_or([0.0; D]));
    let (mut area, mut before, mut longest) = ([0f64; 3], [0.0; 3], Vector::ZERO);
    for &corner in ring {
        let along = |axis: usize| {
            corner
                .get(axis)
                .zip(first.0.get(axis))
                .map_or(0.0, |(&to, &from)| f64::from(to) - f64::from(from))
        };
        let (arm @ [u, v, w], [x, y, z]) = ([along(0), along(1), along(2)], before);
        area = [area[0] + (y * w - z * v), area[1] + (z * u - x * w), area[2] + (x * v - y * u)];
        before = arm;
        if (Vector(corner) - first).max_norm() > longest.max_norm() {
            longest = Vector(corner) - first;
        }
    }
    let most = area.iter().fold(f64::MIN_POSITIVE, |most, part| most.max(part.abs()));
    let normal = if D == 2 {
        Vector([longest[1], -longest[0], 0.0])
    } else {
        Vector(area.map(|part| (part / most) as f32))
    };
    (normal.normalized().resized(), longest.normalized())
}

/// The centre of the volume, or in the plane of the area, which is what a manifold must hold.
fn centroid<const D: usize>(surface: &Surface<D>, outline: &Outline<D>) -> Option<Vector<D>> {
    let (hub, scale) = (outline.inner, outline.size().larger(f32::MIN_POSITIVE).inverse_binade());
    let (mut moment, mut volume) = (Vector::ZERO, 0.0);
    for triangle in (0..surface.used).filter(|&triangle| surface.is_in_use(triangle)) {
        let [a, b, c] = [0, 1, 2].map(|place| match surface.get(triangle, place) {
            APEX => Vector::axis(2),
            point => ((surface.point(point) - hub) * scale).resized::<3>(),
        });
        let own = a.cross(b).dot(c).larger(0.0);
        (moment, volume) = (moment + (a + b + c).resized() * own, volume + own);
    }
    let is_solid = volume > 0.0 && (D == 2 || surface.span == Span::Space);
    is_solid.then(|| hub + moment / ((D + 1) as f32 * volume) / scale)
}
