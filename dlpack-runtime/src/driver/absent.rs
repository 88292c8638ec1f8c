//! A build with no driver.

use super::DeviceOwner;
use crate::value::{Device, Stream};

#[derive(Clone, Copy)]
pub(crate) enum Driver {}

impl Driver {
    #[inline]
    pub(crate) fn of(_: Device) -> Option<Self> {
        None
    }

    pub(crate) fn fence<V>(self, _: Stream, _: V) -> impl DeviceOwner + use<V> {
        self
    }
}

impl DeviceOwner for Driver {}

/// With no driver, no drop waits for a device.
pub(crate) fn wait_inside(_: fn(&mut (dyn FnMut() + Send))) {}
