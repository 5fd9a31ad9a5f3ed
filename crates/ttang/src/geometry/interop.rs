//! Conversions between [`Vec2`](super::Vec2) and other crates' vectors. Those to `f32` round.

#[cfg(feature = "glam")]
mod with_glam {
    use crate::geometry::Vec2;

    macro_rules! convert {
        ($($vector:ident: $float:ty),*) => {$(
            impl From<glam::$vector> for Vec2 {
                fn from(vector: glam::$vector) -> Self {
                    Self::new(vector.x.into(), vector.y.into())
                }
            }

            impl From<Vec2> for glam::$vector {
                fn from(vector: Vec2) -> Self {
                    Self::new(vector.x as $float, vector.y as $float)
                }
            }
        )*};
    }

    convert!(Vec2: f32, DVec2: f64);
}

#[cfg(feature = "mint")]
mod with_mint {
    use crate::geometry::Vec2;

    macro_rules! convert {
        ($($vector:ident<$float:ty>),*) => {$(
            impl From<mint::$vector<$float>> for Vec2 {
                fn from(vector: mint::$vector<$float>) -> Self {
                    Self::new(vector.x.into(), vector.y.into())
                }
            }

            impl From<Vec2> for mint::$vector<$float> {
                fn from(vector: Vec2) -> Self {
                    Self { x: vector.x as $float, y: vector.y as $float }
                }
            }
        )*};
    }

    convert!(Vector2<f32>, Vector2<f64>, Point2<f32>, Point2<f64>);

    impl mint::IntoMint for Vec2 {
        type MintType = mint::Vector2<f64>;
    }
}
