//! A walk through blocks, against each block's own slabs.

use crampon::QueryError;
use crampon::math::Vector;
use crampon::ray::{BlockFace, BlockHit, Parallelogram, Ray};
use crampon_fuzz::Input;
use crampon_fuzz::convex::judge::{Verdict, require};
use crampon_fuzz::patches::is_valid;

const STEPS: usize = 40;

/// The first `d` at which a ray touches a block, unless it only does so as it starts.
fn entry(ray: &Ray, block: [i64; 3]) -> Option<f64> {
    let (mut start, mut end) = (f64::from(ray.min), f64::INFINITY);
    for (axis, corner) in block.into_iter().enumerate() {
        let [low, high] = [0, 1].map(|side| (corner + side) as f64 - f64::from(ray.origin[axis]));
        let step = f64::from(ray.direction[axis]);
        if step != 0.0 {
            let (first, last) = (low / step, high / step);
            (start, end) = (start.max(first.min(last)), end.min(first.max(last)));
        } else if low > 0.0 || high <= 0.0 {
            return None;
        }
    }
    (start <= end && end > f64::from(ray.min) && start as f32 <= ray.max.min(f32::MAX))
        .then_some(start)
}

fn judge(ray: &Ray, base: [i32; 3], walk: &[BlockHit]) -> Verdict {
    let own = |found: &BlockHit| {
        [0, 1, 2].map(|axis| i64::from(found.block[axis]) - i64::from(base[axis]))
    };
    let blocks: Vec<_> = walk.iter().map(own).collect();
    let until = if walk.len() < STEPS { f32::INFINITY } else { walk[STEPS - 1].hit.d };
    require(walk.is_sorted_by_key(|found| found.hit.d), || "out of order".into())?;
    require(walk.is_empty() == (ray.min > ray.max), || "no first block".into())?;
    for (index, (&block, BlockHit { hit, face, .. })) in blocks.iter().zip(walk).enumerate() {
        require(!blocks[..index].contains(&block), || format!("{block:?} comes twice"))?;
        require(entry(ray, block).map(|d| d as f32) == Some(hit.d), || {
            format!("{block:?} is entered at {:?}", entry(ray, block))
        })?;
        // The blocks that a ray touches are connected, so one that is left out is some block's neighbour.
        for step in 0..27 {
            let next =
                [block[0] + step % 3 - 1, block[1] + step / 3 % 3 - 1, block[2] + step / 9 - 1];
            let is_due = entry(ray, next).is_some_and(|d| (d as f32) < until);
            require(!is_due || blocks.contains(&next), || format!("{next:?} is left out"))?;
        }
        if *face != BlockFace::Inside {
            let (Parallelogram { origin, u, v }, d) = (face.patch(), entry(ray, block).unwrap());
            let on_ray = Vector::from_fn(|axis| {
                (f64::from(ray.origin[axis]) - block[axis] as f64
                    + d * f64::from(ray.direction[axis])) as f32
            });
            let is_facing = Vector(face.normal().map(|step| step as f32)).dot(ray.direction) < 0.0;
            let off = (origin + u * hit.s + v * hit.t - on_ray).max_norm();
            require(is_facing && off < 1e-5, || format!("{block:?} has a wrong face or point"))?;
        }
    }
    Ok(())
}

pub fn check(input: &mut Input) {
    let away = input.pick([1.0, 4.0, 4.0, 4e6]);
    let target = input.wide::<3>(away);
    let ray = input.ray_through(target, 4.0);
    let base = [(); 3]
        .map(|()| input.pick([0, 0, -1, 30_000_000, -30_000_000, i32::MIN + 9, i32::MAX - 9]));
    let is_held = |margin: f64| {
        (0..3).all(|axis| {
            let start =
                f64::from(ray.origin[axis]) + f64::from(ray.min) * f64::from(ray.direction[axis]);
            (start + f64::from(base[axis])).abs() < 2f64.powi(31) - margin
        })
    };
    let Ok(blocks) = ray.blocks(base) else {
        return assert!(!is_valid(&ray) || !is_held(2.0), "{ray:?} from {base:?} is refused");
    };
    assert!(is_valid(&ray) && is_held(-2.0), "{ray:?} from {base:?} passes");
    let walk: Vec<BlockHit> = blocks.take(STEPS).collect();
    // A start that rounds even in `f64` may fall on either side of a face.
    let is_exact = |axis: usize| {
        let (origin, step) =
            (f64::from(ray.origin[axis]), f64::from(ray.min) * f64::from(ray.direction[axis]));
        (origin + step) - origin == step && (origin + step) - step == origin
    };
    let is_judged = is_held(2.0 * STEPS as f64) && (0..3).all(is_exact);
    if is_judged && let Err(fault) = judge(&ray, base, &walk) {
        panic!("{fault}\n  {ray:?} from {base:?}: {walk:?}");
    }

    let (solid, limit) = (walk.get(input.below(STEPS)), input.below(STEPS));
    let expected = match walk.iter().take(limit).find(|&found| Some(found) == solid) {
        None if walk.len() > limit => Err(QueryError::Undecided),
        found => Ok(found.copied()),
    };
    let found =
        ray.first_block(base, limit, |block| solid.is_some_and(|solid| solid.block == block));
    assert_eq!(found, expected, "{ray:?} from {base:?}");
}
