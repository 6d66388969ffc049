//! The `ANIM_` commands.

use glam::DVec3;

use super::Parser;
use crate::load::{
    Cause, limits,
    xplane::{
        animation::{Action, Effect, Keys},
        program::Step,
    },
};

impl Parser<'_> {
    /// Runs the record, if it is an animation command.
    pub(super) fn animation(&mut self, keyword: &str) -> Result<bool, Cause> {
        let name = keyword.strip_prefix("ANIM_").unwrap_or_default();
        match name {
            "begin" => {
                self.groups.push((self.scanner.line, self.depth));
                self.section.steps.push(Step::Begin);
                limits::check(self.groups.len() as u64, limits::DEPTH, "nested animations")?;
            }
            "end" => {
                (_, self.depth) = self.groups.pop().ok_or(Cause::malformed("ANIM_end without ANIM_begin"))?;
                self.section.steps.push(Step::End);
            }
            "trans" => {
                let [x, y, z, to @ ..] = self.numbers::<6>()?;
                self.two_keys([DVec3::new(x, y, z), to.into()], Effect::Translate(Keys::default()))?;
            }
            "rotate" => {
                let [axis @ .., from, to] = self.numbers::<5>()?;
                self.two_keys([from, to].map(DVec3::splat), Effect::Rotate(axis.into(), Keys::default()))?;
            }
            "hide" | "show" => {
                let [from, to] = self.numbers()?;
                let dataref = self.act(Effect::Show(name == "show", from..=to))?;
                [from, to].into_iter().for_each(|value| self.program.datarefs.mention(dataref, value));
            }
            "keyframe_loop" => {
                let [period] = self.numbers()?;
                let latest = self.section.steps.iter_mut().rev().find_map(Step::action_mut);
                latest.ok_or(Cause::malformed("this must follow an animation"))?.period =
                    (period > 0.0).then_some(period);
            }
            _ => return self.key_table(name),
        }
        Ok(true)
    }

    fn key_table(&mut self, name: &str) -> Result<bool, Cause> {
        match (name, self.open_keys) {
            ("trans_begin" | "rotate_begin", None) => {
                let axis = (name == "rotate_begin").then(|| self.numbers::<3>()).transpose()?;
                let keys = Keys::default();
                self.act(match axis {
                    Some(axis) => Effect::Rotate(axis.into(), keys),
                    None => Effect::Translate(keys),
                })?;
                self.open_keys = Some(self.scanner.line);
            }
            ("trans_key", Some(_)) => {
                let [value, offset @ ..] = self.numbers::<4>()?;
                self.add_key(value, offset.into())?;
            }
            ("rotate_key", Some(_)) => {
                let [value, angle] = self.numbers()?;
                self.add_key(value, DVec3::splat(angle))?;
            }
            ("trans_end" | "rotate_end", Some(_)) => {
                self.latest_keys()?.0.sort();
                self.open_keys = None;
            }
            ("trans_begin" | "rotate_begin", Some(line)) => {
                return Err(Cause::Malformed(format!("the keys begun on line {line} are not ended")));
            }
            ("trans_key" | "rotate_key" | "trans_end" | "rotate_end", None) => {
                return Err(Cause::Malformed(format!("ANIM_{name} outside a table of keys")));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The short form of a transform. A constant one may leave out its two values.
    fn two_keys(&mut self, outputs: [DVec3; 2], effect: Effect) -> Result<(), Cause> {
        let values = if self.scanner.has_more() { self.numbers()? } else { [0.0; 2] };
        self.act(effect)?;
        values.into_iter().zip(outputs).try_for_each(|(value, output)| self.add_key(value, output))?;
        self.latest_keys()?.0.sort();
        Ok(())
    }

    /// Adds an action that follows the dataref named next.
    fn act(&mut self, effect: Effect) -> Result<Option<usize>, Cause> {
        let dataref = self.program.datarefs.add(&String::from_utf8_lossy(self.scanner.word()));
        self.depth += u64::from(!matches!(effect, Effect::Show(..)));
        self.section.steps.push(Step::Animate(Action { dataref, period: None, effect }));
        limits::check(self.depth, limits::DEPTH, "transforms acting on one part").map(|()| dataref)
    }

    fn add_key(&mut self, value: f64, output: DVec3) -> Result<(), Cause> {
        let (keys, dataref) = self.latest_keys()?;
        keys.keys.push((value, output));
        self.program.datarefs.mention(dataref, value);
        Ok(())
    }

    fn latest_keys(&mut self) -> Result<(&mut Keys, Option<usize>), Cause> {
        let action = self.section.steps.last_mut().and_then(Step::action_mut);
        let latest = action.and_then(|action| Some(action.dataref).zip(action.keys_mut()));
        let (dataref, keys) =
            latest.ok_or(Cause::malformed("this must follow a translation or a rotation"))?;
        Ok((keys, dataref))
    }
}
