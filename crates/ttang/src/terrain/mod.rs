//! Destructible bitmap terrain and the bodies that live on it.
