//! The envelope and the plain values inside it.

use crate::pixels::Rgba;
use crate::terrain::TerrainError::{self, Damaged};
use crate::terrain::digest;

const VERSION: u8 = 1;

/// What some bytes hold.
pub(super) struct Kind {
    pub(super) magic: &'static [u8; 7],
    pub(super) name: &'static str,
}

pub(super) struct Writer {
    bytes: Vec<u8>,
    out_of_memory: bool,
}

impl Writer {
    pub(super) fn new(kind: &Kind) -> Self {
        Self { bytes: [&kind.magic[..], &[VERSION]].concat(), out_of_memory: false }
    }

    pub(super) fn finish(mut self) -> Result<Vec<u8>, TerrainError> {
        self.word(digest::of_bytes(&self.bytes));
        if self.out_of_memory { Err(TerrainError::Memory) } else { Ok(self.bytes) }
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.out_of_memory |= self.bytes.try_reserve(bytes.len()).is_err();
        if !self.out_of_memory {
            self.bytes.extend_from_slice(bytes);
        }
    }

    pub(super) fn word(&mut self, word: u64) {
        self.bytes(&word.to_le_bytes());
    }

    /// Seven bits a byte, lowest first, with the top bit set on all but the last.
    pub(super) fn numbers(&mut self, numbers: &[u32]) {
        for &(mut number) in numbers {
            while number > 127 {
                self.bytes(&[number as u8 | 128]);
                number >>= 7;
            }
            self.bytes(&[number as u8]);
        }
    }

    /// Runs, each `2 * length` and that many pixels, or `2 * length + 1` and one pixel to repeat.
    pub(super) fn pixels(&mut self, mut pixels: &[Rgba]) {
        while let Some(first) = pixels.first() {
            let repeats = pixels.iter().take_while(|&pixel| pixel == first).count();
            let (length, stored) = if repeats > 1 {
                (repeats, 1)
            } else {
                let varied = pixels.windows(2).position(|pair| pair[0] == pair[1]).unwrap_or(pixels.len());
                (varied, varied)
            };
            self.numbers(&[2 * length as u32 + u32::from(repeats > 1)]);
            self.bytes(bytemuck::cast_slice(&pixels[..stored]));
            pixels = &pixels[length..];
        }
    }
}

pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub(super) fn open(bytes: &'a [u8], kind: &Kind) -> Result<Self, TerrainError> {
        match bytes.strip_prefix(kind.magic).ok_or(TerrainError::Format(kind.name))?.first() {
            Some(&VERSION) => {}
            Some(&version) => return Err(TerrainError::Version(version)),
            None => return Err(Damaged),
        }
        let (checked, checksum) = bytes.split_last_chunk().ok_or(Damaged)?;
        let contents =
            checked.get(kind.magic.len() + 1..).filter(|_| digest::of_bytes(checked).to_le_bytes() == *checksum);
        contents.map(Self).ok_or(Damaged)
    }

    pub(super) fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8], TerrainError> {
        self.0.split_off(..count).ok_or(Damaged)
    }

    pub(super) fn word(&mut self) -> Result<u64, TerrainError> {
        self.bytes(8).map(bytemuck::pod_read_unaligned).map(u64::from_le_bytes)
    }

    pub(super) fn number(&mut self) -> Result<u32, TerrainError> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.bytes(1)?[0];
            number |= u32::from(byte & 127) << shift;
            if byte < 128 {
                return Ok(number);
            }
        }
        Err(Damaged)
    }

    pub(super) fn pixels(&mut self, mut pixels: &mut [Rgba]) -> Result<(), TerrainError> {
        while !pixels.is_empty() {
            let header = self.number()? as usize;
            let run = pixels.split_off_mut(..header / 2).ok_or(Damaged)?;
            if header % 2 == 1 {
                run.fill(bytemuck::pod_read_unaligned(self.bytes(4)?));
            } else {
                run.copy_from_slice(bytemuck::cast_slice(self.bytes(4 * run.len())?));
            }
        }
        Ok(())
    }
}
