//! What the Motion page holds.

use super::own::Own;
use crate::model::live::Lab;
use crate::model::simulate::JudderMap;
use crate::model::timestep::Mode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Lanes,
    Map,
}

pub struct MotionPage {
    pub(super) lab: Lab,
    pub(super) view: View,
    pub(super) map: JudderMap,
    /// None until the page is first shown.
    pub(super) own: Option<Own>,
    /// Whether another page has been on show since this one was.
    pub(super) away: bool,
    /// Whether the lanes have been paused for someone who keeps previews still. They may resume.
    pub(super) stilled: bool,
}

impl Default for MotionPage {
    fn default() -> Self {
        Self {
            lab: Lab::default(),
            view: View::Lanes,
            map: JudderMap::empty(Mode::Fixed),
            own: None,
            away: true,
            stilled: false,
        }
    }
}

impl MotionPage {
    /// A person's own settings, while they are what runs.
    pub(super) fn own_on_show(&self) -> Option<&Own> {
        self.own.as_ref().filter(|own| own.lab.runs_as(&self.lab.settings))
    }
}
