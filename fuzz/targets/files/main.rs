//! The command's parsers. A file that is written here, in any of its dialects, reads back as what was written;
//! a damaged file, or any bytes at all, is refused or reads as something whole, however it is cut into reads.

#![no_main]

#[expect(dead_code, reason = "the command also writes files and messages")]
#[path = "../../../src/bin/crampon/formats/mod.rs"]
mod formats;
mod meshes;
mod pairs;
mod rays;

use std::fmt::{Debug, LowerExp};
use std::io::{self, Read};

use crampon_fuzz::Input;

/// One kind of file.
trait Format {
    type Content: Debug + PartialEq;

    /// Any bytes give a fault or whole content. They arrive at most `piece` at a time.
    fn read(bytes: &[u8], piece: usize) -> formats::Result<Self::Content>;

    /// A good file, and its content.
    fn write(input: &mut Input) -> (Vec<u8>, Self::Content);
}

/// A pipe that gives few bytes at a time.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1 as u64).read(buffer)
    }
}

fn finite(input: &mut Input) -> f32 {
    let number = input.number() * input.scale();
    Some(input.spoil(number)).filter(|number| number.is_finite()).unwrap_or(number)
}

/// Any of the texts that read back as this very number, in its own type.
fn spell(input: &mut Input, number: impl Debug + LowerExp) -> String {
    match input.below(4) {
        0 => format!("{number:e}"),
        1 => format!("{number:.18e}").to_uppercase(),
        _ => format!("{number:?}"),
    }
}

/// Text as some platform saves it.
fn save(input: &mut Input, lines: &[String]) -> Vec<u8> {
    let end = input.pick(["\n", "\n", "\r\n", "\r"]);
    let text = lines.join(end) + input.pick([end, ""]);
    let marked = format!("\u{feff}{text}");
    match input.below(8) {
        0 => marked.into_bytes(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}

fn damage(input: &mut Input, file: &mut Vec<u8>) {
    const WORDS: &str = "0 -1 nan inf 1e39 4294967296 18446744073709551615 -9223372036854775808 \
        99999999 , ; \" # \\ / [ ( { \n \r \t \0 é \u{feff} f v solid facet list double int tmax far";
    for _ in 0..=input.below(4) {
        let (at, words) = (input.below(file.len() + 1), WORDS.split(' ').collect::<Vec<_>>());
        let word = file[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let end = file.len().min(at + input.pick([0, 1, word, word, 40, file.len()]));
        let other = file[input.below(at + 1)..at].to_vec();
        let new = match input.below(5) {
            0 => Vec::new(),
            1 => vec![input.byte()],
            2 => other,
            _ => words[input.below(words.len())].into(),
        };
        file.splice(at..end, new);
    }
}

fn check<F: Format>(input: &mut Input, raw: &[u8]) {
    let (mode, piece) = (input.below(4), input.pick([61, 256]));
    let (mut file, content) = F::write(input);
    match mode {
        0 => {
            let found = F::read(&file, piece).map_err(|fault| fault.cause);
            return assert_eq!(found, Ok(content), "\n  {}", file.escape_ascii());
        }
        1 => file = raw.to_vec(),
        _ => damage(input, &mut file),
    }
    let [whole, cut] = [usize::MAX, piece]
        .map(|piece| F::read(&file, piece).map_err(|fault| (fault.line, fault.cause)));
    assert_eq!(whole, cut, "\n  {}", file.escape_ascii());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input::new(bytes);
    let checks = [
        check::<meshes::Obj>,
        check::<meshes::Stl>,
        check::<meshes::Ply>,
        check::<rays::Table>,
        check::<rays::Npy>,
        check::<pairs::Pairs>,
    ];
    // The first bytes have made the choices.
    input.pick(checks)(input, bytes.get(6..).unwrap_or_default());
    meshes::concave_faces_keep_their_shape(input);
});
