//! From the state of the keyboard and mouse to what the user did: presses, drags and clicks.
//!
//! Letters, digits and signs are taken as they are typed, so that they work on every layout. Keys
//! that type nothing, and those that are held to walk, are taken by position.

use impasto::{
    Size,
    glam::{DVec2, DVec3},
};

/// A press that strays fewer pixels than this is a click, and moves nothing.
const CLICK_SLACK: f64 = 4.0;
/// How much faster walking is while Shift is held.
const RUNNING: f64 = 4.0;

/// A key of the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// The key that types this, in upper case.
    Char(char),
    /// F1 to F12.
    Function(u8),
    Escape,
    Enter,
    Tab,
    Left,
    Right,
    Up,
    PageUp,
    PageDown,
    Shift,
    Forward,
    Back,
    StepLeft,
    StepRight,
    /// Any other, told apart only to see whether it repeats.
    Other(u8),
}

/// A key that is held sends `Down` again and again, each followed by what it types.
#[derive(Clone, Copy, Debug)]
pub enum KeyEvent {
    Down(Key),
    Up(Key),
    Typed(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mouse {
    /// In pixels from the window's top left corner.
    pub position: DVec2,
    pub button: Option<Button>,
    /// How far the wheel has turned away from the user since the last poll.
    pub notches: f64,
}

/// One reading of the window and its devices.
#[derive(Clone, Debug, Default)]
pub struct Poll {
    /// `None` while the window has no area.
    pub size: Option<Size>,
    pub focused: bool,
    pub keys: Vec<KeyEvent>,
    pub mouse: Mouse,
}

/// Something that the user did. Places and movements are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Press(Key),
    /// A held key was sent again.
    Repeat(Key),
    Turn(DVec2),
    Pan(DVec2),
    /// A right drag, and the place where it began.
    Pull {
        by: DVec2,
        from: DVec2,
    },
    Wheel {
        notches: f64,
        at: DVec2,
    },
    Click(DVec2),
    /// The pace to the right, upwards and forwards, where 1 is a walk.
    Walk(DVec3),
}

/// Remembers enough of earlier polls to find the gestures in the next.
#[derive(Debug, Default)]
pub struct Input {
    held: Vec<Key>,
    is_repeat: bool,
    focused: bool,
    drag: Option<Drag>,
}

#[derive(Clone, Copy, Debug)]
struct Drag {
    button: Button,
    start: DVec2,
    /// Where the last movement ended, once the press is no longer a click.
    reached: Option<DVec2>,
}

impl Input {
    pub fn read(&mut self, poll: &Poll) -> Vec<Gesture> {
        let mut gestures: Vec<_> = poll.keys.iter().filter_map(|&event| self.key(event)).collect();
        gestures.extend(self.walk(&gestures));
        gestures.extend(self.drag(poll.mouse));
        if poll.mouse.notches != 0.0 {
            gestures.push(Gesture::Wheel { notches: poll.mouse.notches, at: poll.mouse.position });
        }
        // Keys that are let go in another window are never reported.
        if std::mem::replace(&mut self.focused, poll.focused) && !poll.focused {
            self.held.clear();
        }
        gestures
    }

    fn key(&mut self, event: KeyEvent) -> Option<Gesture> {
        let (key, is_repeat) = match event {
            KeyEvent::Down(key) => {
                self.is_repeat = self.held.contains(&key);
                self.held.extend((!self.is_repeat).then_some(key));
                (key, self.is_repeat)
            }
            KeyEvent::Up(key) => {
                self.held.retain(|&held| held != key);
                self.is_repeat = false;
                return None;
            }
            KeyEvent::Typed(typed) if typed.is_control() => return None,
            KeyEvent::Typed(typed) => (Key::Char(typed.to_ascii_uppercase()), self.is_repeat),
        };
        Some(if is_repeat { Gesture::Repeat(key) } else { Gesture::Press(key) })
    }

