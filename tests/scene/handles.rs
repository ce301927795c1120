//! What a scene takes, refuses and hands back.

use crampon::math::{Pose, Vector};
use crampon::ray::Ray;
use crampon::scene::{ALL_LAYERS, Block, Body, Handle, Item, Scene, Slot};
use crampon::shape::{Sphere, Support};
use crampon::{Error, QueryError};

fn ball<'a>(radius: f32, x: f32) -> Item<'a, Sphere> {
    Item::shape(Sphere { radius }.at([x, 0.0, 0.0]))
}

fn storage<'a, S: Copy>() -> ([Slot<'a, S>; 2], [Block; Scene::blocks_needed(2)]) {
    ([Slot::EMPTY; 2], [Block::ZERO; Scene::blocks_needed(2)])
}

#[test]
fn too_few_blocks_are_refused_with_the_number_needed() {
    let (mut slots, mut blocks) = storage::<Sphere>();
    let needed = blocks.len();
    assert_eq!(Scene::new(&mut slots, &mut blocks[1..]).err(), Some(Error::Capacity { needed }));
}

#[test]
fn a_refused_item_is_handed_back() {
    let (mut slots, mut blocks) = storage();
    let mut scene = Scene::new(&mut slots, &mut blocks).unwrap();
    assert_eq!(scene.insert(ball(-1.0, 0.0)).unwrap_err().error, QueryError::BadShape.into());
    assert_eq!(
        scene.insert(ball(1.0, f32::NAN)).unwrap_err().error,
        QueryError::BadPlacement.into()
    );
    for _ in 0..2 {
        scene.insert(ball(1.0, 0.0)).unwrap();
    }
    let refused = scene.insert(ball(7.0, 0.0)).unwrap_err();
    assert_eq!((refused.error, scene.len()), (Error::Capacity { needed: 3 }, 2));
    assert!(matches!(refused.item.body, Body::Shape(posed) if posed.shape.radius == 7.0));
}

#[test]
fn items_added_together_are_all_found_up_to_the_one_that_is_refused() {
    // More than the list of changed items holds, so that the tree must be built despite the refusal.
    const ROOM: usize = 200;
    let (mut slots, mut blocks) = ([Slot::EMPTY; ROOM], [Block::ZERO; Scene::blocks_needed(ROOM)]);
    let mut scene = Scene::new(&mut slots, &mut blocks).unwrap();
    let (mut balls, mut handles) = ((0..ROOM + 5).map(|x| ball(0.25, x as f32)), Vec::new());
    let refused = scene.insert_all(&mut balls, |handle| handles.push(handle)).unwrap_err();
    assert_eq!(refused.error, Error::Capacity { needed: ROOM + 1 });
    assert_eq!((handles.len(), balls.len()), (ROOM, 4));
    for (x, handle) in handles.into_iter().enumerate() {
        let down = Ray::new([x as f32, 5.0, 0.0], [0.0, -1.0, 0.0]);
        assert_eq!(scene.closest_hit(&down, ALL_LAYERS).unwrap().unwrap().handle, handle);
    }
}

#[test]
fn a_handle_names_nothing_once_its_item_is_gone_even_if_the_slot_is_used_again() {
    let (mut slots, mut blocks) = storage();
    let mut scene = Scene::new(&mut slots, &mut blocks).unwrap();
    let old = scene.insert(ball(1.0, 0.0)).unwrap();
    scene.remove(old).unwrap();
    let new = scene.insert(ball(2.0, 0.0)).unwrap();
    assert_eq!(old.index(), new.index());
    for stale in [old, Handle::default()] {
        let error = Some(Error::BadIndex { index: 0 });
        assert_eq!(scene.get(stale).err(), error);
        assert_eq!(scene.set_pose(stale, [1.0; 3]).err(), error);
        assert_eq!(scene.remove(stale).err(), error);
        assert_eq!(scene.replace(stale, ball(3.0, 0.0)).err().map(Error::from), error);
    }
    assert_eq!(scene.iter().map(|(handle, _)| handle).collect::<Vec<_>>(), [new]);
}

#[test]
fn one_bad_pose_stops_all_the_moves() {
    let (mut slots, mut blocks) = storage();
    let mut scene = Scene::new(&mut slots, &mut blocks).unwrap();
    let [a, b] = [0.0, 5.0].map(|x| scene.insert(ball(1.0, x)).unwrap());
    let refused = scene.set_poses([(a, [1.0; 3].into()), (b, [f32::INFINITY; 3].into())]);
    assert_eq!(refused, Err(QueryError::BadPlacement.into()));
    assert_eq!(scene.get(a).unwrap().pose(), Pose::IDENTITY);
}

#[test]
fn shapes_of_the_callers_own_types_mix_behind_references() {
    struct Rod;
    impl Support for Rod {
        fn support(&self, direction: Vector) -> Vector {
            Vector([0.0, 3f32.copysign(direction[1]), 0.0])
        }
    }
    let (mut slots, mut blocks) = storage::<&dyn Support>();
    let mut scene = Scene::new(&mut slots, &mut blocks).unwrap();
    let shapes: [&dyn Support; 2] = [&Rod, &Sphere { radius: 1.0 }];
    let [rod, ball] =
        shapes.map(|shape| scene.insert(Item::shape(shape.at([4.0, 0.0, 0.0]))).unwrap());
    let hit = |y: f32| scene.closest_hit(&Ray::new([0.0, y, 0.0], [1.0, 0.0, 0.0]), ALL_LAYERS);
    assert_eq!([2.0, 0.0].map(|y| hit(y).unwrap().unwrap().handle), [rod, ball]);
}
