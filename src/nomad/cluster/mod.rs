//! The client for Nomad's HTTP API. [`crate::cluster`] is its public face.

mod client;
mod dropped;
mod error;
mod exchange;
mod proxy;
mod settings;
mod target;
mod tls;
mod transport;

pub use self::client::{Client, Wait};
pub use self::error::Error;
pub use self::settings::Settings;
pub use self::target::Target;
