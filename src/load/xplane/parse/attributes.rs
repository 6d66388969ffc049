//! The `ATTR_` commands, and the global properties that change where they start.

use super::Parser;
use crate::load::{
    Cause,
    text::as_number,
    xplane::state::{Setting, Slot},
};

impl Parser<'_> {
    /// Runs the record, if it is an attribute.
    pub(super) fn attribute(&mut self, keyword: &str) -> Result<bool, Cause> {
        let (name, is_global) = match keyword {
            "GLOBAL_no_blend" => ("no_blend", true),
            "GLOBAL_shadow_blend" => ("shadow_blend", true),
            "GLOBAL_specular" => ("shiny_rat", true),
            "ATTR_difuse_rgb" => ("diffuse_rgb", false),
            "ATTR_reset" => {
                Slot::MATERIAL.into_iter().for_each(|slot| self.state.copy(slot, &self.program.initial));
                return Ok(true);
            }
            _ => (keyword.strip_prefix("ATTR_").unwrap_or_default(), false),
        };
        let Some((slot, needed)) = Slot::of(name) else { return Ok(false) };
        let setting = self.setting(name, slot);
        if setting.numbers.len() < needed {
            return Err(Cause::Malformed(format!(
                "expected {needed} numbers, found {}",
                setting.numbers.len()
            )));
        }
        self.program.settings.set(&mut self.state, slot, setting);
        if is_global {
            self.program.initial.copy(slot, &self.state);
        }
        Ok(true)
    }

    fn setting(&mut self, name: &str, slot: Slot) -> Setting {
        let mut setting = Setting { text: name.to_owned(), numbers: Vec::new() };
        while name != slot.default_text() && self.scanner.has_more() {
            let word = self.scanner.word();
            let (number, word) = (as_number(word), String::from_utf8_lossy(word));
            setting.text += &number.map_or(format!(" {word}"), |number| format!(" {}", number + 0.0));
            setting.numbers.extend(number);
        }
        setting
    }
}
