//! The tests that need no display, in one binary so that the library is linked once.

mod cli;
mod coplanar;
mod drawings;
mod exact;
mod load;
mod made;
mod mesh;
mod methods;
mod newell;
mod oracle;
mod scenes;
mod shading;
