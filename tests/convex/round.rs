//! Cylinders and cones against each other and against boxes, which have a search of their own.

use crampon::convex::{Scratch, WarmStart};

use crate::COUNT;
use crate::families::{FAMILIES, Kernel, pairs};
use crate::judge;
use crate::reference::{Body, Core, signed_distance};

fn is_round(body: &Body) -> bool {
    matches!(body.core, Core::Cylinder(..) | Core::Cone(..))
}

/// The smallest polytope proves almost no curved depth, so those that are proved come from that search.
#[test]
fn shallow_depths_are_right_and_need_no_polytope() {
    let (mut shallow, mut unproved) = (0, 0);
    for family in FAMILIES {
        let suits = |(a, b): &(Kernel<3>, Kernel<3>)| {
            let is_plain = |body: &Body| {
                body.rounding == 0.0 && (is_round(body) || matches!(body.core, Core::Box(_)))
            };
            is_plain(&a.body) && is_plain(&b.body) && (is_round(&a.body) || is_round(&b.body))
        };
        for (a, b) in pairs::<3>(family, 4 * *COUNT).filter(suits) {
            let found = Scratch::<8>::new().contact(
                &a.posed(),
                &b.posed(),
                f32::INFINITY,
                &mut WarmStart::default(),
            );
            let (found, a, b) = (found.unwrap().unwrap(), &a.body, &b.body);
            let truth = signed_distance(a, b);
            if found.converged {
                assert_eq!(judge::contact(a, b, truth, &found), Ok(()), "{a:?}\n{b:?}\n{truth:?}");
            }
            let size = a.size_and_reach().0.min(b.size_and_reach().0);
            if (-0.1 * size..0.0).contains(&truth.high) {
                (shallow, unproved) = (shallow + 1, unproved + usize::from(!found.converged));
            }
        }
    }
    assert!(shallow > 100 && 20 * unproved < shallow, "{unproved} of {shallow}");
}
