//! Blocks of input answered on every core and written in order, in constant memory.

use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};

use crate::formats::{self, Fault, memory};
use crate::output::Output;
use crate::threads;

/// Blocks in flight for each thread: enough that one slow block does not stop the others.
const WINDOW: usize = 4;

/// What a thread needs for blocks of the usual size, with the answers that wait to be written.
const WORKING_BYTES: usize = 8 << 20;
/// A larger block holds a long line. Its worst case is a hull, where `[0,0,0],` becomes three `f64` in a
/// `Vec` that is half full.
const USUAL_BLOCK_BYTES: usize = 512 << 10;
const BYTES_PER_BLOCK_BYTE: usize = 8;

/// The output for one block. If the block has a fault, it is the output for the rows before that.
#[derive(Default)]
pub struct Answers {
    pub bytes: Vec<u8>,
    pub count: usize,
}

/// Answers every block and returns the number of answers. Each thread gives `work` the same buffers
/// every time. `name` is the input's, for messages.
///
/// The threads are not joined: after a failure one may be waiting for input that never comes.
pub fn answer<Block: AsRef<[u8]>, Buffers: Default>(
    name: &str,
    blocks: impl Iterator<Item = formats::Result<Block>> + Send + 'static,
    work: impl Fn(Block, &mut Buffers, &mut Answers) -> formats::Result<()> + Send + Sync + 'static,
    output: &mut Output,
) -> anyhow::Result<u64> {
    threads::start(WORKING_BYTES)?;
    let blocks = blocks.map(|block| block.and_then(ensure_room));
    // Whoever takes a block queues a slot for its answers under the same lock, which fixes the order.
    type Slot = Receiver<(Answers, Option<Fault>)>;
    let (queue, slots) = sync_channel::<Slot>(WINDOW * rayon::current_num_threads());
    let source = Mutex::new(Some((blocks, queue)));
    let take = move || {
        let mut source = source.lock().ok()?;
        let (mut blocks, queue) = source.take()?;
        let (block, (reply, slot)) = (blocks.next()?, sync_channel(1));
        queue.send(slot).ok()?;
        *source = block.is_ok().then_some((blocks, queue));
        Some((block, reply))
    };
    // Fresh buffers would each be paged in again.
    let spare = Arc::new(Mutex::new(Vec::new()));
    let used = Arc::clone(&spare);
    rayon::spawn_broadcast(move |_| {
        let mut buffers = Buffers::default();
        while let Some((block, reply)) = take() {
            let bytes = spare.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
            let mut answers = Answers { bytes, count: 0 };
            let fault = block.and_then(|block| work(block, &mut buffers, &mut answers)).err();
            if reply.send((answers, fault)).is_err() {
                break;
            }
        }
    });
    let mut total = 0;
    for slot in slots {
        let (Answers { mut bytes, count }, fault) = slot.recv()?;
        output.write(&bytes)?;
        if let Some(fault) = fault {
            return Err(fault.in_file(name));
        }
        total += count as u64;
        bytes.clear();
        if let Ok(mut spare) = used.lock() {
            spare.push(bytes);
        }
    }
    Ok(total)
}

/// Passes a block on if there is room to work on it, while every other thread has one as large.
fn ensure_room<Block: AsRef<[u8]>>(block: Block) -> formats::Result<Block> {
    let bytes = block.as_ref().len();
    if bytes > USUAL_BLOCK_BYTES {
        let factor = BYTES_PER_BLOCK_BYTE * rayon::current_num_threads();
        memory::ensure_room(bytes.saturating_mul(factor))?;
    }
    Ok(block)
}

/// Appends the shortest text that reads back as the same `f32`. Zero has no sign.
#[inline]
pub fn write_number(number: f32, bytes: &mut Vec<u8>) {
    let mut digits = zmij::Buffer::new();
    let text = if number.is_nan() { "nan" } else { digits.format(number + 0.0) };
    bytes.extend_from_slice(text.as_bytes());
}
