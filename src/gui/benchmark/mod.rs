//! The Benchmark page.

use eframe::egui::{Context, Ui};
use serde::{Deserialize, Serialize};

use super::desk::Desk;
use crate::preset::Settings;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Form {}

pub struct BenchmarkPage {
    pub form: Form,
}

impl BenchmarkPage {
    pub fn new(form: Form) -> Self {
        Self { form }
    }
    pub fn is_running(&self) -> bool {
        false
    }
    pub fn poll(&mut self, _: &Context, _: &mut Desk) {}
    pub fn toggle(&mut self, _: &mut Desk) {}
    pub fn run_settings(&mut self, _: &Settings, _: &mut Desk) {}
    pub fn show(&mut self, _: &mut Ui, _: &mut Desk) {}
}
