//! The step of a game in two dimensions: a fast ball bounces among walls and breaks bricks.
//!
//! `cargo run --release --example game_2d` writes `game_2d.png`.

mod common;

use common::{GREY, Outcome, PALETTE, PAPER, Picture};
use crampon::convex::{Impact, Motion, OneToMany, contact_within};
use crampon::math::{Pose, Rotation, Vector};
use crampon::shape::{Capsule, Circle, Polygon, Posed, Rectangle, Shape, Support};
use crampon::{Batch, Error};

type Piece = Posed<Shape<'static, 2>, 2>;

const BALL: Circle = Circle { radius: 0.12 };
const HALF_COURT: [f32; 2] = [7.0, 4.4];

struct Game {
    /// The walls and bumpers, and then the bricks.
    pieces: Vec<Piece>,
    fixed: usize,
    ball: Vector<2>,
    /// The ball's move in one frame: more than its own width, and the walls have none.
    velocity: Vector<2>,
    /// Where the ball has turned.
    trail: Vec<Vector<2>>,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let [x, y] = HALF_COURT;
        let rectangle = |half: [f32; 2], at: [f32; 2]| Shape::from(Rectangle::new(half)).at(at);
        let mut pieces = vec![
            rectangle([0.0, y], [-x, 0.0]),
            rectangle([0.0, y], [x, 0.0]),
            rectangle([x, 0.0], [0.0, -y]),
            rectangle([x, 0.0], [0.0, y]),
            Shape::from(Circle { radius: 0.8 }).at([-4.0, -1.5]),
            Shape::from(Polygon::new(&[[-1.0, -0.6], [1.0, -0.6], [0.2, 0.9]])?).at([4.0, -1.5]),
            Shape::from(Capsule { radius: 0.25, half_height: 1.0 })
                .at(Pose::new([0.0, -2.5], Rotation::from_angle(1.3))),
        ];
        let fixed = pieces.len();
        let place = |brick: u8| [f32::from(brick % 12) - 5.5, 1.5 + 0.5 * f32::from(brick / 12)];
        pieces.extend((0..60).map(|brick| rectangle([0.46, 0.21], place(brick))));
        Ok(Self {
            pieces,
            fixed,
            ball: Vector::ZERO,
            velocity: Vector([0.31, -0.23]),
            trail: vec![Vector::ZERO],
        })
    }

    /// The first piece that the ball runs into. One that it touches and is leaving does not count.
    fn first_impact(&self, motion: Vector<2>) -> Result<Option<(usize, Impact<2>)>, Error> {
        let motions = vec![[motion.into(), Motion::NONE]; self.pieces.len()];
        let mut answers = vec![Ok(None); self.pieces.len()];
        Batch::new().sweep(
            &OneToMany(&BALL.at(self.ball), &self.pieces),
            &motions,
            &mut answers,
        )?;
        let answers = answers.into_iter().collect::<Result<Vec<Option<Impact<2>>>, _>>()?;
        let impacts =
            answers.into_iter().enumerate().filter_map(|(piece, found)| Some((piece, found?)));
        Ok(impacts
            .filter(|(_, impact)| impact.contact.normal.dot(motion) > 0.0)
            .min_by(|a, b| a.1.time.total_cmp(&b.1.time)))
    }

    fn step(&mut self) -> Result<(), Error> {
        let mut left = 1.0;
        for _ in 0..8 {
            let motion = self.velocity * left;
            let Some((piece, Impact { time, contact, .. })) = self.first_impact(motion)? else {
                self.ball += motion;
                break;
            };
            (self.ball, left) = (self.ball + motion * time, left * (1.0 - time));
            self.velocity -= contact.normal * (2.0 * contact.normal.dot(self.velocity));
            self.trail.push(self.ball);
            if piece >= self.fixed {
                self.pieces.remove(piece);
            }
        }
        Ok(())
    }

    fn draw(&self) -> Outcome {
        const ZOOM: f32 = 4.7;
        let boxes = self.pieces.iter().map(Piece::bounds).collect::<Result<Vec<_>, _>>()?;
        let mut picture = Picture::paint(|place| {
            let pen = Circle { radius: 0.02 }.at(place * ZOOM);
            let around = pen.bounds()?;
            for (number, piece) in self.pieces.iter().enumerate() {
                if boxes[number].overlaps(around) && contact_within(piece, &pen, 0.0)?.is_some() {
                    let row = (2.0 * piece.pose.position[1]) as usize % PALETTE.len();
                    return Ok(if number < self.fixed {
                        GREY.map(|part| 0.5 * part)
                    } else {
                        PALETTE[row]
                    });
                }
            }
            Ok(if (place * ZOOM - self.ball).length() < BALL.radius { [0.0; 3] } else { PAPER })
        })?;
        let corners: Vec<_> = self.trail.iter().chain([&self.ball]).collect();
        for leg in corners.windows(2).rev().take(25) {
            for step in 0..60u8 {
                picture
                    .dot((*leg[0] + (*leg[1] - *leg[0]) * (f32::from(step) / 60.0)) / ZOOM, GREY);
            }
        }
        picture.save("game_2d.png")
    }
}

fn main() -> Outcome {
    let mut game = Game::new()?;
    let speed = game.velocity.length();
    for frame in 0..20_000 {
        game.step()?;
        assert!(
            (0..2).all(|axis| game.ball[axis].abs() < HALF_COURT[axis]),
            "the ball must stay in"
        );
        for piece in &game.pieces {
            assert_eq!(
                contact_within(piece, &BALL.at(game.ball), -1e-3)?,
                None,
                "it must not sink in"
            );
        }
        if frame == 700 {
            game.draw()?;
        }
    }
    let bricks = game.pieces.len() - game.fixed;
    println!("{} bounces in 20,000 frames left {bricks} of 60 bricks", game.trail.len() - 1);
    assert!(bricks == 0 && (game.velocity.length() / speed - 1.0).abs() < 1e-3);
    Ok(())
}
