//! The desktop window, and the only file that knows minifb.
//!
//! minifb's polled keys lose a tap that is shorter than a poll, so keys are queued from its callback
//! instead. The mouse can only be polled.

use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Context, Result};
use impasto::{Background, Framebuffer, Size, glam::DVec2};
use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, WindowOptions};

use super::input::{Button, Key, KeyEvent, Mouse, Poll};

/// What minifb reports for one notch of the wheel. X11 counts its press and its release.
const SCROLL_PER_NOTCH: f64 = if cfg!(windows) { 12.0 } else { 2.0 };

/// A resizable window that shows framebuffers.
pub struct Window {
    window: minifb::Window,
    keys: Receiver<KeyEvent>,
    title: String,
}

impl Window {
    pub fn open(title: &str, size: Size, background: Background) -> Result<Self> {
        // The default mode would resample every pixel, even at 1:1.
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
        let mut window = minifb::Window::new(title, size.width() as usize, size.height() as usize, options)?;
        let (sender, keys) = mpsc::channel();
        window.set_input_callback(Box::new(KeyQueue(sender)));
        // The viewer paces itself, by waiting for frames.
        window.set_target_fps(0);
        let [_, red, green, blue] = background.pixel().to_be_bytes();
        window.set_background_color(red, green, blue);
        Ok(Self { window, keys, title: title.to_owned() })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    /// Shows a new picture, if there is one, and reads the devices. minifb does both in one call,
    /// and forgets the wheel's movement at the next.
    pub fn exchange(&mut self, picture: Option<&Framebuffer>) -> Result<Poll> {
        match picture {
            Some(picture) => {
                let (width, height) = (picture.size().width() as usize, picture.size().height() as usize);
                self.window
                    .update_with_buffer(picture.pixels(), width, height)
                    .context("the window failed")?;
            }
            None => self.window.update(),
        }
        let (width, height) = self.window.get_size();
        Ok(Poll {
            size: Size::new(width as u32, height as u32).ok(),
            focused: self.window.is_active(),
            keys: self.keys.try_iter().collect(),
            mouse: self.mouse(),
        })
    }

    fn mouse(&self) -> Mouse {
        let buttons = [
            (MouseButton::Left, Button::Left),
            (MouseButton::Middle, Button::Middle),
            (MouseButton::Right, Button::Right),
        ];
        let (x, y) = self.window.get_mouse_pos(MouseMode::Pass).unwrap_or_default();
        let (_, scroll) = self.window.get_scroll_wheel().unwrap_or_default();
        Mouse {
            position: DVec2::new(x.into(), y.into()),
            button: buttons
                .into_iter()
                .find(|&(held, _)| self.window.get_mouse_down(held))
                .map(|pair| pair.1),
            notches: f64::from(scroll) / SCROLL_PER_NOTCH,
        }
    }
}

struct KeyQueue(Sender<KeyEvent>);

impl InputCallback for KeyQueue {
    fn add_char(&mut self, code: u32) {
        if let Some(typed) = char::from_u32(code) {
            self.0.send(KeyEvent::Typed(typed)).ok();
        }
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        let key = translate(key);
        self.0.send(if is_down { KeyEvent::Down(key) } else { KeyEvent::Up(key) }).ok();
    }
}

fn translate(key: minifb::Key) -> Key {
    use minifb::Key as Raw;
    match key {
        Raw::Escape => Key::Escape,
        Raw::Enter | Raw::NumPadEnter => Key::Enter,
        Raw::Tab => Key::Tab,
        Raw::Left => Key::Left,
        Raw::Right => Key::Right,
        Raw::Up => Key::Up,
        Raw::PageUp => Key::PageUp,
        Raw::PageDown => Key::PageDown,
        Raw::LeftShift | Raw::RightShift => Key::Shift,
        Raw::W => Key::Forward,
        Raw::A => Key::StepLeft,
        Raw::S => Key::Back,
        Raw::D => Key::StepRight,
        _ if (Raw::F1..=Raw::F12).contains(&key) => Key::Function(key as u8 - Raw::F1 as u8 + 1),
        _ => Key::Other(key as u8),
    }
}
