//! Scenes, the display, and animation error.
