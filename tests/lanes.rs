//! The lane operations whose ties and NaNs answers depend on.

use std::hint::black_box;

use crampon::lanes::{Lanes, f32x4, f32x8, f32x16};

fn second_wins_ties_and_nans<R: Lanes>() {
    let values = [0.0, -0.0, 1.0, -1.0, 1e-45, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    let pairs: Vec<_> = values.iter().flat_map(|&a| values.map(|b| (a, b))).collect();
    for pairs in pairs.chunks(R::WIDTH) {
        let (a, b) =
            black_box((R::from_fn(|lane| pairs[lane].0), R::from_fn(|lane| pairs[lane].1)));
        for (lane, &(one, other)) in pairs.iter().enumerate() {
            let expected = [one < other, one > other].map(|wins| if wins { one } else { other });
            let found = [a.lesser(b), a.larger(b)].map(|lanes| lanes.lane(lane));
            assert_eq!(found.map(f32::to_bits), expected.map(f32::to_bits), "{one} {other}");
        }
    }
}

#[test]
fn lesser_and_larger_give_the_second_on_a_tie_or_a_nan_at_every_width() {
    second_wins_ties_and_nans::<f32>();
    second_wins_ties_and_nans::<f32x4>();
    second_wins_ties_and_nans::<f32x8>();
    second_wins_ties_and_nans::<f32x16>();
}
