//! Given a file name, an example plays for three seconds, saves a screenshot and ends.

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};

pub fn plugin(app: &mut App) {
    let Some(file) = std::env::args().nth(1) else { return };
    let shoot = move |mut commands: Commands| {
        let end = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(file.clone())).observe(end);
    };
    app.add_systems(Update, shoot.run_if((|time: Res<Time>| time.elapsed_secs() > 3.0).and_then(run_once)));
}
