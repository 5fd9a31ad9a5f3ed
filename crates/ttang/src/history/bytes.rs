//! The envelope of saves and changes, and the plain values inside it.
//!
//! It is seven magic bytes, a version byte, the contents, and a 64-bit checksum of all that.

use self::BytesError::Damaged;
use super::digest;
use crate::pixels::Rgba;

/// Why bytes could not be read or written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum BytesError {
    #[error("the bytes are not {0}")]
    Format(&'static str),
    #[error("the bytes are in format version {found}, and this ttang reads up to version {newest}")]
    Version { found: u8, newest: u8 },
    #[error("the bytes are damaged or cut short")]
    Damaged,
    #[error("there is not enough memory")]
    Memory,
}

/// What some bytes hold.
pub(crate) struct Kind {
    pub(crate) magic: &'static [u8; 7],
    pub(crate) name: &'static str,
    /// Versions from 1 up to this are read.
    pub(crate) newest: u8,
}

pub(crate) struct Writer {
    bytes: Vec<u8>,
    out_of_memory: bool,
}

impl Writer {
    pub(crate) fn new(kind: &Kind, version: u8) -> Self {
        Self { bytes: [&kind.magic[..], &[version]].concat(), out_of_memory: false }
    }

    pub(crate) fn finish(mut self) -> Result<Vec<u8>, BytesError> {
        self.word(digest::of_bytes(&self.bytes));
        if self.out_of_memory { Err(BytesError::Memory) } else { Ok(self.bytes) }
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.out_of_memory |= self.bytes.try_reserve(bytes.len()).is_err();
        if !self.out_of_memory {
            self.bytes.extend_from_slice(bytes);
        }
    }

    pub(crate) fn word(&mut self, word: u64) {
        self.bytes(&word.to_le_bytes());
    }

    /// LEB128: seven bits a byte, lowest first, with the top bit set on all but the last.
    pub(crate) fn numbers(&mut self, numbers: &[u32]) {
        for &(mut number) in numbers {
            while number > 127 {
                self.bytes(&[number as u8 | 128]);
                number >>= 7;
            }
            self.bytes(&[number as u8]);
        }
    }

    /// Zigzag: 0, −1, 1, −2… are written as the numbers 0, 1, 2, 3…
    pub(crate) fn signed(&mut self, numbers: &[i32]) {
        numbers.iter().for_each(|&number| self.numbers(&[(number << 1 ^ number >> 31) as u32]));
    }

    /// Runs, each `2 * length` and that many pixels, or `2 * length + 1` and one pixel to repeat.
    pub(crate) fn pixels(&mut self, mut pixels: &[Rgba]) {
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

pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    pub(crate) version: u8,
}

impl<'a> Reader<'a> {
    pub(crate) fn open(bytes: &'a [u8], kind: &Kind) -> Result<Self, BytesError> {
        let &version = bytes.strip_prefix(kind.magic).ok_or(BytesError::Format(kind.name))?.first().ok_or(Damaged)?;
        if !(1..=kind.newest).contains(&version) {
            return Err(BytesError::Version { found: version, newest: kind.newest });
        }
        let (checked, checksum) = bytes.split_last_chunk().ok_or(Damaged)?;
        let contents =
            checked.get(kind.magic.len() + 1..).filter(|_| digest::of_bytes(checked).to_le_bytes() == *checksum);
        contents.map(|rest| Self { rest, version }).ok_or(Damaged)
    }

    pub(crate) fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8], BytesError> {
        self.rest.split_off(..count).ok_or(Damaged)
    }

    pub(crate) fn word(&mut self) -> Result<u64, BytesError> {
        self.bytes(8).map(bytemuck::pod_read_unaligned).map(u64::from_le_bytes)
    }

    pub(crate) fn number(&mut self) -> Result<u32, BytesError> {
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

    pub(crate) fn numbers<const N: usize>(&mut self) -> Result<[u32; N], BytesError> {
        let mut numbers = [0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    pub(crate) fn signed(&mut self) -> Result<i32, BytesError> {
        self.number().map(|number| (number >> 1) as i32 ^ -((number & 1) as i32))
    }

    pub(crate) fn pixels(&mut self, mut pixels: &mut [Rgba]) -> Result<(), BytesError> {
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
