//! The four points that best stand for a contact patch.

use heapless::Vec;

use super::patch::{MAX_SPOTS, Spot, Spots, across, collect, edges, highest};
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::insert;

/// Up to `most` spots, two or four, that span the most area and include the deepest. They are chosen by place, and only
/// then by depth, because depths of a resting face change order from frame to frame and places do not.
pub(super) fn spread(spots: &mut Spots, most: usize, slop: f32) -> Vec<Spot, 4> {
    let are_distinct = |one: &Spot, other: &Spot| {
        one.features != other.features && across(one.at - other.at).max_norm() > 2.0 * slop
    };
    if spots.len() <= most
        && spots
            .iter()
            .enumerate()
            .all(|(index, spot)| spots.iter().take(index).all(|other| are_distinct(spot, other)))
    {
        return collect(spots.iter().copied());
    }
    // Rounding can bring the same two features together twice on a face thinner than the slop.
    let mut seen = Vec::<_, MAX_SPOTS>::new();
    spots.retain(|spot| !seen.contains(&spot.features) && seen.push(spot.features).is_ok());

    let mut ring = Vec::<Spot, 4>::new();
    // Not along an axis or a diagonal, where regular shapes would tie.
    let Some((first, _)) =
        highest(spots.iter(), |spot| across(spot.at).dot(Vector([0.95, 0.31])), slop)
    else {
        return ring;
    };
    let _ = ring.push(*first);
    if let Some((second, apart)) =
        highest(spots.iter(), |spot| across(spot.at - first.at).length(), slop)
        && apart > 2.0 * slop
    {
        let _ = ring.push(*second);
    }
    while (2..most).contains(&ring.len()) && ring.len() < spots.len() {
        let gains = edges(&ring).enumerate().filter_map(|(place, (from, to))| {
            let outward = across(from.at - to.at).perpendicular();
            let least = slop * outward.length();
            let (spot, area) =
                highest(spots.iter(), |spot| across(spot.at - from.at).dot(outward), least)?;
            (area > 2.0 * least).then_some((place, *spot, area))
        });
        let Some(((place, spot, _), _)) = highest(gains, |gain| Lanes::sqrt(gain.2), slop) else {
            break;
        };
        insert(&mut ring, place, spot);
    }
    let depth = |spot: &&Spot| -spot.distance;
    if let (Some((deepest, lowest)), Some((_, held))) =
        (highest(spots.iter(), depth, 0.0), highest(ring.iter(), depth, 0.0))
        && lowest > held + 0.5 * slop
    {
        let is_full = ring.len() >= most;
        match highest(ring.iter_mut(), |spot| -across(spot.at - deepest.at).length(), 0.0) {
            Some((nearest, closeness)) if is_full || -closeness <= 2.0 * slop => {
                *nearest = *deepest
            }
            _ => drop(ring.push(*deepest)),
        }
    }
    ring
}
