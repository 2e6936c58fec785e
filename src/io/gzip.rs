//! Writes gzip on all threads, which matters for a phrase table of several gigabytes.
//!
//! A gzip file may consist of several *members*, each a complete gzip stream, and every reader joins them.
//! So the data is cut into chunks, the thread pool compresses each into a member while the caller writes
//! on, and the members are written out in order.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, channel};

use libdeflater::{CompressionLvl, Compressor};
use rayon::Yield;

/// Each member but the last holds this many uncompressed bytes. It is fixed, so the output is the same at any
/// thread count.
const CHUNK_BYTES: usize = 1 << 18;
/// At most this many members for each thread stay pending. Beyond that, the writer waits for the oldest,
/// which bounds its memory.
const PENDING_MEMBERS_PER_THREAD: usize = 8;
/// At this level, tables come out a tenth larger than gzip makes them, in a sixth of its time. At level 1
/// they are a sixth larger than gzip's. The levels are libdeflate's, from 1 (fastest) to 12.
const COMPRESSION_LEVEL: i32 = 2;

/// A member that the thread pool is compressing.
type PendingMember = Receiver<io::Result<Vec<u8>>>;

/// Compresses what is written to it into `sink`. The data is complete only after [`GzipWriter::finish`].
pub struct GzipWriter<W> {
    sink: W,
    /// The bytes for the next member.
    chunk: Vec<u8>,
    /// The members that are not yet in `sink`, oldest first.
    pending: VecDeque<PendingMember>,
}

impl<W: Write> GzipWriter<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, chunk: Vec::new(), pending: VecDeque::new() }
    }

    /// Writes out the rest, and returns the sink.
    pub fn finish(mut self) -> io::Result<W> {
        // The chunk is empty only if nothing was written. It still becomes a member, since a file of no bytes
        // is not valid gzip.
        self.start_member();
        self.write_members(0)?;
        Ok(self.sink)
    }

    fn start_member(&mut self) {
        let chunk = std::mem::replace(&mut self.chunk, Vec::with_capacity(CHUNK_BYTES));
        self.pending.push_back(compress_in_background(chunk));
    }

    /// Writes the oldest members to the sink, until at most `max_pending` are left.
    fn write_members(&mut self, max_pending: usize) -> io::Result<()> {
        let excess = self.pending.len().saturating_sub(max_pending);
        for member in self.pending.drain(..excess) {
            self.sink.write_all(&wait_for(&member)?)?;
        }
        Ok(())
    }
}

impl<W: Write> Write for GzipWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.chunk.len() == CHUNK_BYTES {
            self.start_member();
            self.write_members(PENDING_MEMBERS_PER_THREAD * rayon::current_num_threads())?;
        }
        let count = bytes.len().min(CHUNK_BYTES - self.chunk.len());
        self.chunk.extend_from_slice(&bytes[..count]);
        Ok(count)
    }

    /// Does nothing, because ending a member early would change the output.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn compress_in_background(chunk: Vec<u8>) -> PendingMember {
    let (sender, receiver) = channel();
    // Sending fails only if the writer was dropped, and then nobody needs the member.
    rayon::spawn_fifo(move || _ = sender.send(compress(&chunk)));
    receiver
}

fn wait_for(member: &PendingMember) -> io::Result<Vec<u8>> {
    loop {
        if let Ok(compressed) = member.try_recv() {
            return compressed;
        }
        // A caller that is a thread of the pool must run the pool's waiting tasks, since it may be the only
        // thread. It blocks only once no task is waiting. Any other caller blocks at once.
        if rayon::yield_now() != Some(Yield::Executed) {
            return member.recv().map_err(io::Error::other)?;
        }
    }
}

fn compress(chunk: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = Compressor::new(CompressionLvl::new(COMPRESSION_LEVEL).unwrap_or_default());
    let mut member = vec![0; compressor.gzip_compress_bound(chunk.len())];
    let length = compressor.gzip_compress(chunk, &mut member).map_err(io::Error::other)?;
    member.truncate(length);
    Ok(member)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn data_of_any_length_can_be_decompressed() {
        for length in [0, 1, CHUNK_BYTES, 41 * CHUNK_BYTES + 5] {
            let plain: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
            let mut writer = GzipWriter::new(Vec::new());
            for piece in plain.chunks(70_001) {
                writer.write_all(piece).unwrap();
            }
            let compressed = writer.finish().unwrap();
            let mut decompressed = Vec::new();
            flate2::read::MultiGzDecoder::new(&compressed[..]).read_to_end(&mut decompressed).unwrap();
            assert!(decompressed == plain);
        }
    }
}
