//! A picture that is read from top to bottom, and drawn only as it is read.

use std::{borrow::Cow, io};

use crate::{Framebuffer, Size};

/// About this many pixels make a band, 32 MB, so a poster needs little more memory than a 4K frame,
/// which is one band.
const BAND_PIXELS: u32 = 1 << 23;
/// Bands end where the renderer's tiles and JPEG's blocks do.
const ROW_MULTIPLE: u32 = 256;

/// Draws the rows that a framebuffer holds.
type Draw<'a> = Box<dyn FnMut(&mut Framebuffer) -> io::Result<()> + 'a>;

pub struct Bands<'a> {
    current: Cow<'a, Framebuffer>,
    draw: Draw<'a>,
}

impl<'a> Bands<'a> {
    /// A finished picture, as one band.
    pub fn whole(picture: &'a Framebuffer) -> Self {
        assert_eq!(picture.rows(), 0..picture.size().height(), "the picture is only a band");
        Self { current: Cow::Borrowed(picture), draw: Box::new(|_| Ok(())) }
    }

    /// Draws the first band.
    pub fn drawn(size: Size, mut draw: Draw<'a>) -> io::Result<Self> {
        let rows = (BAND_PIXELS / size.width()).next_multiple_of(ROW_MULTIPLE);
        let mut first = Framebuffer::band(size, 0..rows.min(size.height()));
        draw(&mut first)?;
        Ok(Self { current: Cow::Owned(first), draw })
    }

    pub fn size(&self) -> Size {
        self.current.size()
    }

    /// A row's pixels. It must not lie above the band of the last one asked for.
    #[inline]
    pub fn row(&mut self, y: u32) -> io::Result<&[u32]> {
        while y >= self.current.rows().end {
            let band = self.current.to_mut();
            band.move_down();
            (self.draw)(band)?;
        }
        let width = self.size().width() as usize;
        Ok(&self.current.pixels()[(y - self.current.rows().start) as usize * width..][..width])
    }
}
