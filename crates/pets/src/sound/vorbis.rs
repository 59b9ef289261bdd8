//! Decodes Ogg Vorbis. The decoder allocates whatever a header asks for, so the headers are looked at first.

use std::io::Cursor;

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{read_header_ident, read_header_setup};
use lewton::samples::InterleavedSamples;
use ogg::PacketReader;

use super::audio::{Audio, Problem};

/// The 24 bits that begin a codebook. Its 16 bits of dimensions and 24 of entries follow.
const CODEBOOK_MARK: u128 = 0x56_4342;
/// Of all codebooks together. The reference encoder's fit at every quality and rate.
const MOST_CODEBOOK_VALUES: u128 = 1 << 22;

pub fn decode(bytes: &[u8]) -> Result<Audio, Problem> {
    let mut packets = PacketReader::new(Cursor::new(bytes));
    let mut next_header =
        || packets.read_packet_expected().map(|packet| packet.data).map_err(|error| error.to_string());
    let identity = read_header_ident(&next_header()?).map_err(|_| "it is not Vorbis; Opus is not played")?;
    let mut audio = Audio::empty(identity.audio_sample_rate, identity.audio_channels.into())?;
    let (_comments, setup) = (next_header()?, next_header()?);
    if codebook_values(&setup) > MOST_CODEBOOK_VALUES {
        return Err("its codebooks are too large".to_owned());
    }
    let block_sizes = (identity.blocksize_0, identity.blocksize_1);
    let setup = read_header_setup(&setup, identity.audio_channels, block_sizes).map_err(|error| error.to_string())?;
    let mut window = PreviousWindowRight::new();
    while let Ok(Some(packet)) = packets.read_packet()
        && let Ok(decoded) =
            read_audio_packet_generic::<InterleavedSamples<i16>>(&identity, &setup, &packet.data, &mut window)
        && audio.append(decoded.samples)
    {}
    Ok(audio)
}

/// At least as many as the codebooks hold. They are packed bit by bit, so the mark is looked for at every bit.
fn codebook_values(setup: &[u8]) -> u128 {
    let at_bit = |bit: usize| {
        let nine_bytes = setup[bit / 8..].iter().take(9).rev();
        let bits = nine_bytes.fold(0, |bits, &byte| bits << 8 | u128::from(byte)) >> (bit % 8);
        let (mark, dimensions, entries) = (bits & 0xFF_FFFF, bits >> 24 & 0xFFFF, bits >> 40 & 0xFF_FFFF);
        if mark == CODEBOOK_MARK { dimensions.max(1) * entries } else { 0 }
    };
    (0..setup.len() * 8).map(at_bit).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_codebook_is_measured_at_whichever_bit_it_begins() {
        let codebook = CODEBOOK_MARK | 0xFFFF << 24 | 0xFF_FFFF << 40;
        for shift in 0..64 {
            assert_eq!(codebook_values(&(codebook << shift).to_le_bytes()), 0xFFFF * 0xFF_FFFF);
        }
    }
}
