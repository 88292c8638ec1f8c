//! Claims on the raw tensors that another host lends to a function, inside Python's process.

use alloc::boxed::Box;

use super::{Claim, Registry, Span};
use crate::error::Error;
use crate::function::Claims;
use crate::tensor::{CustomOwner, Descriptor, Owner};

impl Claims for Registry {
    fn claim(&'static self, descriptor: &Descriptor) -> Result<Owner, Error> {
        let claim = Claim::shared(self, Span::of(descriptor)).ok_or_else(Claim::conflict)?;
        Ok(Owner::custom(Box::new(claim)))
    }
}

/// A call only lends such a tensor, so nothing hands it over, and the claim ends by its drop.
impl CustomOwner for Claim {
    fn upgrade(&self) -> Result<(), Error> {
        Self::upgrade(self)
    }
}
