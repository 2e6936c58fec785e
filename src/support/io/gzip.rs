//! Parallel gzip: each piece becomes a member of its own, which every gzip reader joins.

use std::io::{self, Write};

use libdeflater::{CompressionLvl, Compressor};
use rayon::prelude::*;

/// Fixed, so that the output is the same at any thread count.
const MEMBER_BYTES: usize = 1 << 18;
const MEMBERS_PER_THREAD: usize = 12;

pub struct GzipWriter<W> {
    sink: W,
    pending: Vec<u8>,
    is_started: bool,
}

impl<W: Write> GzipWriter<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, pending: Vec::new(), is_started: false }
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.compress(self.pending.len())?;
        if !self.is_started {
            // A file of no bytes is not valid gzip.
            self.sink.write_all(&member(&[])?)?;
        }
        Ok(self.sink)
    }

    fn compress(&mut self, length: usize) -> io::Result<()> {
        let members: Vec<_> =
            self.pending[..length].par_chunks(MEMBER_BYTES).with_max_len(1).map(member).collect();
        for member in members {
            self.sink.write_all(&member?)?;
            self.is_started = true;
        }
        self.pending.drain(..length);
        Ok(())
    }
}

impl<W: Write> Write for GzipWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(bytes);
        let members = self.pending.len() / MEMBER_BYTES;
        if members >= MEMBERS_PER_THREAD && members >= MEMBERS_PER_THREAD * rayon::current_num_threads() {
            self.compress(members * MEMBER_BYTES)?;
        }
        Ok(bytes.len())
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
