//! Layouts for the tests of copies and casts, and a naive model of what they hold.

use core::cell::RefCell;
use std::vec;
use std::vec::Vec;

use fastrand::Rng;

use super::Elements;

/// No source has this byte, so it shows what was never written.
pub(crate) const UNWRITTEN: u8 = 0xa5;

std::thread_local! {
    /// The address of a source, and for each byte of it the number of readable bytes before that one.
    static READABLE: RefCell<Option<(usize, Vec<u32>)>> = const { RefCell::new(None) };
}

/// Fails if a kernel reads what the source of this thread's [`Case::with_source`] does not allow.
pub(super) fn audit(address: *const u8, bytes: usize) {
    READABLE.with_borrow(|readable| {
        let Some((start, before)) = readable else { return };
        let offset = address.addr().wrapping_sub(*start);
        let inside = offset < before.len() && offset + bytes < before.len();
        assert!(inside, "a read leaves the source");
        assert_eq!(before[offset + bytes] - before[offset], bytes as u32, "a read touches a gap");
    });
}

#[derive(Debug)]
pub(crate) struct Case {
    pub(crate) shape: Vec<i64>,
    pub(crate) strides: Vec<i64>,
    pub(crate) item: usize,
    pub(crate) private_gaps: bool,
}

impl Case {
    pub(crate) fn new(shape: &[i64], strides: &[i64], item: usize) -> Self {
        Self { shape: shape.to_vec(), strides: strides.to_vec(), item, private_gaps: false }
    }

    /// A view of a dense array: permuted, and now and then flipped, stepped, cropped, broadcast or
    /// overlapping.
    pub(crate) fn random(random: &mut Rng, items: &[usize]) -> Self {
        let mut axes = Vec::new();
        let (mut dense, mut room) = (1, 3000);
        for _ in 0..one_of(random, &[1, 2, 2, 2, 3, 3, 4, 7]) {
            let longest = one_of(random, &[4, 4, 4, 20, 80, 80, 600]);
            let len = random.i64(1..=longest.min(room));
            room /= len;
            let step = random.i64(2..6);
            let (stride, span) = match random.u8(..16) {
                0..=2 => (-dense, len),
                3 => (step * dense, step * len),
                4 => (dense, len + 1),
                5 => (0, 1),
                6 => (random.i64(-4..=4), len),
                _ => (dense, len),
            };
            dense *= span;
            axes.insert(random.u8(..=axes.len() as u8).into(), (len, stride));
        }
        let (shape, strides) = axes.into_iter().unzip();
        Self { shape, strides, item: one_of(random, items), private_gaps: random.bool() }
    }

    /// Lines of pixels with a few channels, at any small steps, and with the channels first or last.
    pub(super) fn random_image(random: &mut Rng, items: &[usize]) -> Self {
        let (pixels, channels) = (random.i64(30..150), random.i64(1..=4));
        let step = one_of(random, &[1, channels, channels, channels + 1, 2 * channels, 0]);
        let line = pixels * step + random.i64(0..2);
        let channel_step = one_of(random, &[1, 1, 1, 0, 2, 4 * line]);
        let mut axes = [(4, line), (pixels, step), (channels, channel_step)];
        axes.rotate_right(random.bool().into());
        let sign = |(len, stride): (i64, i64)| (len, stride * one_of(random, &[1, 1, -1]));
        let (shape, strides) = axes.map(sign).into_iter().unzip();
        Self { shape, strides, item: one_of(random, items), private_gaps: random.bool() }
    }

    pub(crate) fn at(&self, first: *const u8) -> Elements<'_> {
        let Self { shape, strides, item, private_gaps } = self;
        Elements { first, shape, strides, item: *item, private_gaps: *private_gaps }
    }

    /// The byte offset of each element, in row-major order.
    fn offsets(&self) -> Vec<isize> {
        let mut offsets = vec![0];
        for (&len, &stride) in self.shape.iter().zip(&self.strides) {
            let step = move |i| (i * stride) as isize * self.item as isize;
            offsets =
                offsets.iter().flat_map(|base| (0..len).map(move |i| base + step(i))).collect();
        }
        offsets
    }

    /// Gives `work` a readable source of random bytes, and its elements in row-major order. The source
    /// ends with its allocation, so a sanitizer sees a stray read too.
    pub(crate) fn with_source(&self, random: &mut Rng, work: impl FnOnce(&Elements<'_>, &[u8])) {
        let (offsets, lowest) = (self.offsets(), one_of(random, &[0, 0, 1, 3]));
        let first = lowest as isize - offsets.iter().min().unwrap();
        let mut source = vec![0; (first + offsets.iter().max().unwrap()) as usize + self.item];
        random.fill(&mut source);
        let mut readable = vec![!self.private_gaps; source.len()];
        readable[..lowest].fill(false);
        let mut elements = Vec::new();
        for offset in offsets {
            for at in (first + offset) as usize..(first + offset) as usize + self.item {
                source[at] ^= u8::from(source[at] == UNWRITTEN);
                readable[at] = true;
                elements.push(source[at]);
            }
        }
        let mut before = vec![0; source.len() + 1];
        for at in 0..source.len() {
            before[at + 1] = before[at] + u32::from(readable[at]);
        }
        READABLE.set(Some((source.as_ptr().addr(), before)));
        work(&self.at(source.as_ptr().wrapping_offset(first)), &elements);
        READABLE.set(None);
    }

    /// Checks that `write` puts `expected` at an address of any alignment, and nothing beside it.
    #[track_caller]
    pub(crate) fn assert_writes(
        &self,
        random: &mut Rng,
        expected: &[u8],
        write: impl FnOnce(*mut u8),
    ) {
        let (start, spare) = if random.bool() { (0, 0) } else { (random.u8(..64).into(), 64) };
        let mut output = vec![UNWRITTEN; start + expected.len() + spare];
        write(output[start..].as_mut_ptr());
        let (before, rest) = output.split_at(start);
        let (written, after) = rest.split_at(expected.len());
        assert!(written == expected, "{self:?}");
        assert!(before.iter().chain(after).all(|&byte| byte == UNWRITTEN), "{self:?}");
    }
}

fn one_of<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.u8(..choices.len() as u8) as usize]
}
