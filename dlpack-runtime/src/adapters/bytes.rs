//! `Bytes` as flat storage in both directions, and `BytesMut` as an export.

use bytes::{Bytes, BytesMut};

use crate::convert::export::{Metadata, Storage, exports};
use crate::convert::import::{Adopt, CopyIn, Fill, Incoming, importable, imports};
use crate::signature::{Access, Signature};
use crate::tensor::{Loan, Region};
use crate::{Buffer, Error, ManagedTensor, Source};

#[diagnostic::do_not_recommend]
impl Storage for Bytes {
    // Its clones share the owner, so it cannot return it.
    const SIGNATURE: &'static Signature =
        &Signature { adopts: true, gives_back: false, ..Signature::flat::<u8>(Access::ReadOnly) };

    #[inline]
    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        outer.lay_out(Region::shared::<u8>(self))
    }
}

#[diagnostic::do_not_recommend]
impl Storage for BytesMut {
    const SIGNATURE: &'static Signature = &Signature::flat::<u8>(Access::Writable);

    #[inline]
    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        outer.lay_out(Region::shared::<u8>(self))
    }

    #[inline]
    fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        outer.lay_out(Region::exclusive::<u8>(self))
    }
}

exports!([] Bytes, "Bytes": IntoDlpack, AsDlpack);
exports!([] BytesMut, "BytesMut": IntoDlpack, AsDlpack, AsDlpackMut);

importable!([] Bytes;);

#[diagnostic::do_not_recommend]
impl Adopt<ManagedTensor> for Bytes {
    #[inline]
    fn adopt(source: &mut Incoming<ManagedTensor>, fill: Fill) -> Result<Self, Error> {
        Buffer::<u8>::adopt(source, fill).map(Self::from_owner)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Source> CopyIn<S> for Bytes {
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        Buffer::<u8>::copy_in(source, fill).map(Self::from_owner)
    }
}

imports!([] Bytes, ManagedTensor, "Bytes");
