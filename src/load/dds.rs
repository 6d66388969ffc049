//! DirectDraw Surface images. The `image` crate's own reader drops BC1's alpha, and refuses
//! uncompressed files and sizes that are no multiple of four.

use ddsfile::{Dds, DxgiFormat, FourCC};
use image::RgbaImage;

use super::{Cause, images::check_size};

pub(super) const SIGNATURE: &[u8] = b"DDS ";

/// Decodes one 4×4 block into RGBA rows a given number of bytes apart.
type BlockDecoder = fn(&[u8], &mut [u8], usize);

enum Layout {
    Blocks {
        bytes: usize,
        decode: BlockDecoder,
    },
    /// Each texel is a little-endian word, with a mask for red, green, blue and alpha.
    Masked {
        bytes: usize,
        masks: [u32; 4],
    },
}

/// The largest mip level.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, Cause> {
    let dds = Dds::read(bytes).map_err(Cause::malformed)?;
    let (width, height) = (dds.get_width(), dds.get_height());
    check_size(width, height, bytes.len())?;
    let layout = layout(&dds).ok_or(Cause::Unsupported("DDS is read as BC1, BC2, BC3, BC7 or RGB".into()))?;
    let data = |units: u32, bytes: usize| {
        let data = dds.data.get(..units as usize * bytes).ok_or(Cause::malformed("the image is cut short"));
        data.map(|data| data.chunks(bytes))
    };
    match layout {
        Layout::Blocks { bytes, decode } => {
            let across = width.div_ceil(4);
            let blocks = data(across * height.div_ceil(4), bytes)?;
            let mut image = RgbaImage::new(4 * across, height.next_multiple_of(4));
            let (across, pitch) = (across as usize, 16 * across as usize);
            for (index, block) in blocks.enumerate() {
                decode(block, &mut (*image)[index / across * 4 * pitch + index % across * 16..], pitch);
            }
            let is_padded = image.dimensions() != (width, height);
            Ok(if is_padded { RgbaImage::from_fn(width, height, |x, y| image[(x, y)]) } else { image })
        }
        Layout::Masked { bytes, masks } => {
            let texels = data(width * height, bytes)?;
            let mut image = RgbaImage::new(width, height);
            image.pixels_mut().zip(texels).for_each(|(pixel, texel)| pixel.0 = unpack(texel, masks));
            Ok(image)
        }
    }
}

fn layout(dds: &Dds) -> Option<Layout> {
    use DxgiFormat::*;
    let blocks = |bytes, decode: BlockDecoder| Some(Layout::Blocks { bytes, decode });
    let format = &dds.header.spf;
    match (format.fourcc.as_ref().map(|code| code.0), dds.header10.as_ref().map(|header| header.dxgi_format))
    {
        (Some(FourCC::DXT1), _) | (_, Some(BC1_UNorm | BC1_UNorm_sRGB)) => blocks(8, bcdec_rs::bc1),
        (Some(FourCC::DXT3), _) | (_, Some(BC2_UNorm | BC2_UNorm_sRGB)) => blocks(16, bcdec_rs::bc2),
        (Some(FourCC::DXT5), _) | (_, Some(BC3_UNorm | BC3_UNorm_sRGB)) => blocks(16, bcdec_rs::bc3),
        (_, Some(BC7_UNorm | BC7_UNorm_sRGB)) => blocks(16, bcdec_rs::bc7),
        (_, Some(R8G8B8A8_UNorm | R8G8B8A8_UNorm_sRGB)) => {
            Some(Layout::Masked { bytes: 4, masks: [0, 8, 16, 24].map(|shift| 0xff << shift) })
        }
        (_, Some(B8G8R8A8_UNorm | B8G8R8A8_UNorm_sRGB)) => {
            Some(Layout::Masked { bytes: 4, masks: [16, 8, 0, 24].map(|shift| 0xff << shift) })
        }
        (None, _) => {
            let bits = format.rgb_bit_count.filter(|bits| matches!(bits, 8 | 16 | 24 | 32))?;
            let masks =
                [format.r_bit_mask?, format.g_bit_mask?, format.b_bit_mask?, format.a_bit_mask.unwrap_or(0)];
            Some(Layout::Masked { bytes: bits as usize / 8, masks })
        }
        _ => None,
    }
}

/// A channel that has no mask is full.
fn unpack(texel: &[u8], masks: [u32; 4]) -> [u8; 4] {
    let word = texel.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    masks
        .map(u64::from)
        .map(|mask| ((word & mask) * 255 + mask / 2).checked_div(mask).map_or(255, |v| v as u8))
}
