//! What minifb cannot do or say about the screen, asked of the X server directly.

pub use platform::{describe_display, switch};

#[cfg(all(unix, not(target_os = "macos")))]
mod platform {
    use std::error::Error;

    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{
        AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask,
    };

    use crate::host::capture::scaler::Size;

    /// Covers the screen, or goes back to a size. Returns whether that could be done.
    pub fn switch(window: &minifb::Window, back_to: Option<Size>) -> bool {
        ask_server(window.get_window_handle() as usize as u32, back_to).is_ok()
    }

    fn ask_server(window: u32, back_to: Option<Size>) -> Result<(), Box<dyn Error>> {
        let (server, screen) = x11rb::connect(None)?;
        let screen = &server.setup().roots[screen];
        let atom =
            |name: &str| Ok::<_, Box<dyn Error>>(server.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let manager = server.get_property(
            false,
            screen.root,
            atom("_NET_SUPPORTING_WM_CHECK")?,
            AtomEnum::WINDOW,
            0,
            1,
        )?;

        if manager.reply()?.value_len > 0 {
            const FROM_APPLICATION: u32 = 1;
            let change =
                [back_to.is_none().into(), atom("_NET_WM_STATE_FULLSCREEN")?, 0, FROM_APPLICATION, 0];
            let message = ClientMessageEvent::new(32, window, atom("_NET_WM_STATE")?, change);
            let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            server.send_event(false, screen.root, to_manager, message)?.check()?;
        } else {
            // With no window manager there are no borders, and nobody else to move the window.
            let whole = (screen.width_in_pixels.into(), screen.height_in_pixels.into());
            let (width, height) = back_to.unwrap_or(whole);
            let centred = |screen: usize, size: usize| (screen.saturating_sub(size) / 2) as i32;
            let place = ConfigureWindowAux::new().x(centred(whole.0, width)).y(centred(whole.1, height));
            server.configure_window(window, &place.width(width as u32).height(height as u32))?.check()?;
        }
        Ok(())
    }

    pub fn describe_display() -> String {
        match x11rb::connect(None) {
            Ok((server, screen)) => {
                let screen = &server.setup().roots[screen];
                format!("X11, {}x{}", screen.width_in_pixels, screen.height_in_pixels)
            }
            Err(error) => format!("none ({error})"),
        }
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
mod platform {
    use crate::host::capture::scaler::Size;

    pub fn switch(_window: &minifb::Window, _back_to: Option<Size>) -> bool {
        false
    }

    pub fn describe_display() -> String {
        "the system's own".into()
    }
}