    /// A tap that began and ended between two polls still takes a step.
    fn walk(&self, presses: &[Gesture]) -> Option<Gesture> {
        let is_down = |key| f64::from(self.held.contains(&key) || presses.contains(&Gesture::Press(key)));
        let direction = DVec3::new(
            is_down(Key::StepRight) - is_down(Key::StepLeft),
            is_down(Key::PageUp) - is_down(Key::PageDown),
            is_down(Key::Forward) - is_down(Key::Back),
        );
        let pace = if self.held.contains(&Key::Shift) { RUNNING } else { 1.0 };
        Some(Gesture::Walk(direction.try_normalize()? * pace))
    }

    fn drag(&mut self, mouse: Mouse) -> Option<Gesture> {
        let Some(Drag { button, start, reached }) = self.drag else {
            self.drag = mouse.button.map(|button| Drag { button, start: mouse.position, reached: None });
            return None;
        };
        let is_still_a_click = reached.is_none() && mouse.position.distance(start) < CLICK_SLACK;
        let is_held = mouse.button == Some(button);
        let now_reached = (!is_still_a_click).then_some(mouse.position);
        self.drag = is_held.then_some(Drag { button, start, reached: now_reached });
        if is_still_a_click {
            return (!is_held && button == Button::Left).then_some(Gesture::Click(start));
        }
        let by = mouse.position - reached.unwrap_or(start);
        (by != DVec2::ZERO).then_some(match button {
            Button::Left if !self.held.contains(&Key::Shift) => Gesture::Turn(by),
            Button::Left | Button::Middle => Gesture::Pan(by),
            Button::Right => Gesture::Pull { by, from: start },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{KeyEvent::*, *};

    fn keys(events: &[KeyEvent]) -> Poll {
        Poll { keys: events.to_vec(), focused: true, ..Poll::default() }
    }

    fn mouse(x: f64, button: Option<Button>) -> Poll {
        Poll { mouse: Mouse { position: DVec2::new(x, 0.0), button, notches: 0.0 }, ..keys(&[]) }
    }

    fn gestures(polls: &[Poll]) -> Vec<Gesture> {
        let mut input = Input::default();
        polls.iter().flat_map(|poll| input.read(poll)).collect()
    }

    #[test]
    fn a_held_key_is_pressed_once_in_either_case() {
        let (key, letter) = (Key::Other(0), Key::Char('O'));
        let events = [Down(key), Typed('o'), Down(key), Typed('o'), Up(key), Down(key), Typed('O')];
        let mut found = gestures(&[keys(&events)]);
        found.retain(|&gesture| gesture != Gesture::Press(key) && gesture != Gesture::Repeat(key));
        assert_eq!(found, [Gesture::Press(letter), Gesture::Repeat(letter), Gesture::Press(letter)]);
    }

    #[test]
    fn walking_ends_when_the_focus_leaves() {
        let unfocused = Poll::default();
        let found = gestures(&[keys(&[Down(Key::Forward)]), unfocused.clone(), unfocused.clone(), unfocused]);
        assert_eq!(found.iter().filter(|&&gesture| gesture == Gesture::Walk(DVec3::Z)).count(), 2);
    }

    #[test]
    fn an_unsteady_click_moves_nothing() {
        let left = Some(Button::Left);
        let found = gestures(&[mouse(10.0, left), mouse(12.0, left), mouse(11.0, None), mouse(50.0, None)]);
        assert_eq!(found, [Gesture::Click(DVec2::new(10.0, 0.0))]);
    }

    #[test]
    fn a_drag_counts_every_pixel_from_press_to_release() {
        let left = Some(Button::Left);
        let found = gestures(&[mouse(10.0, left), mouse(12.0, left), mouse(30.0, left), mouse(11.0, None)]);
        assert_eq!(found, [20.0, -19.0].map(|x| Gesture::Turn(DVec2::new(x, 0.0))));
    }

    #[test]
    fn shift_makes_a_left_drag_pan() {
        let left = Some(Button::Left);
        let found = gestures(&[keys(&[Down(Key::Shift)]), mouse(0.0, left), mouse(9.0, left)]);
        assert_eq!(found.last(), Some(&Gesture::Pan(DVec2::new(9.0, 0.0))));
    }
}
