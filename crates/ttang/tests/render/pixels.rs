use ttang::pixels::{Premultiplied, Rgba, draw_over, premultiply, unpremultiply};

/// Every pair of a channel and an alpha, and a few more so that the length is no multiple of a batch.
fn pairs() -> impl Iterator<Item = [u8; 4]> {
    (0..65_539_u32).map(|index| [index as u8, !index as u8, (index * 7) as u8, (index >> 8) as u8])
}

#[test]
fn batches_convert_exactly_as_single_pixels_do() {
    let expected: Vec<Premultiplied> = pairs().map(|bytes| Rgba(bytes).into()).collect();
    assert!(premultiply(&mut pairs().map(Rgba).collect::<Vec<_>>()) == expected);
    let expected: Vec<Rgba> = pairs().map(|bytes| Premultiplied(bytes).into()).collect();
    assert!(unpremultiply(&mut pairs().map(Premultiplied).collect::<Vec<_>>()) == expected);
}

#[test]
fn drawing_over_follows_the_source_over_formula() {
    let front: Vec<Premultiplied> = pairs().map(|bytes| Rgba(bytes).into()).collect();
    let back: Vec<_> = front.iter().rev().copied().collect();
    let mut drawn = back.clone();
    draw_over(&mut drawn, &front);
    for ((drawn, back), front) in drawn.iter().zip(back).zip(front) {
        let over =
            |index: usize| front.0[index] + ((u32::from(back.0[index]) * u32::from(!front.0[3]) + 127) / 255) as u8;
        assert_eq!(drawn.0, std::array::from_fn(over));
    }
}
