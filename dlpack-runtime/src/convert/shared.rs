//! An `Arc` of any storage or tensor type, which is that type, read-only.

use alloc::sync::Arc;

use super::export::{Metadata, Storage};
use super::import::{Adopt, CopyIn, Fill, Importable, Incoming, Source};
use crate::error::Error;
use crate::signature::{Access, Signature};
use crate::tensor::Loan;

#[diagnostic::do_not_recommend]
impl<D: Storage> Storage for Arc<D> {
    const SIGNATURE: &'static Signature = &Signature { access: Access::ReadOnly, ..*D::SIGNATURE };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        D::lend(self, outer)
    }
}

#[diagnostic::do_not_recommend]
impl<D: Importable> Importable for Arc<D> {
    const SIGNATURE: &'static Signature = D::SIGNATURE;
}

#[diagnostic::do_not_recommend]
impl<D: Adopt<S>, S: Source> Adopt<S> for Arc<D> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        D::adopt(source, fill).map(Self::new)
    }

    fn give_back(&mut self, source: &mut Incoming<S>) {
        if let Some(data) = Self::get_mut(self) {
            data.give_back(source);
        }
    }
}

#[diagnostic::do_not_recommend]
impl<D: CopyIn<S>, S: Source> CopyIn<S> for Arc<D> {
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        D::copy_in(source, fill).map(Self::new)
    }

    fn give_back(&mut self, source: &mut Incoming<S>) {
        if let Some(data) = Self::get_mut(self) {
            data.give_back(source);
        }
    }
}
