//! Parallel gzip: each piece becomes a member of its own, which every gzip reader joins.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, channel};

use libdeflater::{CompressionLvl, Compressor};
use rayon::Yield;

/// Fixed, so that the output is the same at any thread count.
const MEMBER_BYTES: usize = 1 << 18;
const MEMBERS_PER_THREAD: usize = 8;

pub struct GzipWriter<W> {
    sink: W,
    piece: Vec<u8>,
    /// Other threads compress these while the caller writes on.
    members: VecDeque<Receiver<io::Result<Vec<u8>>>>,
}

impl<W: Write> GzipWriter<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, piece: Vec::new(), members: VecDeque::new() }
    }

    /// The last piece becomes a member even if it is empty, since a file of no bytes is not valid gzip.
    pub fn finish(mut self) -> io::Result<W> {
        self.hand_over();
        self.write_all_but(0).map(|()| self.sink)
    }

    fn hand_over(&mut self) {
        let piece = std::mem::replace(&mut self.piece, Vec::with_capacity(MEMBER_BYTES));
        let (sender, receiver) = channel();
        rayon::spawn_fifo(move || _ = sender.send(member(&piece)));
        self.members.push_back(receiver);
    }

    fn write_all_but(&mut self, kept: usize) -> io::Result<()> {
        for member in self.members.drain(..self.members.len().saturating_sub(kept)) {
            let packed = loop {
                match member.try_recv() {
                    Ok(packed) => break packed,
                    // A thread of the pool must help: it may be the only one.
                    Err(_) if rayon::yield_now() == Some(Yield::Executed) => {}
                    Err(_) => break member.recv().map_err(io::Error::other)?,
                }
            };
            self.sink.write_all(&packed?)?;
        }
        Ok(())
    }
}

impl<W: Write> Write for GzipWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.piece.len() == MEMBER_BYTES {
            self.hand_over();
            self.write_all_but(MEMBERS_PER_THREAD * rayon::current_num_threads())?;
        }
        let taken = bytes.len().min(MEMBER_BYTES - self.piece.len());
        self.piece.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn member(bytes: &[u8]) -> io::Result<Vec<u8>> {
    // Tables come out a tenth larger than gzip makes them, in a sixth of its time. Level 1 is a sixth larger.
    let mut compressor = Compressor::new(CompressionLvl::new(2).unwrap_or_default());
    let mut packed = vec![0; compressor.gzip_compress_bound(bytes.len())];
    let length = compressor.gzip_compress(bytes, &mut packed).map_err(io::Error::other)?;
    packed.truncate(length);
    Ok(packed)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn any_length_comes_back() {
        for length in [0, 1, MEMBER_BYTES, 41 * MEMBER_BYTES + 5] {
            let plain: Vec<u8> = (0..length).map(|at| (at % 251) as u8).collect();
            let mut writer = GzipWriter::new(Vec::new());
            plain.chunks(70_001).for_each(|piece| writer.write_all(piece).unwrap());
            let packed = writer.finish().unwrap();
            let mut back = Vec::new();
            flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut back).unwrap();
            assert!(back == plain);
        }
    }
}
