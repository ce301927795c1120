//! The four points that best stand for a contact patch.

use heapless::Vec;

use super::clip::{Candidate, Candidates, MAX_CANDIDATES, across, collect, edges, highest};
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::insert;

/// Up to `most` candidates, two or four, that span the most area and include the deepest. They are chosen by place, and only
/// then by depth, because depths of a resting face change order from frame to frame and places do not.
pub(crate) fn spread(candidates: &mut Candidates, most: usize, slop: f32) -> Vec<Candidate, 4> {
    let are_distinct = |one: &Candidate, other: &Candidate| {
        one.features != other.features && across(one.at - other.at).max_norm() > 2.0 * slop
    };
    if candidates.len() <= most
        && candidates.iter().enumerate().all(|(index, candidate)| {
            candidates.iter().take(index).all(|other| are_distinct(candidate, other))
        })
    {
        return collect(candidates.iter().copied());
    }
    // Rounding can bring the same two features together twice on a face thinner than the slop.
    let mut seen = Vec::<_, MAX_CANDIDATES>::new();
    candidates.retain(|candidate| {
        !seen.contains(&candidate.features) && seen.push(candidate.features).is_ok()
    });

    let mut ring = Vec::<Candidate, 4>::new();
    // Not along an axis or a diagonal, where regular shapes would tie.
    let Some((first, _)) = highest(
        candidates.iter(),
        |candidate| across(candidate.at).dot(Vector([0.95, 0.31])),
        slop,
    ) else {
        return ring;
    };
    let _ = ring.push(*first);
    if let Some((second, apart)) =
        highest(candidates.iter(), |candidate| across(candidate.at - first.at).length(), slop)
        && apart > 2.0 * slop
    {
        let _ = ring.push(*second);
    }
    while (2..most).contains(&ring.len()) && ring.len() < candidates.len() {
        let gains = edges(&ring).enumerate().filter_map(|(place, (from, to))| {
            let outward = across(from.at - to.at).perpendicular();
            let least = slop * outward.length();
            let (candidate, area) = highest(
                candidates.iter(),
                |candidate| across(candidate.at - from.at).dot(outward),
                least,
            )?;
            (area > 2.0 * least).then_some((place, candidate, area))
        });
        let Some(((place, &candidate, _), _)) = highest(gains, |gain| Lanes::sqrt(gain.2), slop)
        else {
            break;
        };
        insert(&mut ring, place, candidate);
    }
    let depth = |candidate: &&Candidate| -candidate.distance;
    if let (Some((&deepest, lowest)), Some((_, held))) =
        (highest(candidates.iter(), depth, 0.0), highest(ring.iter(), depth, 0.0))
        && lowest > held + 0.5 * slop
    {
        let is_full = ring.len() >= most;
        match highest(ring.iter_mut(), |candidate| -across(candidate.at - deepest.at).length(), 0.0)
        {
            Some((nearest, closeness)) if is_full || -closeness <= 2.0 * slop => {
                // By parts, or firmware links a general `memmove` for it.
                (nearest.at, nearest.distance, nearest.features) =
                    (deepest.at + Vector::ZERO, deepest.distance, deepest.features)
            }
            _ => drop(ring.push(deepest)),
        }
    }
    ring
}
